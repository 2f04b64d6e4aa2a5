package group

import (
	"bufio"
	"cmp"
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
	space    scratch.Space
	budget   int
	packer   table.Packer
	tag      string
	held     *tally
	runs     []scratch.Content // the earliest first

	entry  value.Record
	sorted []keyed
	out    *bufio.Writer
}

type keyed struct {
	key   string
	group int
}

func newStore(newTally func() *tally, space scratch.Space, budget int) *store {
	s := &store{newTally: newTally, space: space, budget: budget, held: newTally()}
	sample := newTally()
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
	if s.held.merge(s.entry.Values); s.held.size() < s.budget {
		return nil
	}
	return s.spill(s.takeHeld)
}

// entries visits entries in the order of their keys.
type entries func(visit func(entry []value.Value) error) error

// sortHeld lists the groups in memory by key.
func (s *store) sortHeld() {
	s.sorted = slices.Grow(s.sorted[:0], s.held.len())
	for group := range s.held.len() {
		s.sorted = append(s.sorted, keyed{s.held.key(group), group})
	}
	slices.SortFunc(s.sorted, func(a, b keyed) int { return strings.Compare(a.key, b.key) })
}

func (s *store) takeHeld(visit func([]value.Value) error) error {
	s.sortHeld()
	defer s.held.reset()
	for _, k := range s.sorted {
		s.entry.Values = s.held.save(s.entry.Values, k.group)
		if err := visit(s.entry.Values); err != nil {
			return err
		}
	}
	return nil
}

func (s *store) spill(each entries) error {
	if s.out == nil {
		s.out = bufio.NewWriterSize(nil, writeBlock)
	}
	run, err := scratch.Fill(s.space, func(w io.Writer) error {
		s.out.Reset(w)
		return cmp.Or(each(func(entry []value.Value) error {
			_, err := s.out.Write(s.pack(s.out.AvailableBuffer(), entry))
			return err
		}), s.out.Flush())
	})
	s.runs = append(s.runs, run)
	return err
}

// finish ends the gathering. A store that never spilled does not touch scratch space.
func (s *store) finish(ctx context.Context) (*merger, error) {
	if len(s.runs) == 0 {
		return newMerger(ctx, s.newTally(), []reader{s.readHeld()})
	}
	if err := s.spill(s.takeHeld); err != nil {
		return nil, err
	}
	s.held, s.sorted = nil, nil
	for len(s.runs) > fanIn {
		runs := s.runs
		s.runs = nil
		for some := range slices.Chunk(runs, fanIn) {
			m, err := s.merge(ctx, some)
			if err == nil {
				err = s.spill(m.each)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return s.merge(ctx, s.runs)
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
