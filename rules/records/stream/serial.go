package stream

import (
	"context"

	"filemill/rules/value"
)

// batch is the number of records between two flushes of Serial.
const batch = 256

// Serial hands sink the records of a format that cannot be cut into chunks.
// The text of each record that produce emits must stay as it is.
func Serial(ctx context.Context, sink Sink, header Header, produce func(Emit) error) error {
	if err := sink.Begin(header); err != nil {
		return err
	}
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
	return Serial(ctx, sink, l.Header, func(emit Emit) error {
		for _, r := range l.Records {
			if err := emit(r); err != nil {
				return err
			}
		}
		return nil
	})
}
