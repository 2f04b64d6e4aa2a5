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
	var rows []row
	err := f.withWorkbook(func(book *workbook.Book) (err error) {
		if sheet, err = f.chooseSheet(ctx, book); err == nil {
			rows, err = firstRows(ctx, book, sheet, sampleRows)
		}
		return err
	})
	if err != nil || len(rows) == 0 {
		return stream.List{Header: stream.Header{Schema: &value.Schema{}}}, err
	}
	header := f.findHeader(rows)
	t := newTable(rows, header)
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		return stream.Serial(ctx, sink, stream.Header{Schema: t.schema}, func(emit stream.Emit) error {
			return f.emitSheet(ctx, sheet, t, rows[header].line, emit)
		})
	}), nil
}

func (f *file) withWorkbook(use func(*workbook.Book) error) error {
	if strings.HasPrefix(f.head.text, oleMagic) {
		return f.notText()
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
	return use(book)
}

func (f *file) emitSheet(ctx context.Context, sheet string, t table, headerLine int, emit stream.Emit) error {
	shape := shaper{table: t, file: f}
	return f.withWorkbook(func(book *workbook.Book) error {
		return book.Rows(ctx, sheet, func(r workbook.Row) error {
			if r.Uncomputed {
				f.warn("unsaved_formula", "row %d has a formula with no saved result, read as empty; open the workbook and save it again", r.Number)
			}
			if r.Number <= headerLine {
				return nil
			}
			texts := make([]string, len(r.Cells))
			for i, cell := range r.Cells {
				texts[i] = cell.String()
			}
			for len(r.Cells) < t.margin+len(t.schema.Names) {
				r.Cells = append(r.Cells, value.OfText(""))
			}
			return shape.emit(r.Cells, r.Number, strings.Join(texts, "\t"), emit)
		})
	})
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
	var filled []string
	for _, name := range names {
		rows, err := firstRows(ctx, book, name, 1)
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

func firstRows(ctx context.Context, book *workbook.Book, sheet string, n int) ([]row, error) {
	var rows []row
	last := 0
	err := book.Rows(ctx, sheet, func(r workbook.Row) error {
		if extent(r.Cells) == 0 {
			return nil
		}
		rows = append(rows, row{cells: r.Cells, line: r.Number, apart: r.Number > last+1})
		if last = r.Number; len(rows) == n {
			return stream.ErrStop
		}
		return nil
	})
	if errors.Is(err, stream.ErrStop) {
		return rows, nil
	}
	return rows, err
}
