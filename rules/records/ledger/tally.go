package ledger

import (
	"context"
	"io"
	"strings"

	"github.com/zeebo/xxh3"

	"filemill/rules/files/naming"
	"filemill/rules/records/encode"
	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// Family stands for a name in the file column, and for all that rotation makes of it. It is 0 for none.
type Family uint64

// FamilyOf returns the family of a file's name.
func FamilyOf(name string) Family {
	if name = plainText(name); name == "" {
		return 0
	}
	return Family(xxh3.HashString(naming.Unrotated(name)) | 1)
}

// Tally sums up rows by their family.
type Tally map[Family]Rows

// Rows sums up some rows, in whatever order they are.
type Rows struct {
	Count int64
	// Top is the greatest of their dates or, with no such column, of their first cells. A longer
	// text is the greater, so it mostly rises as rows are added, whether they have times or numbers.
	Top string
}

// Plus returns the sum of both.
func (r Rows) Plus(other Rows) Rows {
	if isAbove(other.Top, r.Top) {
		r.Top = other.Top
	}
	r.Count += other.Count
	return r
}

func isAbove(a, b string) bool { return len(a) > len(b) || len(a) == len(b) && a > b }

// longestTop keeps the bookmarks small.
const longestTop = 64

// Count returns the tally of a ledger, which may be nil.
func Count(ctx context.Context, old *io.SectionReader, space scratch.Space, o encode.Options) (Tally, error) {
	tally := Tally{}
	if isBlank(old, o.Format) {
		return tally, nil
	}
	_, err := stream.Count(ctx, tally.of(open(existing{Options: o, old: old, space: space}), o.Format))
	return tally, err
}

// of returns rows, and counts them as they are read.
func (t Tally) of(rows stream.Source, format encode.Format) stream.Source {
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		clear(t) // Some formats read the rows twice.
		inner := sink
		inner.Wants = nil
		inner.Worker = func() stream.Worker {
			return &tallyWorker{Worker: sink.Worker(), all: t, chunk: Tally{}, format: format}
		}
		return rows.Run(ctx, inner)
	})
}

type tallyWorker struct {
	stream.Worker
	all, chunk Tally
	format     encode.Format
	columns    value.Memo[tallyColumns]
	name       string // of the last rows, which are not yet in chunk
	run        int64  // how many those are
	top        []byte // and their Top
}

// tallyColumns has the places of the file column, or -1, and of the column that gives Top.
type tallyColumns struct{ file, top int }

func tallyColumnsOf(s *value.Schema) tallyColumns {
	return tallyColumns{file: fileColumnOf(s), top: max(s.Find("date"), 0)}
}

func (w *tallyWorker) Record(r *value.Record) error {
	name, at := "", w.columns.Get(r.Schema, tallyColumnsOf)
	if w.format != encode.Text && at.file >= 0 {
		name = r.Values[at.file].String()
	}
	if name != w.name {
		w.endRun()
		w.name = strings.Clone(name)
	}
	w.run++
	if w.format != encode.Text && at.top < len(r.Values) {
		cell := plainText(cellText(r.Values[at.top], w.format))
		if cell = cell[:min(len(cell), longestTop)]; isAbove(cell, stream.View(w.top)) {
			w.top = append(w.top[:0], cell...)
		}
	}
	return w.Worker.Record(r)
}

func (w *tallyWorker) endRun() {
	if w.run > 0 {
		family := FamilyOf(w.name)
		w.chunk[family] = w.chunk[family].Plus(Rows{Count: w.run, Top: string(w.top)})
	}
	w.run, w.top = 0, w.top[:0]
}

func (w *tallyWorker) Flush() error {
	w.endRun()
	for family, rows := range w.chunk {
		w.all[family] = w.all[family].Plus(rows)
	}
	clear(w.chunk)
	return w.Worker.Flush()
}
