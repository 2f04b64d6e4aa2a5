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
	options   Options
	dialect   *dialect
	out       io.Writer
	draft     scratch.Content // nil if the rows went straight out
	columns   table.Layout
	head      stretch
	stretches []stretch
	records   int64
	spare     []byte // rearranged rows that are yet to be written
	cells     []placedCell
}

type stretch struct {
	size  int64
	width int
}

// Gather reads src as a table in format CSV, TSV, Markdown or XLSX.
func Gather(ctx context.Context, src stream.Source, space scratch.Space, o Options) (*Table, error) {
	return gather(ctx, nil, src, space, o)
}

// gather writes straight to w, unless that is nil, if src vouches for its columns.
func gather(ctx context.Context, w io.Writer, src stream.Source, space scratch.Space, o Options) (*Table, error) {
	draft := space.Draft()
	g := &Table{options: o, dialect: dialectOf(o), out: draft}
	g.columns.Reset(o.Columns)
	var header stream.Header
	direct := false
	err := src.Run(ctx, stream.Sink{
		Start: func(h stream.Header) error {
			if header, direct = h, h.Flat && w != nil && o.Format != XLSX; direct {
				g.out = w
			}
			return nil
		},
		Worker: func() stream.Worker { return &gridWorker{grid: g} },
		Serial: o.Format == XLSX, // Its XML is many times the size of its input, and packing it is serial anyway.
	})
	if g.records == 0 && header.Schema != nil && o.Columns == nil {
		g.columns.Reset(header.Schema.Names)
	}
	if err == nil && (!direct || g.records == 0) {
		g.draft, err = draft.Done()
	}
	return g, err
}

// Columns returns the names of all the table's columns.
func (g *Table) Columns() []string { return g.columns.Names() }

// Records returns the number of rows below the header.
func (g *Table) Records() int64 { return g.records }

// Finish writes the table to w.
func (g *Table) Finish(w io.Writer) error {
	switch whole := g.head.width == len(g.Columns()); {
	case g.options.Format == XLSX:
		return g.writeWorkbook(w)
	case g.draft == nil && whole:
		return nil
	case g.draft == nil:
		return errors.New("a column appeared after the header was written: name the columns with columns")
	case whole:
		return scratch.Copy(w, g.draft)
	default:
		return g.WriteRows(w)
	}
}

// WriteRows copies the draft with the final header, and its rows as wide as that.
func (g *Table) WriteRows(w io.Writer) error {
	draft := g.draft.Open()
	if _, err := io.CopyN(io.Discard, draft, g.head.size); err != nil {
		return err
	}
	if err := g.writeHeader(w); err != nil {
		return err
	}
	for _, s := range g.stretches {
		var err error
		if extra := g.head.width - s.width; extra > 0 {
			err = Widen(w, io.LimitReader(draft, s.size), extra, g.options)
		} else {
			_, err = io.CopyN(w, draft, s.size)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (g *Table) writeHeader(w io.Writer) error {
	names := g.columns.Names()
	g.head = stretch{width: len(names)}
	if g.options.Continues || len(names) == 0 {
		return nil
	}
	header, err := Header(names, g.options)
	if err != nil {
		return err
	}
	g.head.size = int64(len(header))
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

// begin counts in a chunk's records, whose columns the table has by now.
func (g *Table) begin(records int64) error {
	if g.records == 0 {
		if err := g.writeHeader(g.out); err != nil {
			return err
		}
	}
	width := len(g.columns.Names())
	if n := len(g.stretches); n == 0 || g.stretches[n-1].width != width {
		g.stretches = append(g.stretches, stretch{width: width})
	}
	if g.records += records; g.options.Format == XLSX {
		return CheckSheet(g.records+1, width)
	}
	return nil
}

// write takes rows that have the table's columns.
func (g *Table) write(rows []byte) error {
	g.stretches[len(g.stretches)-1].size += int64(len(rows))
	_, err := g.out.Write(rows)
	return err
}

// writeRearranged takes rows whose cell i belongs in column order[i]. They may
// grow many times over, so they go out a little at a time.
func (g *Table) writeRearranged(rows []byte, order []int) error {
	const batch = 64 << 10
	for len(rows) > 0 {
		g.spare, rows = g.dialect.rearrange(g.spare, rows, order, len(g.columns.Names()), &g.cells)
		if len(g.spare) >= batch {
			if err := g.writeSpare(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *Table) writeSpare() error {
	rows := g.spare
	g.spare = g.spare[:0]
	return g.write(rows)
}
