package codec

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"filemill/rules/records/stream"
	"filemill/rules/records/workbook"
	"filemill/rules/value"
)

func (f *file) openXLSX(ctx context.Context) (stream.Source, error) {
	var sheet string
	var merges workbook.Merges
	var rows []row
	err := f.withWorkbook(func(book *workbook.Book) (err error) {
		if sheet, err = f.chooseSheet(ctx, book); err != nil {
			return err
		}
		if merges, err = book.Merges(sheet); err != nil {
			return err
		}
		rows, err = firstRows(ctx, book, sheet, merges, f.Header.Line, sampleRows)
		return err
	})
	if err != nil || len(rows) == 0 && f.Header.Line == 0 {
		return stream.List{Header: stream.Header{Schema: &value.Schema{Names: f.Header.Names}}}, err
	}
	t, body, err := f.findTable(rows)
	if err != nil {
		return nil, err
	}
	above := 0
	if body > 0 {
		above = rows[body-1].line
	}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		return stream.Serial(ctx, sink, stream.Header{Schema: t.schema}, func(emit stream.Emit) error {
			return f.withWorkbook(func(book *workbook.Book) error {
				return book.Rows(ctx, sheet, merges.Filling(f.rowEmitter(t, above, emit)))
			})
		})
	}), nil
}

func (f *file) withWorkbook(use func(*workbook.Book) error) error {
	if strings.HasPrefix(f.head.text, oleMagic) {
		return f.notText()
	}
	if f.book != nil {
		return use(f.book)
	}
	data, closer, err := f.section("a workbook")
	if err != nil {
		return err
	}
	defer closer.Close()
	book, err := workbook.Open(data, data.Size())
	if err != nil {
		return err
	}
	if f.head.whole && book.Size() < 16*headSize {
		f.book = book
	}
	return use(book)
}

// rowEmitter makes records of the rows whose numbers are past above.
func (f *file) rowEmitter(t table, above int, emit stream.Emit) func(workbook.Row) error {
	shape := newShaper(t, f)
	return func(r workbook.Row) error {
		if r.Uncomputed {
			f.warnPerCause("unsaved_formula", "row %d has a formula with no saved result, read as empty; open the workbook and save it again", r.Number)
		}
		if r.Stale {
			f.warnPerCause("unsaved_formula", "row %d has a formula whose saved result may be out of date, as the workbook asks to be calculated afresh; open it and save it again", r.Number)
		}
		if r.Number <= above {
			return nil
		}
		text := strings.Join(texts(r.Cells), "\t")
		return shape.emit(workbook.Padded(r.Cells, t.margin+len(t.schema.Names)), r.Number, text, emit)
	}
}

// chooseSheet returns the sheet that was asked for, else the first with cells.
func (f *file) chooseSheet(ctx context.Context, book *workbook.Book) (string, error) {
	names := book.Sheets()
	if f.Sheet != "" {
		if i := (&value.Schema{Names: names}).Find(f.Sheet); i >= 0 {
			return names[i], nil
		}
		for i, name := range names {
			if fmt.Sprint(i+1) == f.Sheet {
				return name, nil
			}
		}
		return "", fmt.Errorf("the workbook has no sheet %q; it has %q", f.Sheet, names)
	}
	if len(names) == 1 {
		return names[0], nil
	}
	var filled []string
	for _, name := range names {
		rows, err := firstRows(ctx, book, name, nil, 0, 1)
		if err != nil {
			return "", err
		}
		if len(rows) > 0 {
			filled = append(filled, name)
		}
	}
	if len(filled) == 0 {
		return names[0], nil
	}
	first := filled[max(0, slices.IndexFunc(filled, book.Visible))]
	if others := slices.DeleteFunc(filled, func(name string) bool { return name == first }); len(others) > 0 {
		f.warn("other_sheets", "only the sheet %q is read, not %q; set sheet to choose", first, others)
	}
	return first, nil
}

// firstRows returns up to n rows that are not empty, starting at the row numbered from, padded to their usual width.
func firstRows(ctx context.Context, book *workbook.Book, sheet string, merges workbook.Merges, from, n int) ([]row, error) {
	var rows []row
	last := 0
	err := book.Rows(ctx, sheet, merges.Filling(func(r workbook.Row) error {
		if extent(r.Cells) == 0 || r.Number < from {
			return nil
		}
		rows = append(rows, row{cells: r.Cells, line: r.Number, apart: r.Number > last+1})
		if last = r.Number; len(rows) == n {
			return stream.ErrStop
		}
		return nil
	}))
	if err != nil && !errors.Is(err, stream.ErrStop) {
		return nil, err
	}
	width := usualExtent(rows)
	for i := range rows {
		rows[i].cells = workbook.Padded(rows[i].cells[:extent(rows[i].cells)], width)
	}
	return rows, nil
}
