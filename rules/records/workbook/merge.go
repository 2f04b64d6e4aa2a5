package workbook

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"filemill/rules/value"
)

// area is a range of cells, counted from 1.
type area struct{ left, top, right, bottom int }

// areaOf reads A2:B4.
func areaOf(ref string) (a area) {
	from, to, _ := strings.Cut(ref, ":")
	a.left, a.top = place(from)
	a.right, a.bottom = place(cmp.Or(to, from))
	return a
}

// Merges are the cells of a sheet that span several rows, from the top down.
type Merges []area

// Merges returns the merged cells of the named sheet. They are stored after its rows,
// which are skipped by a plain search, not parsed.
func (b *Book) Merges(name string) (Merges, error) {
	part := b.sheet(name).part
	r, err := b.open(part, sheetLimit)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	var merges Merges
	err = skipTo(r.Reader, "mergeCells")
	for decoder := xml.NewDecoder(r); err == nil; {
		var token xml.Token
		token, err = decoder.RawToken()
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "mergeCell" {
			for _, attr := range start.Attr {
				if a := areaOf(attr.Value); attr.Name.Local == "ref" && a.bottom > a.top && a.left >= 1 && a.left <= maxColumns {
					merges = append(merges, a)
				}
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, damaged(part, err)
	}
	slices.SortFunc(merges, func(a, b area) int { return a.top - b.top })
	return merges, nil
}

// skipTo leaves r at the first place that holds word.
func skipTo(r *bufio.Reader, word string) error {
	for {
		window, err := r.Peek(r.Size())
		if at := bytes.Index(window, []byte(word)); at >= 0 {
			_, err = r.Discard(at)
			return err
		}
		if err != nil {
			return err
		}
		if _, err := r.Discard(len(window) - len(word)); err != nil {
			return err
		}
	}
}

// Filling returns a visitor of rows that hands them on with a merged cell's value
// in each row that it spans, in its first column. A row with no cell of its own stays empty.
func (m Merges) Filling(visit func(Row) error) func(Row) error {
	if len(m) == 0 {
		return visit
	}
	type span struct {
		bottom int
		value  value.Value
	}
	spans := map[int]span{} // by column, from 0
	return func(r Row) error {
		if slices.ContainsFunc(r.Cells, func(v value.Value) bool { return v.String() != "" }) {
			for column, s := range spans {
				if s.bottom < r.Number {
					delete(spans, column)
					continue
				}
				r.Cells = Padded(r.Cells, column+1)
				if r.Cells[column].String() == "" {
					r.Cells[column] = s.value
				}
			}
		}
		for ; len(m) > 0 && m[0].top <= r.Number; m = m[1:] {
			if a := m[0]; a.top == r.Number && a.left <= len(r.Cells) {
				spans[a.left-1] = span{a.bottom, r.Cells[a.left-1]}
			}
		}
		return visit(r)
	}
}
