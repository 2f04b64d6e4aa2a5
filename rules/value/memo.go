package value

// memoSize bounds a Memo: odd JSON can have a new schema in every record.
const memoSize = 1024

// Memo keeps what was worked out for the schemas seen lately. The zero Memo is
// empty, and serves one goroutine.
type Memo[T any] struct {
	last   *Schema
	result T
	older  map[*Schema]T
}

// Get returns work(s), calling it only for a schema that it does not remember.
func (m *Memo[T]) Get(s *Schema, work func(*Schema) T) T {
	if s != m.last {
		m.switchTo(s, work)
	}
	return m.result
}

func (m *Memo[T]) switchTo(s *Schema, work func(*Schema) T) {
	if m.last != nil {
		if m.older == nil || len(m.older) >= memoSize {
			m.older = map[*Schema]T{}
		}
		m.older[m.last] = m.result
	}
	result, ok := m.older[s]
	if !ok {
		result = work(s)
	}
	m.last, m.result = s, result
}
