package ledger

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"

	"filemill/rules/records/encode"
	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// candidates is the rows that a run offers, kept in scratch space. As a source
// it gives those that have not been struck out.
type candidates struct {
	Options
	space     scratch.Space
	packer    table.Packer
	columns   table.Layout
	rows      scratch.Content
	marks     scratch.Content // of the rows that the ledger may have
	count     int64
	struck    int64
	files     map[uint64]bool     // of the rows that have marks
	spellings map[string]spelling // by folded name
	held      []uint64            // a bit for each row
}

func takeRows(ctx context.Context, src stream.Source, space scratch.Space, o Options) (*candidates, error) {
	c := &candidates{Options: o, space: space, files: map[uint64]bool{}, spellings: map[string]spelling{}}
	rows, marks := space.Draft(), space.Draft()
	err := src.Run(ctx, stream.Sink{Worker: func() stream.Worker {
		return &taker{all: c, rows: rows, marks: marks, hasher: hasher{counts: c.counts, sheet: o.Format == encode.XLSX}}
	}})
	if err != nil {
		return nil, err
	}
	if c.rows, err = rows.Done(); err != nil {
		return nil, err
	}
	c.marks, err = marks.Done()
	return c, err
}

func (c *candidates) counts(folded string) bool {
	return !slices.ContainsFunc(c.Ignore, func(name string) bool { return table.Fold(name) == folded })
}

// Run implements stream.Source.
func (c *candidates) Run(ctx context.Context, sink stream.Sink) error {
	return stream.Serial(ctx, sink, stream.Header{}, func(emit stream.Emit) error {
		var r value.Record
		rows := table.NewRowReader(bufio.NewReaderSize(c.rows.Open(), 256<<10))
		for i := 0; ; i++ {
			row, err := rows.Next()
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err == nil && c.held[i/64]>>(i%64)&1 == 0 {
				c.packer.Unpack(&r, row)
				err = emit(&r)
			}
			if err != nil {
				return err
			}
		}
	})
}

// taker packs and identifies a chunk of rows.
type taker struct {
	hasher
	unmarker
	former      hasher // of the names that files had
	all         *candidates
	rows, marks io.Writer
	tags        table.Memo[string]
	line        value.Record
	buf         []byte
	found       []mark // numbered within the chunk
	count       int64
}

func (t *taker) Record(r *value.Record) error {
	r, how := t.unmark(r)
	if t.all.Format == encode.Text {
		r = t.asLine(r)
	}
	id, err := t.identify(r)
	if err != nil {
		return err
	}
	if how != "true" {
		t.found = append(t.found, mark{identity: id, row: t.count})
	}
	if how != "true" && how != "false" {
		t.found = append(t.found, mark{identity{id.cells, t.former.file(how)}, t.count})
	}
	t.buf = table.AppendRow(t.buf, t.tags.Get(r.Schema, t.all.packer.Tag), r.Values)
	t.count++
	return nil
}

// asLine returns r as a text ledger will hold it.
func (t *taker) asLine(r *value.Record) *value.Record {
	if t.line.Schema == nil {
		t.line = lineRecord()
	}
	t.line.Values[0] = value.OfText(string(encode.AppendLine(nil, r.Values)))
	return &t.line
}

func (t *taker) Flush() error {
	for i, name := range t.columns.Names() {
		t.all.columns.Slot(name)
		t.all.spellings[table.Fold(name)] |= t.spellings[i]
	}
	if _, err := t.rows.Write(t.buf); err != nil {
		return err
	}
	t.buf = t.buf[:0]
	for i, m := range t.found {
		if i == 0 || m.file != t.found[i-1].file {
			t.all.files[m.file] = true
		}
		m.row += t.all.count
		t.buf = m.append(t.buf)
	}
	_, err := t.marks.Write(t.buf)
	t.all.count += t.count
	t.buf, t.found, t.count = t.buf[:0], t.found[:0], 0
	return err
}

// unmarker takes the last value off the rows that Append is given.
type unmarker struct {
	schemas table.Memo[*value.Schema]
	out     value.Record
}

func withoutMark(s *value.Schema) *value.Schema {
	return &value.Schema{Names: s.Names[:len(s.Names)-1]}
}

func (u *unmarker) unmark(r *value.Record) (row *value.Record, how string) {
	last := len(r.Values) - 1
	u.out.Schema, u.out.Values = u.schemas.Get(r.Schema, withoutMark), r.Values[:last]
	return &u.out, r.Values[last].String()
}

type passer struct {
	stream.Worker
	unmarker
}

func (p *passer) Record(r *value.Record) error {
	r, _ = p.unmark(r)
	return p.Worker.Record(r)
}

func unmarked(src stream.Source) stream.Source {
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		return src.Run(ctx, stream.Sink{
			Start: func(h stream.Header) error {
				if h.Schema != nil {
					h.Schema = withoutMark(h.Schema)
				}
				return sink.Begin(h)
			},
			Worker: func() stream.Worker { return &passer{Worker: sink.Worker()} },
		})
	})
}
