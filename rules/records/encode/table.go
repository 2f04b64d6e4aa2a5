package encode

import (
	"context"
	"errors"
	"io"
	"strings"

	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// Table gathers the rows of a table whose columns are only known at its end.
// It drafts the header and the rows as if no column would follow, which is
// nearly always so, and notes how wide each stretch of rows is in case one does.
type Table struct {
	options    Options
	dialect    *dialect
	out        io.Writer
	draft      scratch.Content // nil if the rows went straight out
	columns    table.Layout
	head       stretch
	stretches  []stretch
	records    int64
	rearranged []byte       // rows that are yet to be written
	cells      []placedCell // memory for dialect.rearrange
}

// stretch is bytes of the draft whose rows all have one number of columns.
type stretch struct {
	size  int64
	width int
}

// Gather reads src as a table in format CSV, TSV, Markdown or XLSX.
func Gather(ctx context.Context, src stream.Source, space scratch.Space, o Options) (*Table, error) {
	return gather(ctx, nil, src, space, o)
}

// gather drafts the table or, if there is a w and src's header says that no column
// can follow, writes it straight to w.
func gather(ctx context.Context, w io.Writer, src stream.Source, space scratch.Space, o Options) (*Table, error) {
	draft := space.Draft()
	t := &Table{options: o, dialect: dialectOf(o), out: draft}
	t.columns.Reset(o.Columns)
	var header stream.Header
	direct := false
	err := src.Run(ctx, stream.Sink{
		Start: func(h stream.Header) error {
			header, direct = h, h.Flat && w != nil && o.Format != XLSX
			if direct {
				t.out = w
			}
			return nil
		},
		Worker: func() stream.Worker { return &tableWorker{table: t} },
		Serial: o.Format == XLSX, // Its XML is many times the size of its input, and packing it is serial anyway.
	})
	if t.records == 0 && header.Schema != nil && o.Columns == nil {
		t.columns.Reset(header.Schema.Names)
	}
	if err == nil && (!direct || t.records == 0) {
		t.draft, err = draft.Done()
	}
	return t, err
}

// Columns returns the names of all the table's columns.
func (t *Table) Columns() []string { return t.columns.Names() }

// Records returns the number of rows below the header.
func (t *Table) Records() int64 { return t.records }

// Finish writes the table to w.
func (t *Table) Finish(w io.Writer) error {
	switch whole := t.head.width == len(t.Columns()); {
	case t.options.Format == XLSX:
		return t.writeWorkbook(w)
	case t.draft == nil && whole:
		return nil
	case t.draft == nil:
		return errors.New("a column appeared after the header was written: name the columns with columns")
	case whole:
		return scratch.Copy(w, t.draft)
	default:
		return t.WriteRows(w)
	}
}

// WriteRows copies the draft with the final header, and its rows as wide as that.
func (t *Table) WriteRows(w io.Writer) error {
	draft := t.draft.Open()
	if _, err := io.CopyN(io.Discard, draft, t.head.size); err != nil {
		return err
	}
	if err := t.writeHeader(w); err != nil {
		return err
	}
	for _, s := range t.stretches {
		var err error
		if extra := t.head.width - s.width; extra > 0 {
			err = Widen(w, io.LimitReader(draft, s.size), extra, t.options)
		} else {
			_, err = io.CopyN(w, draft, s.size)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) writeHeader(w io.Writer) error {
	names := t.columns.Names()
	t.head = stretch{width: len(names)}
	if t.options.Continues || len(names) == 0 {
		return nil
	}
	header, err := Header(names, t.options)
	if err != nil {
		return err
	}
	t.head.size = int64(len(header))
	_, err = w.Write(header)
	return err
}

// Header returns the lines with which a table of these columns starts.
func Header(names []string, o Options) ([]byte, error) {
	row := make([]value.Value, len(names))
	for i, name := range names {
		row[i] = value.OfText(name)
	}
	d := dialectOf(o)
	header, err := d.appendRow(nil, row)
	if o.Format == Markdown {
		header = append(header, "|"+strings.Repeat(" --- |", len(names))+d.eol...)
	}
	return header, err
}

// begin makes ready for a chunk of that many records, whose columns have been added.
func (t *Table) begin(records int64) error {
	if t.records == 0 {
		if err := t.writeHeader(t.out); err != nil {
			return err
		}
	}
	width := len(t.columns.Names())
	if n := len(t.stretches); n == 0 || t.stretches[n-1].width != width {
		t.stretches = append(t.stretches, stretch{width: width})
	}
	t.records += records
	if t.options.Format == XLSX {
		return CheckSheet(t.records+1, width)
	}
	return nil
}

// write takes rows that have the table's columns.
func (t *Table) write(rows []byte) error {
	t.stretches[len(t.stretches)-1].size += int64(len(rows))
	_, err := t.out.Write(rows)
	return err
}

// writeRearranged takes rows whose cell i belongs in column order[i]. They may
// grow many times over, so they go out a little at a time.
func (t *Table) writeRearranged(rows []byte, order []int) error {
	for len(rows) > 0 {
		t.rearranged, rows = t.dialect.rearrange(t.rearranged, rows, order, len(t.columns.Names()), &t.cells)
		if len(t.rearranged) >= bufferSize {
			if err := t.flushRearranged(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Table) flushRearranged() error {
	rows := t.rearranged
	t.rearranged = t.rearranged[:0]
	return t.write(rows)
}
