package workbook

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// maxColumns is as far as a spreadsheet goes: XFD.
const maxColumns = 16384

// Row is one row of a sheet, from column A to its last cell.
type Row struct {
	Number     int
	Cells      []value.Value // an empty cell is empty text
	Uncomputed []int         // those of Cells whose formula has no saved result
	Stale      bool          // a formula in it has a saved result that may be out of date
}

// Padded adds empty cells, which a file does not store, until there are at least width.
func Padded(cells []value.Value, width int) []value.Value {
	for len(cells) < width {
		cells = append(cells, value.OfText(""))
	}
	return cells
}

// IsError reports whether v is what a spreadsheet shows in place of a value that it could not work out, such as #DIV/0!.
func IsError(v value.Value) bool {
	return v.Kind() == value.Text && strings.HasPrefix(v.String(), "#") && slices.Contains(cellErrors, v.String())
}

// A workbook stores its errors in English, but a CSV file has them as Excel showed them.
var cellErrors = []string{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!",
	"#FIELD!", "#BLOCKED!", "#CONNECT!", "#BUSY!", "#UNKNOWN!", "#GETTING_DATA",
	"#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#ÜBERLAUF!", "#KALK!", // German
	"#VALEUR!", "#NOM?", "#NOMBRE!", "#NUL!", "#EPARS!", "#PROPAGATION!", // French
	"#N/D", "#¡DIV/0!", "#¡VALOR!", "#¡REF!", "#¿NOMBRE?", "#¡NUM!", "#¡NÚM!", "#¡NULO!", "#¡DESBORDAMIENTO!", // Spanish
	"#VALORE!", "#RIF!", "#NOME?", "#NULLO!", "#ESPANSIONE!", // Italian
	"#VALOR!", "#NÚM!", "#NULO!", "#DESPEJAR!", "#TRANSPOSIÇÃO!", // Portuguese
	"#N/B", "#DEEL/0!", "#WAARDE!", "#VERW!", "#NAAM?", "#GETAL!", "#LEEG!", "#OVERLOOP!", // Dutch
}

type rowXML struct {
	Number int
	Cells  []cellXML
}

type cellXML struct {
	Ref, Type string
	Style     int
	Value     string
	Formula   *formulaXML
	Inline    string
	IsInline  bool
}

type formulaXML struct{ Type, Ref string }

// Rows visits the rows of one of the Sheets, in order.
func (b *Book) Rows(ctx context.Context, name string, visit func(Row) error) error {
	part, r := b.sheet(name).part, rowReader{Book: b}
	parse := func(put stream.Put[rowXML]) error {
		return each(b, part, sheetLimit, "sheetData", "row", (*elements).row, put)
	}
	return stream.Ahead(parse, func(x *rowXML) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		row, err := r.read(x)
		if err != nil {
			return damaged(part, err)
		}
		return visit(row)
	})
}

// rowReader keeps what a row needs to know of those above it.
type rowReader struct {
	*Book
	number int
	arrays []area // the cells that one formula fills, though only the first has it
}

func (r *rowReader) read(x *rowXML) (Row, error) {
	if x.Number == 0 && len(x.Cells) > 0 {
		_, x.Number = place(x.Cells[0].Ref)
	}
	r.number = cmp.Or(x.Number, r.number+1)
	r.arrays = slices.DeleteFunc(r.arrays, func(a area) bool { return a.bottom < r.number })
	row, column := Row{Number: r.number, Cells: make([]value.Value, 0, len(x.Cells))}, 0
	for i := range x.Cells {
		c := &x.Cells[i]
		stated, _ := place(c.Ref)
		if column = cmp.Or(stated, column+1); column > maxColumns {
			return row, fmt.Errorf("row %d has a cell past the last column, XFD", r.number)
		}
		row.Cells = Padded(row.Cells, column)
		if r.isFormula(c, column) {
			if r.lacksResult(c) {
				row.Uncomputed = append(row.Uncomputed, column-1)
				continue
			}
			row.Stale = r.stale
		}
		var err error
		if row.Cells[column-1], err = r.cell(c); err != nil {
			return row, err
		}
	}
	return row, nil
}

// lacksResult reports whether a formula's cell comes from a program that cannot calculate,
// and so saved no result, or a 0 in its place. In a sound workbook, empty text is a result.
func (b *Book) lacksResult(c *cellXML) bool {
	empty := c.Value == "" && !c.IsInline
	if !b.stale {
		return empty && c.Type != "str"
	}
	return empty || c.Value == "0" && c.Type != "s" && c.Type != "b"
}

func (r *rowReader) isFormula(c *cellXML, column int) bool {
	if c.Formula == nil {
		return slices.ContainsFunc(r.arrays, func(a area) bool { return a.left <= column && column <= a.right })
	}
	if c.Formula.Type == "array" && r.stale {
		r.arrays = append(r.arrays, areaOf(c.Formula.Ref))
	}
	return true
}

// place returns 2 and 7 for B7, and zeros for a cell that does not say where it is.
func place(ref string) (column, row int) {
	for i := 0; i < len(ref) && column <= maxColumns && row < 1<<24; i++ {
		switch c := ref[i]; {
		case c|0x20 >= 'a' && c|0x20 <= 'z':
			column = column*26 + int(c|0x20-'a') + 1
		case c >= '0' && c <= '9':
			row = row*10 + int(c-'0')
		}
	}
	return column, row
}

func (b *Book) cell(c *cellXML) (value.Value, error) {
	text := strings.TrimSpace(c.Value)
	switch {
	case c.IsInline && (c.Type == "inlineStr" || text == ""):
		return value.OfText(c.Inline), nil
	case c.Type == "str" || c.Type == "inlineStr":
		return value.OfText(unescape(c.Value)), nil
	case text == "":
		return value.OfText(""), nil
	case c.Type == "s":
		i, err := strconv.Atoi(text)
		if err != nil || i < 0 || i >= len(b.strings) {
			return value.Value{}, fmt.Errorf("the text of cell %s is missing", c.Ref)
		}
		return value.OfText(b.strings[i]), nil
	case c.Type == "b":
		return value.OfBool(text == "1" || strings.EqualFold(text, "true")), nil
	case c.Type == "d":
		return b.format(c.Style).readISO(text), nil
	case c.Type == "" || c.Type == "n":
		return b.format(c.Style).read(text, b.in1904), nil
	default: // an error such as #N/A
		return value.OfText(text), nil
	}
}

func (b *Book) format(style int) format {
	if style < 0 || style >= len(b.formats) {
		return format{}
	}
	return b.formats[style]
}
