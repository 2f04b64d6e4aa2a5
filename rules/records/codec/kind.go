package codec

import (
	"context"
	"slices"

	"filemill/rules/records/logs"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// KindColumn is the column that Options.Kind asks for.
const KindColumn = "kind"

// withKind gives a log's entries their kind, unless they have a column of that name.
func (f *file) withKind(entries stream.Source) stream.Source {
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		if f.log.reader.schema == nil && hasOwnKind(ctx, entries) {
			return entries.Run(ctx, sink)
		}
		var usual, widened *value.Schema
		inner := sink
		wanted := sink.Wants == nil || slices.ContainsFunc(sink.Wants, func(name string) bool { return kindSchema(&value.Schema{}).Has(name) })
		if sink.Wants != nil && wanted {
			inner.Wants = append(slices.Clip(sink.Wants), "message")
			if fixed := f.log.reader.schema; fixed != nil && logs.CauseColumnsOf(fixed) != nil {
				inner.Wants = append(inner.Wants, fixed.Names...)
			}
		}
		inner.Start = func(h stream.Header) error {
			if usual = h.Schema; usual != nil {
				widened = kindSchema(usual)
			}
			h.Schema = widened
			return sink.Begin(h)
		}
		inner.Worker = func() stream.Worker {
			return &kindWorker{Worker: sink.Worker(), wanted: wanted, from: usual, to: widened}
		}
		return entries.Run(ctx, inner)
	})
}

// hasOwnKind looks at the first entries of a log in which each has its own keys.
func hasOwnKind(ctx context.Context, entries stream.Source) (own bool) {
	left := 50
	_ = stream.Each(ctx, entries, func(r *value.Record) error { // A fault is reported when they are read for their records.
		if own, left = r.Schema.Has(KindColumn), left-1; own || left == 0 {
			return stream.ErrStop
		}
		return nil
	})
	return own
}

func kindSchema(s *value.Schema) *value.Schema {
	if s.Has(KindColumn) {
		return s
	}
	return &value.Schema{Names: append(slices.Clip(s.Names), KindColumn)}
}

type kindWorker struct {
	stream.Worker
	wanted   bool
	from, to *value.Schema // of the last entry
	schemas  value.Memo[*value.Schema]
	columns  value.Memo[logs.CauseColumns]
	causes   []string // of the last entry
	out      value.Record
	text     []byte // of the chunk's kinds
}

func (w *kindWorker) Record(r *value.Record) error {
	if r.Schema != w.from {
		w.from, w.to = r.Schema, w.schemas.Get(r.Schema, kindSchema)
	}
	if w.to == w.from {
		return w.Worker.Record(r)
	}
	var kind value.Value
	if at := r.Schema.Find("message"); w.wanted && at >= 0 {
		w.causes = w.columns.Get(r.Schema, logs.CauseColumnsOf).Append(w.causes[:0], r.Values)
		if start := len(w.text); len(w.causes) > 0 || !r.Values[at].IsMissing() {
			w.text = logs.AppendKind(w.text, r.Values[at].String(), w.causes...)
			kind = value.OfText(stream.View(w.text[start:]))
		}
	}
	values := append(append(w.out.Values[:0], r.Values...), kind)
	w.out = *r
	w.out.Schema, w.out.Values = w.to, values
	return w.Worker.Record(&w.out)
}

func (w *kindWorker) Flush() error {
	err := w.Worker.Flush()
	w.text = w.text[:0]
	return err
}
