package encode

import (
	"io"

	"github.com/klauspost/compress/zip"
)

// The parts of a workbook with one sheet. Its cell styles are 0 for anything, 1
// for a date and 2 for a date and time.
const (
	xmlHead   = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	schemas   = "http://schemas.openxmlformats.org/"
	mainNS    = ` xmlns="` + schemas + `spreadsheetml/2006/main"`
	relation  = schemas + "officeDocument/2006/relationships"
	relations = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	partType  = `ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.`

	typesXML = `<Types xmlns="` + schemas + `package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Default Extension="xml" ContentType="application/xml"/>` +
		`<Override PartName="/xl/workbook.xml" ` + partType + `sheet.main+xml"/>` +
		`<Override PartName="/xl/worksheets/sheet1.xml" ` + partType + `worksheet+xml"/>` +
		`<Override PartName="/xl/styles.xml" ` + partType + `styles+xml"/></Types>`
	packageRels = relations + `<Relationship Id="rId1" Type="` + relation + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`
	workbookXML = `<workbook` + mainNS + ` xmlns:r="` + relation + `">` +
		`<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>`
	workbookRels = relations + `<Relationship Id="rId1" Type="` + relation + `/worksheet" Target="worksheets/sheet1.xml"/>` +
		`<Relationship Id="rId2" Type="` + relation + `/styles" Target="styles.xml"/></Relationships>`
	stylesXML = `<styleSheet` + mainNS + `><numFmts count="2"><numFmt numFmtId="164" formatCode="` + DateCode + `"/>` +
		`<numFmt numFmtId="165" formatCode="` + DateTimeCode + `"/></numFmts>` +
		`<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>` +
		`<cellXfs count="3"><xf xfId="0"/><xf numFmtId="164" xfId="0" applyNumberFormat="1"/><xf numFmtId="165" xfId="0" applyNumberFormat="1"/></cellXfs>` +
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
	// Columns are wide enough for a date and time, which would else show as ###.
	sheetHead = `<worksheet` + mainNS + `><sheetFormatPr defaultColWidth="20" defaultRowHeight="15"/><sheetData>` + "\n"
	sheetFoot = `</sheetData></worksheet>`
)

// How a sheet shows dates.
const (
	DateCode     = "yyyy-mm-dd"
	DateTimeCode = "yyyy-mm-dd hh:mm:ss"
)

func (t *Table) writeWorkbook(w io.Writer) (err error) {
	book := zip.NewWriter(w)
	var part io.Writer
	for _, p := range [...][2]string{
		{"[Content_Types].xml", typesXML}, {"_rels/.rels", packageRels},
		{"xl/workbook.xml", workbookXML}, {"xl/_rels/workbook.xml.rels", workbookRels},
		{"xl/styles.xml", stylesXML}, {"xl/worksheets/sheet1.xml", sheetHead},
	} {
		if part, err = NewPart(book, p[0]); err != nil {
			return err
		}
		if _, err := io.WriteString(part, xmlHead+p[1]); err != nil {
			return err
		}
	}
	if err := t.WriteRows(part); err != nil {
		return err
	}
	if _, err := io.WriteString(part, sheetFoot); err != nil {
		return err
	}
	return book.Close()
}

// NewPart adds a part with a fixed date, so that the same rows give the same file.
func NewPart(book *zip.Writer, name string) (io.Writer, error) {
	const firstDay = 1<<5 | 1 // 1980-01-01
	return book.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, ModifiedDate: firstDay})
}
