package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"html"
	"io"
	"math/rand/v2"
	"strings"
	"time"
)

// Writes to a buffer cannot fail, so their errors are dropped here.

func sentence(r *rand.Rand) string {
	return pick(r, "The ", "Our ", "Each ") + phrase(r, 6+r.IntN(6)) + "."
}

// notes is prose in which one line in ten ends in a space.
func notes(b *bytes.Buffer, r *rand.Rand, size int) {
	fmt.Fprintf(b, "Owner: %s \nTotal: %s\n\n", person(r), amount(r))
	for b.Len() < size {
		b.WriteString(sentence(r) + pick(r, " \n", "\n\n", "\n\n", "\n", "\n", "\n", "\n", "\n", "\n", "\n"))
	}
}

// bill is an invoice with as many items as fit, in a little less than its size.
func bill(b *bytes.Buffer, r *rand.Rand, size int) {
	fmt.Fprintf(b, "Fernleaf Tools Ltd\nINVOICE\nInvoice no.\t%d\nDate\t%s\n", r.IntN(1e6), moment(r).Format("2 January 2006"))
	net := 0
	for b.Len() < size*9/10 {
		price := 5 * (1 + r.IntN(90))
		net += price
		fmt.Fprintf(b, "%s\t%d.00\n", phrase(r, 4), price)
	}
	fmt.Fprintf(b, "Subtotal\t%d.00\nVAT 20%%\t%d.00\nTotal\t£%d.00\n", net, net/5, net+net/5)
}

func ordersXML(b *bytes.Buffer, r *rand.Rand, size int) {
	names := strings.Split(strings.TrimSpace(orderHeader), ",")
	b.WriteString("<orders>\n")
	for i := 1; i < 4 || b.Len() < size; i++ {
		b.WriteString("<order>")
		for column, cell := range orderCells(r, i) {
			fmt.Fprintf(b, "<%s>%s</%[1]s>", names[column], html.EscapeString(cell))
		}
		b.WriteString("</order>\n")
	}
	b.WriteString("</orders>\n")
}

func page(b *bytes.Buffer, r *rand.Rand, size int) {
	b.WriteString(`<!doctype html><html><head><meta charset="utf-8"><title>Notes</title></head><body>`)
	for b.Len() < size {
		fmt.Fprintf(b, "<h2>%s</h2>\n<p>%s <a href=\"/n/%d\">%s</a></p>\n<ul><li>%s</li><li><b>%s</b></li></ul>\n",
			phrase(r, 3), sentence(r), r.IntN(999), phrase(r, 2), sentence(r), phrase(r, 2))
	}
	b.WriteString("</body></html>\n")
}

func mailbox(b *bytes.Buffer, r *rand.Rand, size int) {
	for b.Len() < size {
		at := moment(r)
		fmt.Fprintf(b, "From a@example.com %s\nFrom: user%d@example.com\nTo: help@example.com\nSubject: Case %d\nDate: %s\n"+
			"Content-Type: text/plain; charset=utf-8\n\n%s\n%s\n%s\n\n", at.Format(time.ANSIC), r.IntN(900), r.IntN(9000),
			at.Format(time.RFC1123Z), sentence(r), sentence(r), sentence(r))
	}
}

func gzipped(c content) content {
	return func(b *bytes.Buffer, r *rand.Rand, size int) {
		w, _ := gzip.NewWriterLevel(b, gzip.BestSpeed)
		_, _ = w.Write(c.bytes(r, size))
		w.Close()
	}
}

// zipped writes an archive of names, each followed by its text.
func zipped(b *bytes.Buffer, entries ...string) {
	archive := zip.NewWriter(b)
	for i := 0; i < len(entries); i += 2 {
		w, _ := archive.Create(entries[i])
		_, _ = io.WriteString(w, entries[i+1])
	}
	archive.Close()
}

func bundle(b *bytes.Buffer, r *rand.Rand, size int) {
	var entries []string
	for i := 0; i*100_000 < size; i++ {
		entries = append(entries, fmt.Sprintf("part-%d.txt", i), string(content(notes).bytes(r, min(size, 100_000))))
	}
	zipped(b, entries...)
}

const openXML = "http://schemas.openxmlformats.org/"

