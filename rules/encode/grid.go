package encode

import (
	"context"
	"io"
	"slices"
	"strings"

	"filemill/rules/scratch"
	"filemill/rules/stream"
	"filemill/rules/table"
	"filemill/rules/value"
)

// grid gathers the rows of a table whose columns are only known at its end.
// It writes the header and the rows as if no column would follow, which is
// nearly always so, and notes how wide each stretch of rows is in case one does.
type grid struct {
	Options
	dialect   *dialect
	out       io.Writer
	columns   table.Layout
	known     *value.Schema // the header to write if there is no record
	head      stretch
	stretches []stretch
	records   int64
	spare     []byte
}

type stretch struct {
	size  int64
	width int
}

func gather(ctx context.Context, src stream.Source, space scratch.Space, o Options) (*grid, scratch.Content, error) {
	g := &grid{Options: o, dialect: dialectOf(o)}
	g.columns.Reset(o.Below)
	content, err := scratch.Fill(space, func(w io.Writer) error {
		g.out = w
		return src.Run(ctx, stream.Sink{
			Start:  func(h stream.Header) error { g.known = h.Schema; return nil },
			Worker: func() stream.Worker { return &gridWorker{grid: g} },
		})
	})
	if g.records == 0 && g.known != nil && o.Below == nil {
		g.columns.Reset(g.known.Names)
	}
	return g, content, err
}

func writeTable(ctx context.Context, src stream.Source, space scratch.Space, o Options) (Result, error) {
	g, content, err := gather(ctx, src, space, o)
	if err != nil {
		return Result{}, err
	}
	names := g.columns.Names()
	if g.head.width != len(names) {
		draft := content
		content, err = scratch.Fill(space, func(w io.Writer) error { return g.redo(w, draft.Open()) })
	}
	return Result{Content: content, Records: g.records, Columns: names}, err
}

// redo copies the draft with the final header, and its rows as wide as that.
func (g *grid) redo(w io.Writer, draft io.Reader) error {
	if _, err := io.CopyN(io.Discard, draft, g.head.size); err != nil {
		return err
	}
	if err := g.writeHeader(w); err != nil {
		return err
	}
	for _, s := range g.stretches {
		var err error
		if extra := g.head.width - s.width; extra > 0 && g.Format != XLSX {
			err = Widen(w, io.LimitReader(draft, s.size), extra, g.Options)
		} else {
			_, err = io.CopyN(w, draft, s.size)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (g *grid) writeHeader(w io.Writer) error {
	names := g.columns.Names()
	g.head = stretch{width: len(names)}
	if g.Below != nil || len(names) == 0 {
		return nil
	}
	header, err := Header(names, g.Options)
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

// add takes a chunk's rows. They are in the order of names, and those before
// the last may be shorter if ragged.
func (g *grid) add(rows []byte, records int64, names []string, ragged bool) error {
	if ragged || !slices.Equal(names, g.columns.Names()) {
		order := make([]int, len(names))
		for i, name := range names {
			order[i] = g.columns.Slot(name)
		}
		if ragged || !slices.Equal(names, g.columns.Names()) {
			g.spare = g.dialect.rearrange(g.spare[:0], rows, order, len(g.columns.Names()))
			rows = g.spare
		}
	}
	if g.records == 0 {
		if err := g.writeHeader(g.out); err != nil {
			return err
		}
	}
	if g.records += records; g.Format == XLSX {
		if err := CheckSheet(g.records+1, len(g.columns.Names())); err != nil {
			return err
		}
	}
	if n, width := len(g.stretches), len(g.columns.Names()); n == 0 || g.stretches[n-1].width != width {
		g.stretches = append(g.stretches, stretch{width: width})
	}
	g.stretches[len(g.stretches)-1].size += int64(len(rows))
	_, err := g.out.Write(rows)
	return err
}

// gridWorker encodes a chunk by the columns that it knows, which are the grid's
// as of its last flush and those it has met since.
type gridWorker struct {
	grid    *grid
	columns table.Layout
	buf     []byte
	records int64
	width   int // of the chunk's first row
}

func (w *gridWorker) Record(r *value.Record) error {
	if len(r.Values) == 0 {
		return nil
	}
	row, err := w.columns.Place(r)
	if err != nil {
		return err
	}
	if w.records == 0 {
		w.width = len(row)
	}
	buf, err := w.grid.dialect.appendRow(w.buf, row)
	if err == nil {
		w.buf = buf
		w.records++
	}
	return err
}

func (w *gridWorker) Flush() error {
	if w.records == 0 {
		return nil
	}
	names := w.columns.Names()
	err := w.grid.add(w.buf, w.records, names, w.width != len(names))
	w.buf, w.records = w.buf[:0], 0
	if all := w.grid.columns.Names(); !slices.Equal(names, all) {
		w.columns.Reset(all)
	}
	return err
}
