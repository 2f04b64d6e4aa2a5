// Package table reshapes streams of records on their way to an output: it
// picks columns, joins files, flattens, sorts, counts and limits, all in flat
// memory.
//
// The sources made here pass on the header of their first file, which later
// records need not follow. Whoever reads them goes by each record's schema.
package table

import (
	"context"
	"errors"

	"filemill/rules/stream"
	"filemill/rules/value"
)

// SourceFunc is a function as a stream.Source.
type SourceFunc func(ctx context.Context, sink stream.Sink) error

// Run calls f.
func (f SourceFunc) Run(ctx context.Context, sink stream.Sink) error { return f(ctx, sink) }

// Of returns the given records as a source.
func Of(header stream.Header, records ...*value.Record) stream.Source {
	return SourceFunc(func(_ context.Context, sink stream.Sink) error {
		return Feed(sink, header, func(emit func(*value.Record) error) error {
			for _, r := range records {
				if err := emit(r); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// feedChunk is how many bytes of cells Feed puts between two flushes.
const feedChunk = 256 << 10

// Feed runs sink on one worker with the records that produce emits. Their text
// must stay as it is afterwards.
func Feed(sink stream.Sink, header stream.Header, produce func(emit func(*value.Record) error) error) error {
	if err := start(sink, header); err != nil {
		return err
	}
	worker, size := sink.Worker(), 0
	err := produce(func(r *value.Record) error {
		if err := worker.Record(r); err != nil {
			return err
		}
		if size += 64 + len(r.Text); size < feedChunk {
			return nil
		}
		size = 0
		return worker.Flush()
	})
	if err == nil || errors.Is(err, stream.ErrStop) {
		err = worker.Flush()
	}
	if errors.Is(err, stream.ErrStop) {
		return nil
	}
	return err
}

func start(sink stream.Sink, header stream.Header) error {
	if sink.Start == nil {
		return nil
	}
	return sink.Start(header)
}

// memoSize bounds a Memo: odd JSON can have a new schema in every record.
const memoSize = 1024

// Memo keeps what was worked out for the schemas seen lately. The zero Memo is
// empty, and serves one goroutine.
type Memo[T any] struct {
	last   *value.Schema
	result T
	older  map[*value.Schema]T
}

// Get returns work(s), calling it only for a schema that it does not remember.
func (m *Memo[T]) Get(s *value.Schema, work func(*value.Schema) T) T {
	if s != m.last {
		m.turn(s, work)
	}
	return m.result
}

func (m *Memo[T]) turn(s *value.Schema, work func(*value.Schema) T) {
	if m.last != nil {
		if m.older == nil || len(m.older) >= memoSize {
			m.older = map[*value.Schema]T{}
		}
		m.older[m.last] = m.result
	}
	result, ok := m.older[s]
	if !ok {
		result = work(s)
	}
	m.last, m.result = s, result
}
