// Package table reshapes streams of records on their way to an output: it
// picks columns, filters, joins files, splits, flattens, sorts and limits, all
// in flat memory.
//
// The sources made here pass on the header of their first file, which later
// records need not follow. Whoever reads them goes by each record's schema.
package table

import (
	"errors"

	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// atLine gives err the line of r, unless r has none or err has one already.
func atLine(r *value.Record, err error) error {
	if err == nil || r.Line <= 0 {
		return err
	}
	if _, placed := errors.AsType[*stream.LineError](err); placed {
		return err
	}
	return &stream.LineError{Line: r.Line, Err: err}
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
