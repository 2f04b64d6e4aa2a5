package encode

import (
	"context"
	"io"

	"github.com/klauspost/compress/zip"

	"filemill/rules/scratch"
	"filemill/rules/stream"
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

func writeWorkbook(ctx context.Context, src stream.Source, space scratch.Space, o Options) (Result, error) {
	g, rows, err := gather(ctx, src, space, o)
	if err != nil {
		return Result{}, err
	}
	content, err := scratch.Fill(space, func(w io.Writer) error {
		book := zip.NewWriter(w)
		var part io.Writer
		for _, p := range [...][2]string{
			{"[Content_Types].xml", typesXML}, {"_rels/.rels", packageRels},
			{"xl/workbook.xml", workbookXML}, {"xl/_rels/workbook.xml.rels", workbookRels},
			{"xl/styles.xml", stylesXML}, {"xl/worksheets/sheet1.xml", sheetHead},
		} {
			if part, err = startPart(book, p[0], p[1]); err != nil {
				return err
			}
		}
		if err := g.redo(part, rows.Open()); err != nil {
			return err
		}
		if _, err := io.WriteString(part, sheetFoot); err != nil {
			return err
		}
		return book.Close()
	})
	return Result{Content: content, Records: g.records, Columns: g.columns.Names()}, err
}

// startPart adds a part with a fixed date, so that the same rows give the same file.
func startPart(book *zip.Writer, name, xml string) (io.Writer, error) {
	const firstDay = 1<<5 | 1 // 1980-01-01
	part, err := book.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, ModifiedDate: firstDay})
	if err == nil {
		_, err = io.WriteString(part, xmlHead+xml)
	}
	return part, err
}
