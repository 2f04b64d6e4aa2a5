package group

import (
	"unsafe"

	"filemill/rules/value"
)

// accumulator is the state of one call in each group of a tally.
type accumulator interface {
	// add takes a value of a group's next record. It may keep the value's memory.
	add(group int, v *value.Value) error
	// save appends a group's state, which is the same number of values for every group.
	save(state []value.Value, group int) []value.Value
	// merge takes the saved state of later records from the front of state, and
	// returns the rest. It copies what it keeps.
	merge(group int, state []value.Value) []value.Value
	result(group int) (value.Value, error)

	grow() // by one group
	size() int
	reset()
}

// states is the part that all accumulators share.
type states[T any] struct {
	of   []T // by group
	held int // bytes that they point to
}

func (s *states[T]) grow()     { s.of = append(s.of, *new(T)) }
func (s *states[T]) size() int { return s.held + len(s.of)*int(unsafe.Sizeof(s.of[0])) }

func (s *states[T]) reset() {
	clear(s.of)
	s.of, s.held = s.of[:0], 0
}

// keep puts a copy of v in place of old.
func (s *states[T]) keep(old *value.Value, v value.Value) {
	s.held += textSize(v) - textSize(*old)
	*old = v.Clone()
}

// savedInt carries n in a saved state without spelling it.
func textSize(v value.Value) int {
	_, text, _, _ := v.Parts()
	return len(text)
}

func savedInt(n int64) (saved value.Value) {
	saved.SetParts(value.Missing, "", n, 0)
	return saved
}

func intIn(saved value.Value) int64 {
	_, _, n, _ := saved.Parts()
	return n
}

// tally is groups in memory. An entry is one of them saved: its key as text,
// then the state of each accumulator.
type tally struct {
	index
	accumulators []accumulator
}

// group returns the number of key's group, and whether that is new.
func (t *tally) group(key string) (int, bool) {
	group, added := t.find(key)
	if added {
		for _, a := range t.accumulators {
			a.grow()
		}
	}
	return group, added
}

// save returns a group's entry, in the memory of an earlier one.
func (t *tally) save(entry []value.Value, group int) []value.Value {
	entry = append(entry[:0], value.OfText(t.key(group)))
	for _, a := range t.accumulators {
		entry = a.save(entry, group)
	}
	return entry
}

func (t *tally) merge(entry []value.Value) {
	group, _ := t.group(entry[0].String())
	state := entry[1:]
	for _, a := range t.accumulators {
		state = a.merge(group, state)
	}
}

func (t *tally) size() int {
	size := t.index.size()
	for _, a := range t.accumulators {
		size += a.size()
	}
	return size
}

func (t *tally) reset() {
	t.index.reset()
	for _, a := range t.accumulators {
		a.reset()
	}
}
