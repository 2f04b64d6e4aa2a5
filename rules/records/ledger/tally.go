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

// Tally counts rows by their family.
type Tally map[Family]int64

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
			return &tallyWorker{Worker: sink.Worker(), all: t, chunk: Tally{}, named: format != encode.Text}
		}
		return rows.Run(ctx, inner)
	})
}

type tallyWorker struct {
	stream.Worker
	all, chunk Tally
	named      bool // the format has a file column: it is not text
	columns    value.Memo[int]
	name       string // of the last rows, which are not yet in chunk
	run        int64  // how many those are
}

func (w *tallyWorker) Record(r *value.Record) error {
	name := ""
	if at := w.columns.Get(r.Schema, fileColumnOf); w.named && at >= 0 {
		name = r.Values[at].String()
	}
	if name != w.name {
		w.endRun()
		w.name = strings.Clone(name)
	}
	w.run++
	return w.Worker.Record(r)
}

func (w *tallyWorker) endRun() {
	if w.run > 0 {
		w.chunk[FamilyOf(w.name)] += w.run
	}
	w.run = 0
}

func (w *tallyWorker) Flush() error {
	w.endRun()
	for family, rows := range w.chunk {
		w.all[family] += rows
	}
	clear(w.chunk)
	return w.Worker.Flush()
}
