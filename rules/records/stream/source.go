// Package stream is the one record driver: it reads chunks in order, parses
// them on workers and hands the results on in order.
package stream

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"filemill/rules/value"
)

// Source is the records of one file. Each Run reads them from the start.
type Source interface {
	Run(ctx context.Context, sink Sink) error
}

// Sink receives the records of one Run.
type Sink struct {
	// Start, if set, is called once before any record, also when there is none.
	Start func(Header) error
	// Worker returns the state of one more goroutine. Calls do not overlap.
	Worker func() Worker
	// Serial asks for a single worker, which then sees every record in order.
	Serial bool
	// Wants, if not nil, names the only columns that the sink reads. A source
	// may leave the others missing.
	Wants []string
	// Span, if not nil, is the only part of the file that the sink takes. A source may skip the rest.
	Span *Span
}

// Header is what a source knows before its first record.
type Header struct {
	// Schema is that of every record, but for a table's row that has more cells
	// than the header: it comes with a wider one. Schema is nil where records
	// differ in their columns, as those of JSON Lines may.
	Schema *value.Schema
	// Single says that the file is one object, not a list of them.
	Single bool
	// Flat promises that every record has exactly Schema, and no JSON object.
	Flat bool
}

// Worker takes the records of one chunk at a time.
type Worker interface {
	// Record is called for each record of the chunk, in order. The record's
	// memory holds until Flush returns; the Record and its Values slice do not.
	Record(*value.Record) error
	// Flush ends the chunk. Flushes come in the file's order and never overlap.
	Flush() error
}

// ErrStop is what a Worker returns to end a Run early and without an error.
var ErrStop = errors.New("enough records")

// LineError is a fault at one line of a file.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *LineError) Unwrap() error { return e.Err }

// Begin calls Start, if there is one.
func (s Sink) Begin(h Header) error {
	if s.Start == nil {
		return nil
	}
	return s.Start(h)
}

// SourceFunc is a function as a Source.
type SourceFunc func(ctx context.Context, sink Sink) error

// Run calls f.
func (f SourceFunc) Run(ctx context.Context, sink Sink) error { return f(ctx, sink) }

// Each calls visit for every record of src, in order.
func Each(ctx context.Context, src Source, visit func(*value.Record) error) error {
	return src.Run(ctx, Sink{Serial: true, Worker: func() Worker { return visitor(visit) }})
}

// Count reads src to its end and returns the number of its records.
func Count(ctx context.Context, src Source) (total int64, err error) {
	err = src.Run(ctx, Sink{Wants: []string{}, Worker: func() Worker { return &counter{total: &total} }})
	return total, err
}

type counter struct {
	n     int64
	total *int64
}

func (c *counter) Record(*value.Record) error { c.n++; return nil }
func (c *counter) Flush() error               { *c.total, c.n = *c.total+c.n, 0; return nil }

// HoldsAny reports whether src has a record. It reads no further than the first.
func HoldsAny(ctx context.Context, src Source) (bool, error) {
	var found atomic.Bool
	first := visitor(func(*value.Record) error { found.Store(true); return ErrStop })
	err := src.Run(ctx, Sink{Wants: []string{}, Worker: func() Worker { return first }})
	return found.Load(), err
}

// HoldsOne reports whether src has exactly one record. It reads at most two.
func HoldsOne(ctx context.Context, src Source) (bool, error) {
	count := 0
	err := Each(ctx, src, func(*value.Record) error {
		if count++; count > 1 {
			return ErrStop
		}
		return nil
	})
	return count == 1, err
}

// HasColumn reports whether any record of src has the column. It stops at a header that
// names the columns, or at a fault, which is reported when src is read for its records.
func HasColumn(ctx context.Context, src Source, name string) (found bool) {
	var last *value.Schema
	has := func(s *value.Schema) bool {
		if s != last {
			last, found = s, found || s.Has(name)
		}
		return found
	}
	start := func(h Header) error {
		if h.Schema == nil {
			return nil
		}
		has(h.Schema)
		return ErrStop
	}
	visit := func(r *value.Record) error {
		if has(r.Schema) {
			return ErrStop
		}
		return nil
	}
	_ = src.Run(ctx, Sink{Serial: true, Start: start, Worker: func() Worker { return visitor(visit) }})
	return found
}

// Discard returns a Worker that does nothing.
func Discard() Worker { return visitor(func(*value.Record) error { return nil }) }

type visitor func(*value.Record) error

func (v visitor) Record(r *value.Record) error { return v(r) }
func (visitor) Flush() error                   { return nil }

// AtLine gives err a line, unless it is nil or has one already. A record with no line has 0, which is left out.
func AtLine(line int, err error) error {
	if err == nil || line <= 0 {
		return err
	}
	if _, placed := errors.AsType[*LineError](err); placed {
		return err
	}
	return &LineError{Line: line, Err: err}
}
