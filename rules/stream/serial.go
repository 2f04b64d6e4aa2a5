package stream

import (
	"context"

	"filemill/rules/value"
)

// batch is the number of records between two flushes of Serial.
const batch = 256

// Serial hands sink the records of a format that cannot be cut into chunks.
// The caller has called sink.Begin. The text of each record that produce emits
// must stay as it is.
func Serial(ctx context.Context, sink Sink, produce func(Emit) error) error {
	w := sink.Worker()
	count := 0
	var flushErr error
	err := produce(func(r *value.Record) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := w.Record(r); err != nil {
			return err
		}
		if count++; count%batch == 0 {
			flushErr = w.Flush()
		}
		return flushErr
	})
	if flushErr != nil {
		return unlessStop(flushErr)
	}
	return unlessStop(flush(w, err))
}

// List is a Source of records that are already in memory.
type List struct {
	Header  Header
	Records []*value.Record
}

// Run implements Source.
func (l List) Run(ctx context.Context, sink Sink) error {
	if err := sink.Begin(l.Header); err != nil {
		return err
	}
	return Serial(ctx, sink, func(emit Emit) error {
		for _, r := range l.Records {
			if err := emit(r); err != nil {
				return err
			}
		}
		return nil
	})
}
