package encode

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"math"
	"slices"
	"strings"

	"filemill/rules/records/encode/display"
	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// alignedDraft measures the rows of an Aligned table, and keeps them as they
// will be shown, with a tab between cells and a line break after each row.
type alignedDraft struct {
	out      io.Writer
	layout   table.Layout
	measures []measure
	buf      []byte
	records  int64
}

func writeAligned(ctx context.Context, w io.Writer, src stream.Source, space scratch.Space, o Options) (int64, error) {
	var d alignedDraft
	var header stream.Header
	d.layout.Reset(o.Columns)
	rows, err := scratch.Fill(space, func(out io.Writer) error {
		d.out = out
		return src.Run(ctx, stream.Sink{
			Start:  func(h stream.Header) error { header = h; return nil },
			Worker: func() stream.Worker { return &d },
			Serial: true,
		})
	})
	if err != nil {
		return 0, err
	}
	if d.records == 0 && header.Schema != nil && o.Columns == nil {
		d.layout.Reset(header.Schema.Names)
	}
	return d.records, d.pad(ctx, w, rows, o)
}

// shown returns text as one line that cannot steer a terminal.
func shown(text string) string {
	if !display.IsPlain(text) {
		text = display.Escape(strings.ReplaceAll(table.OneLine(text), "\t", " "))
	}
	return strings.TrimRight(text, " ")
}

func (d *alignedDraft) Record(r *value.Record) error {
	if len(r.Values) == 0 {
		return nil
	}
	row, err := d.layout.Place(r)
	if err != nil {
		return err
	}
	d.measureAll()
	for i, v := range row {
		cell := shown(Cell(v))
		d.measures[i].add(cell)
		d.buf = append(append(d.buf, cell...), '\t')
	}
	d.buf[len(d.buf)-1] = '\n'
	d.records++
	if len(d.buf) >= bufferSize {
		return d.Flush()
	}
	return nil
}

func (d *alignedDraft) Flush() error {
	_, err := d.out.Write(d.buf)
	d.buf = d.buf[:0]
	return err
}

// measureAll gives a measure to each column that has none yet.
func (d *alignedDraft) measureAll() {
	d.measures = append(d.measures, make([]measure, len(d.layout.Names())-len(d.measures))...)
}

// columns settles how each column is shown. barred names the one with a bar.
func (d *alignedDraft) columns(barred string) []column {
	d.measureAll()
	names := d.layout.Names()
	bar := slices.Index(names, cmp.Or(barred, "count"))
	columns := make([]column, len(names))
	start := 0
	for i, name := range names {
		m := &d.measures[i]
		columns[i] = m.column(shown(name), start)
		start += columns[i].width + gap
		if i == bar && m.largest > 0 && (barred != "" || !m.uncountable) {
			columns[i].fullBar = m.largest
			start += barWidth + gap
		}
	}
	return columns
}

// pad writes the header and the drafted rows to w, each cell in its place.
func (d *alignedDraft) pad(ctx context.Context, w io.Writer, rows scratch.Content, o Options) error {
	columns := d.columns(o.Bar)
	l := line{out: bufio.NewWriterSize(w, bufferSize), eol: dialectOf(o).eol}
	if !o.Continues && len(columns) > 0 {
		if err := l.writeHeader(columns, d.records > 0); err != nil {
			return err
		}
	}
	lines := bufio.NewScanner(rows.Open())
	lines.Buffer(nil, math.MaxInt)
	for lines.Scan() {
		if err := cmp.Or(l.writeRow(columns, stream.View(lines.Bytes())), ctx.Err()); err != nil {
			return err
		}
	}
	return cmp.Or(lines.Err(), l.out.Flush())
}
