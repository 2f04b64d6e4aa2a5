package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"html"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// sheetRows is the workloads of someone whose tables have outgrown a spreadsheet.
func sheetRows() []row {
	return []row{
		{name: "xlsx-csv", title: "400,000 rows of XLSX to CSV", input: single("shared.xlsx", sharedWorkbook, 400_000), check: csvRows(), targets: []target{{"qsv", 1.5}},
			tools: []tool{mill("format shared.xlsx --as csv"), rival("qsv excel -q shared.xlsx")}},
		{name: "csv-sort", title: "Sort a 100 MB CSV by a number", input: single("orders.csv", ordersCSV, 100*megabyte), check: csvRowsInOrderOf("amount"), targets: []target{{"duckdb", 1.2}},
			tools: []tool{mill("format orders.csv --sort amount --as csv"), duckDB("SELECT *"+fromOrders()+" ORDER BY amount::DOUBLE", "csv")}},
	}
}

// csvRowsInOrderOf takes each row as an item, with its place as far as one column decides that.
func csvRowsInOrderOf(column string) check {
	return printed(func(out []byte, d *digest) error {
		rows, err := csv.NewReader(bytes.NewReader(out)).ReadAll()
		if err != nil || len(rows) == 0 {
			return err
		}
		key, place := max(0, slices.Index(rows[0], column)), 0
		for i, cells := range rows {
			if i > 0 && cells[key] != rows[i-1][key] {
				place = i
			}
			d.add(append(cells, fmt.Sprint(place))...)
		}
		return nil
	})
}

// sharedWorkbook has that many orders as Excel saves them: texts in a shared list, and dates as counts of days.
func sharedWorkbook(b *bytes.Buffer, r *rand.Rand, orders int) {
	var rows, texts strings.Builder
	shared := map[string]int{}
	names := strings.Split(strings.TrimSpace(orderHeader), ",")
	for i, cells := 1, names; i <= max(orders, 3)+1; i, cells = i+1, orderCells(r, i) {
		fmt.Fprintf(&rows, `<row r="%d" spans="1:9">`, i)
		for column, cell := range cells {
			style := ""
			switch name := names[column]; {
			case cell == "":
				continue
			case i > 1 && name == "placed":
				day, _ := time.Parse(time.DateOnly, cell)
				style, cell = ` s="1"`, fmt.Sprint(day.Unix()/86400+25569)
			case i == 1 || name != "id" && name != "quantity" && name != "amount":
				if _, ok := shared[cell]; !ok {
					shared[cell] = len(shared)
					texts.WriteString("<si><t>" + strings.ReplaceAll(html.EscapeString(cell), "&#34;", `"`) + "</t></si>")
				}
				style, cell = ` t="s"`, fmt.Sprint(shared[cell])
			}
			fmt.Fprintf(&rows, `<c r="%c%d"%s><v>%s</v></c>`, 'A'+column, i, style, cell)
		}
		rows.WriteString("</row>")
	}
	const space = ` xmlns="` + openXML + `spreadsheetml/2006/main"`
	link := func(kind, target string) string {
		return `<Relationship Id="` + kind + `" Type="` + openXML + `officeDocument/2006/relationships/` + kind + `" Target="` + target + `"/>`
	}
	zipped(b, "_rels/.rels", relation("officeDocument", "xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels", `<Relationships xmlns="`+openXML+`package/2006/relationships">`+
			link("worksheet", "worksheets/sheet1.xml")+link("styles", "styles.xml")+link("sharedStrings", "sharedStrings.xml")+`</Relationships>`,
		"xl/workbook.xml", `<workbook`+space+` xmlns:r="`+openXML+`officeDocument/2006/relationships"><sheets><sheet name="Orders" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
		"xl/styles.xml", `<styleSheet`+space+`><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
		"xl/sharedStrings.xml", `<sst`+space+`>`+texts.String()+`</sst>`,
		"xl/worksheets/sheet1.xml", `<worksheet`+space+`><sheetData>`+rows.String()+`</sheetData></worksheet>`)
}
