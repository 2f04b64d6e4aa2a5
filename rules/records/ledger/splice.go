package ledger

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zip"

	"filemill/rules/records/encode"
	"filemill/rules/value"
)

var errUnusual = errors.New("its XML is laid out in an unusual way; open it in a spreadsheet and save it again")

// span is a stretch of a sheet's XML.
type span struct{ from, to int64 }

// outline is where a sheet changes when it gains rows.
type outline struct {
	dimension  span // its stated size, which would be out of date
	header     span // the empty cells at the end of the header
	tail       span // the empty rows at the end of the sheet
	lastRow    int  // the last that is not empty
	selfClosed bool // the sheet has only <sheetData/>, and tail is that tag
	results    []result
}

// outlineOf reads a sheet's XML, whose header is row top.
func outlineOf(part *zip.File, top int) (o outline, err error) {
	r, err := part.Open()
	if err != nil {
		return o, err
	}
	defer r.Close()
	decoder := xml.NewDecoder(r)
	var formula *result // of the cell at hand
	inFormula := false
	row, filledRow, filledCell := 0, false, false
	var dataTag int64 // where <sheetData> starts
	for {
		from := decoder.InputOffset()
		token, err := decoder.RawToken()
		if err != nil {
			return o, &Error{Err: errUnusual}
		}
		to := decoder.InputOffset()
		switch t := token.(type) {
		case xml.StartElement:
			switch t.Name {
			case xml.Name{Local: "dimension"}:
				o.dimension.from = from
			case xml.Name{Local: "sheetData"}:
				o.tail, o.header = span{from: to}, span{to, to}
				dataTag = from
			case xml.Name{Local: "row"}:
				row, filledRow = cmp.Or(rowNumber(t), row+1), false
			case xml.Name{Local: "v"}, xml.Name{Local: "is"}, xml.Name{Local: "f"}:
				filledRow, filledCell = true, true
				if inFormula = t.Name.Local == "f"; inFormula {
					formula = &result{}
				} else if formula != nil {
					formula.from = from
				}
			}
		case xml.CharData:
			if inFormula {
				formula.reaches = formula.reaches || bytes.ContainsAny(t, ":[!")
			}
		case xml.EndElement:
			switch t.Name {
			case xml.Name{Local: "dimension"}:
				o.dimension.to = to
			case xml.Name{Local: "f"}:
				inFormula = false
			case xml.Name{Local: "v"}:
				if formula != nil {
					formula.to = to
					o.results = append(o.results, *formula)
				}
			case xml.Name{Local: "c"}:
				if filledCell && row == top {
					o.header.from = to
				}
				filledCell, formula, inFormula = false, nil, false
			case xml.Name{Local: "row"}:
				if row == top {
					o.header.to = from
				}
				if filledRow {
					o.tail.from, o.lastRow = to, row
				}
			case xml.Name{Local: "sheetData"}:
				if o.selfClosed = from == to; o.selfClosed {
					o.tail.from, o.header = dataTag, span{dataTag, dataTag}
				}
				o.tail.to = from
				return o, nil
			}
		}
	}
}

func rowNumber(row xml.StartElement) (n int) {
	for _, a := range row.Attr {
		if a.Name.Local == "r" {
			n, _ = strconv.Atoi(a.Value) // Without one, the row follows the last.
		}
	}
	return n
}

// splice copies the sheet with the added rows below its last, and their new columns in its header.
func (s *sheet) splice(w io.Writer, part *zip.File, o outline, added *encode.Table) (err error) {
	if err := encode.CheckSheet(int64(o.lastRow)+added.Records(), len(added.Columns())); err != nil {
		return err
	}
	var cells []byte
	if fresh := added.Columns()[s.width:]; len(fresh) > 0 && s.top > 0 {
		row := make([]value.Value, s.width-len(s.header))
		for _, name := range fresh {
			row = append(row, value.OfText(name))
		}
		if cells, err = encode.SheetCells(row); err != nil {
			return err
		}
	} else {
		o.header.from = o.header.to
	}
	r, err := part.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	e := &editor{w: w, r: r, drops: o.results}
	e.replace(o.dimension, "")
	e.replace(o.header, string(cells))
	open, shut := "", ""
	if o.selfClosed {
		open, shut = "<sheetData>", "</sheetData>"
	}
	e.replace(o.tail, open)
	if e.err != nil {
		return e.err
	}
	if err := added.WriteRows(w); err != nil {
		return err
	}
	_, err = io.Copy(w, io.MultiReader(strings.NewReader(shut), r))
	return err
}

// editor copies r to w, replacing spans, which come in order.
type editor struct {
	w     io.Writer
	r     io.Reader
	at    int64
	err   error
	drops []result // that it leaves out as it passes them
}

func (e *editor) replace(s span, with string) {
	for len(e.drops) > 0 && e.drops[0].to <= s.from {
		e.replaceNext(e.drops[0].span, "")
		e.drops = e.drops[1:]
	}
	e.replaceNext(s, with)
}

func (e *editor) replaceNext(s span, with string) {
	if e.err != nil {
		return
	}
	_, kept := io.CopyN(e.w, e.r, s.from-e.at)
	_, skipped := io.CopyN(io.Discard, e.r, s.to-s.from)
	_, written := io.WriteString(e.w, with)
	e.at, e.err = s.to, cmp.Or(kept, skipped, written)
}
