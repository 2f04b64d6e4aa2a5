package unique

import (
	"context"

	"filemill/rules/records/stream"
	"filemill/rules/records/table/fingerprint"
	"filemill/rules/value"
)

// without returns src, the file's records, without those that were dropped.
func (f *file) without(src stream.Source) stream.Source {
	dropped, byLine := f.dropped, f.byLine
	if dropped.Len() == 0 {
		return src
	}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		inner := sink
		// A parallel worker knows a record's line, but not how many came before it.
		inner.Serial = sink.Serial || !byLine
		inner.Worker = func() stream.Worker { return &dropper{Worker: sink.Worker(), dropped: dropped, byLine: byLine} }
		return src.Run(ctx, inner)
	})
}

type dropper struct {
	stream.Worker
	dropped fingerprint.Set
	byLine  bool
	count   int64
}

func (d *dropper) Record(r *value.Record) error {
	place := d.count
	d.count++
	if d.byLine {
		place = int64(r.Line)
	}
	if d.dropped.Has(place) {
		return nil
	}
	return d.Worker.Record(r)
}
