package step

import (
	"iter"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// Set gives the file a value for a field. v must have memory of its own.
func (f *File) Set(field *Field, v value.Value) {
	if f.grow().fields == nil {
		f.more.fields = make([]value.Value, f.Source.session.scope.nFields)
	}
	f.more.fields[field.index] = v
}

// Field returns what an earlier step set, which may be missing.
func (f *File) Field(field *Field) value.Value {
	if f.more == nil || f.more.fields == nil {
		return value.Value{}
	}
	return f.more.fields[field.index]
}

// Fields yields every field of the job, by name, with the file's value.
func (f *File) Fields() iter.Seq2[string, value.Value] {
	return func(yield func(string, value.Value) bool) {
		fields := f.Source.session.scope.fields
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if !yield(name, f.Field(fields[name])) {
				return
			}
		}
	}
}

// Records returns the records that an earlier step extracted, or nil.
func (f *File) Records() stream.Source {
	if f.more == nil {
		return nil
	}
	return f.more.records
}

// SetRecords gives the file its records. Nothing is read until a later step asks.
// reread gives those that the step would find in a file with other content.
func (f *File) SetRecords(records stream.Source, reread func(*File) (stream.Source, error)) {
	f.grow().records, f.more.reread = records, reread
	f.more.count = sync.OnceValues(func() (int64, error) {
		var total atomic.Int64
		worker := func() stream.Worker { return &counter{total: &total} }
		err := records.Run(f.Source.session.Ctx, stream.Sink{Worker: worker, Wants: []string{}})
		return total.Load(), err
	})
}

type counter struct {
	n     int64
	total *atomic.Int64
}

func (c *counter) Record(*value.Record) error { c.n++; return nil }
func (c *counter) Flush() error               { c.total.Add(c.n); c.n = 0; return nil }

// Count returns the fact `count`.
func (f *File) Count() (value.Value, error) {
	if f.Records() == nil {
		return value.Value{}, nil
	}
	n, err := f.more.count()
	return value.OfInt(n), err
}
