package group

import (
	"bufio"
	"context"
	"io"
	"slices"
	"strings"

	"filemill/rules/records/scratch"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

const (
	fanIn      = 512       // runs merged at once
	writeBlock = 128 << 10 // bytes of a run that are written at a time
)

// store gathers entries in the records' order, and gives them back merged and sorted by key.
type store struct {
	newTally func() *tally
	budget   int
	packer   table.Packer
	tag      string
	held     *tally
	runs     table.Runs

	entry  value.Record
	sorted []keyed
}

type keyed struct {
	key   string
	group int
}

func newStore(newTally func() *tally, space scratch.Space, budget int) *store {
	s := &store{newTally: newTally, budget: budget, held: newTally(), runs: table.Runs{Space: space, Block: writeBlock}}
	sample := newTally() // to learn how many values an entry has
	sample.group("")
	s.tag = s.packer.Tag(&value.Schema{Names: make([]string, len(sample.save(nil, 0)))})
	return s
}

// pack appends an entry to packed. It is safe for goroutines.
func (s *store) pack(packed []byte, entry []value.Value) []byte {
	return table.AppendRow(packed, s.tag, entry)
}

// add takes one packed entry.
func (s *store) add(packed string) error {
	s.packer.Unpack(&s.entry, packed)
	s.held.merge(s.entry.Values)
	if s.held.size() < s.budget {
		return nil
	}
	return s.spill()
}

// sortHeld lists the groups in memory by key.
func (s *store) sortHeld() {
	s.sorted = slices.Grow(s.sorted[:0], s.held.len())
	for group := range s.held.len() {
		s.sorted = append(s.sorted, keyed{s.held.key(group), group})
	}
	slices.SortFunc(s.sorted, func(a, b keyed) int { return strings.Compare(a.key, b.key) })
}

func (s *store) write(w *bufio.Writer, entry []value.Value) error {
	_, err := w.Write(s.pack(w.AvailableBuffer(), entry))
	return err
}

// spill moves the groups in memory to a new run.
func (s *store) spill() error {
	s.sortHeld()
	defer s.held.reset()
	return s.runs.Add(func(w *bufio.Writer) error {
		for _, k := range s.sorted {
			s.entry.Values = s.held.save(s.entry.Values, k.group)
			if err := s.write(w, s.entry.Values); err != nil {
				return err
			}
		}
		return nil
	})
}

// finish ends the gathering. A store that never spilled does not touch scratch space.
func (s *store) finish(ctx context.Context) (*merger, error) {
	if len(s.runs.All) == 0 {
		return newMerger(ctx, s.newTally(), []reader{s.readHeld()})
	}
	if err := s.spill(); err != nil {
		return nil, err
	}
	s.held, s.sorted = nil, nil
	err := s.runs.Reduce(fanIn, fanIn, func(w *bufio.Writer, runs []scratch.Content) error {
		m, err := s.merge(ctx, runs)
		if err != nil {
			return err
		}
		return m.each(func(entry []value.Value) error { return s.write(w, entry) })
	})
	if err != nil {
		return nil, err
	}
	return s.merge(ctx, s.runs.All)
}

func (s *store) readHeld() reader {
	s.sortHeld()
	left := s.sorted
	return func(entry *value.Record) error {
		if len(left) == 0 {
			return io.EOF
		}
		entry.Values, left = s.held.save(entry.Values, left[0].group), left[1:]
		return nil
	}
}

func (s *store) merge(ctx context.Context, runs []scratch.Content) (*merger, error) {
	var readers []reader
	for _, run := range runs {
		rows := table.NewRowReader(run.Open())
		readers = append(readers, func(entry *value.Record) error {
			packed, err := rows.Next()
			if err == nil {
				s.packer.Unpack(entry, packed)
			}
			return err
		})
	}
	return newMerger(ctx, s.newTally(), readers)
}
