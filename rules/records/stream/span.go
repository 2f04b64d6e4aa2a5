package stream

import (
	"context"

	"filemill/rules/value"
)

// Position is a place between two records in a file's text.
type Position struct {
	Offset int64 // in the text, once that is decompressed and decoded
	Lines  int   // how many lines start before it
}

// Span is the records between two positions. The zero Span has none, in a file of any format.
type Span struct{ From, To Position }

// Empty reports whether s holds no record. A nil span stands for the whole file, and is not empty.
func (s *Span) Empty() bool { return s != nil && s.To.Offset <= s.From.Offset }

// Within returns the records of src that lie in span, or with nil all of them. src is told
// of span so that it can skip the rest, so none of its records may depend on another of the file's.
func Within(src Source, span *Span) Source {
	if span == nil {
		return src
	}
	return SourceFunc(func(ctx context.Context, sink Sink) error {
		sink.Span = span
		return Lines(src, *span).Run(ctx, sink)
	})
}

// Lines returns the records of src that start on one of span's lines. src reads all its records.
func Lines(src Source, span Span) Source {
	return Keeping(src, false, func(r *value.Record) bool { return span.From.Lines < r.Line && r.Line <= span.To.Lines })
}

// Keeping returns the records of src for which keep is true. Unless serial, keep is called from many goroutines.
func Keeping(src Source, serial bool, keep func(*value.Record) bool) Source {
	return SourceFunc(func(ctx context.Context, sink Sink) error {
		inner := sink
		inner.Serial = sink.Serial || serial
		inner.Worker = func() Worker { return keeper{sink.Worker(), keep} }
		return src.Run(ctx, inner)
	})
}

type keeper struct {
	Worker
	keep func(*value.Record) bool
}

func (k keeper) Record(r *value.Record) error {
	if !k.keep(r) {
		return nil
	}
	return k.Worker.Record(r)
}