func relation(kind, target string) string {
	return `<Relationships xmlns="` + openXML + `package/2006/relationships"><Relationship Id="r1" Type="` +
		openXML + `officeDocument/2006/relationships/` + kind + `" Target="` + target + `"/></Relationships>`
}

func letter(b *bytes.Buffer, r *rand.Rand, size int) {
	var body strings.Builder
	for body.Len() < size {
		fmt.Fprintf(&body, "<w:p><w:r><w:t>%s %s</w:t></w:r></w:p>", sentence(r), sentence(r))
	}
	zipped(b, "_rels/.rels", relation("officeDocument", "word/document.xml"), "word/document.xml",
		`<w:document xmlns:w="`+openXML+`wordprocessingml/2006/main"><w:body>`+body.String()+`</w:body></w:document>`)
}

func workbook(b *bytes.Buffer, r *rand.Rand, size int) {
	var rows strings.Builder
	cells := strings.Split(strings.TrimSpace(orderHeader), ",")
	for i := 1; i < 4 || rows.Len() < size; i++ {
		fmt.Fprintf(&rows, `<row r="%d">`, i)
		for column, cell := range cells {
			fmt.Fprintf(&rows, `<c r="%c%d" t="inlineStr"><is><t>%s</t></is></c>`, 'A'+column, i, html.EscapeString(cell))
		}
		rows.WriteString("</row>")
		cells = orderCells(r, i)
	}
	const space = ` xmlns="` + openXML + `spreadsheetml/2006/main"`
	zipped(b, "_rels/.rels", relation("officeDocument", "xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels", relation("worksheet", "worksheets/sheet1.xml"),
		"xl/workbook.xml", `<workbook`+space+` xmlns:r="`+openXML+`officeDocument/2006/relationships"><sheets><sheet name="Orders" sheetId="1" r:id="r1"/></sheets></workbook>`,
		"xl/worksheets/sheet1.xml", `<worksheet`+space+`><sheetData>`+rows.String()+`</sheetData></worksheet>`)
}

// paper is a PDF with up to 45 lines on a page.
func paper(b *bytes.Buffer, r *rand.Rand, size int) {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"}
	var pages []string
	for size > 0 {
		text := "BT /F 10 Tf 15 TL 50 790 Td\n"
		for line := 0; line < 45 && len(text) < size || line == 0; line++ {
			text += "(" + strings.ReplaceAll(sentence(r), "é", `\351`) + ") '\n"
		}
		size -= len(text)
		objects = append(objects, fmt.Sprintf("<</Length %d>>\nstream\n%sET\nendstream", len(text)+2, text),
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>", len(objects)+1))
		pages = append(pages, fmt.Sprint(len(objects), " 0 R"))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), strings.Join(pages, " "))
	b.WriteString("%PDF-1.4\n")
	var index strings.Builder
	for i, object := range objects {
		fmt.Fprintf(&index, "%010d 00000 n \n", b.Len())
		fmt.Fprintf(b, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(b, "xref\n0 %[1]d\n0000000000 65535 f \n%[2]strailer\n<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n",
		len(objects)+1, index.String(), b.Len())
}

// photo is a JPEG's frame around noise, with the time it was taken in its EXIF.
func photo(b *bytes.Buffer, r *rand.Rand, size int) {
	// Each directory has one entry: the way to the EXIF directory, then DateTimeOriginal.
	directory := func(tag, kind uint16, count, offset uint16) []uint16 {
		return []uint16{1, tag, kind, 0, count, 0, offset, 0, 0}
	}
	exif, _ := binary.Append([]byte("Exif\x00\x00MM\x00*\x00\x00\x00\x08"), binary.BigEndian,
		append(directory(0x8769, 4, 1, 26), directory(0x9003, 2, 20, 44)...))
	exif = append(exif, moment(r).Format("2006:01:02 15:04:05\x00")...)
	b.Write(binary.BigEndian.AppendUint16([]byte("\xff\xd8\xff\xe1"), uint16(len(exif)+2)))
	b.Write(exif)
	b.WriteString("\xff\xc0\x00\x0b\x08\x01\xe0\x02\x80\x01\x01\x11\x00\xff\xda\x00\x08\x01\x01\x00\x00\x3f\x00")
	b.Write(bytes.ReplaceAll(content(noise).bytes(r, size), []byte{0xff}, []byte{0}))
	b.WriteString("\xff\xd9")
}
