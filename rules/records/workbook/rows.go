package workbook

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"filemill/rules/value"
)

// maxColumns is as far as a spreadsheet goes: XFD.
const maxColumns = 16384

// Row is one row of a sheet, from column A to its last cell.
type Row struct {
	Number     int
	Cells      []value.Value // an empty cell is empty text
	Uncomputed bool          // a formula in it has no saved result
}

type rowXML struct {
	Number int       `xml:"r,attr"`
	Cells  []cellXML `xml:"c"`
}

type cellXML struct {
	Ref     string   `xml:"r,attr"`
	Type    string   `xml:"t,attr"`
	Style   int      `xml:"s,attr"`
	Value   string   `xml:"v"`
	Formula *string  `xml:"f"`
	Inline  richText `xml:"is"`
}

// richText leaves out the phonetic guides of Japanese text.
type richText struct {
	Text string   `xml:"t"`
	Runs []string `xml:"r>t"`
}

func (t richText) String() string { return unescape(t.Text + strings.Join(t.Runs, "")) }

// unescape reads _x000D_, by which XLSX writes what XML cannot hold.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	var out strings.Builder
	for text != "" {
		if len(text) >= 7 && text[:2] == "_x" && text[6] == '_' {
			if code, err := strconv.ParseUint(text[2:6], 16, 16); err == nil {
				out.WriteRune(rune(code))
				text = text[7:]
				continue
			}
		}
		out.WriteByte(text[0])
		text = text[1:]
	}
	return out.String()
}

func (b *Book) readStrings(part string) error {
	if b.parts[strings.ToLower(part)] == nil {
		return nil // some writers link a part that they had no need to write
	}
	return each(b, part, partLimit, "si", func(t *richText) error {
		b.strings = append(b.strings, t.String())
		return nil
	})
}

// Rows visits the rows of one of the Sheets, in order.
func (b *Book) Rows(ctx context.Context, name string, visit func(Row) error) error {
	part, number := b.sheet(name).part, 0
	return each(b, part, sheetLimit, "row", func(x *rowXML) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		number = cmp.Or(x.Number, number+1)
		row, err := b.row(x.Cells, number)
		if err != nil {
			return damaged(part, err)
		}
		return visit(row)
	})
}

func (b *Book) row(cells []cellXML, number int) (Row, error) {
	row := Row{Number: number}
	for _, c := range cells {
		column := columnOf(c.Ref)
		if column > maxColumns {
			return row, fmt.Errorf("there is no cell %s", c.Ref)
		}
		for len(row.Cells) < column-1 {
			row.Cells = append(row.Cells, value.OfText(""))
		}
		v, err := b.cell(c)
		if err != nil {
			return row, err
		}
		row.Cells = append(row.Cells, v)
		row.Uncomputed = row.Uncomputed || c.Formula != nil && c.Value == "" && c.Type != "str"
	}
	return row, nil
}

// columnOf returns 2 for B7, and 0 for a cell that does not say where it is.
func columnOf(ref string) (column int) {
	for i := 0; i < len(ref) && ref[i] >= 'A' && ref[i] <= 'Z' && column <= maxColumns; i++ {
		column = column*26 + int(ref[i]-'A') + 1
	}
	return column
}

func (b *Book) cell(c cellXML) (value.Value, error) {
	switch {
	case c.Type == "inlineStr":
		return value.OfText(c.Inline.String()), nil
	case c.Value == "":
		return value.OfText(""), nil
	case c.Type == "s":
		i, err := strconv.Atoi(c.Value)
		if err != nil || i < 0 || i >= len(b.strings) {
			return value.Value{}, fmt.Errorf("the text of cell %s is missing", c.Ref)
		}
		return value.OfText(b.strings[i]), nil
	case c.Type == "b":
		return value.OfBool(c.Value == "1" || c.Value == "true"), nil
	case c.Type == "" || c.Type == "n":
		var f format
		if c.Style >= 0 && c.Style < len(b.formats) {
			f = b.formats[c.Style]
		}
		return f.read(c.Value, b.in1904), nil
	default: // a formula's text, an error such as #N/A, or an ISO date
		return value.OfText(unescape(c.Value)), nil
	}
}
