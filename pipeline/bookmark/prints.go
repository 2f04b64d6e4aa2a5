package bookmark

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"

	"filemill/pipeline/plan/wire"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/records/table/fingerprint"
	"filemill/rules/value"
)

// A table may be sorted, edited or exported anew, so how far it was read says
// little. A job that asks for new records keeps a fingerprint of each that it has taken.

// prints is a run of fingerprints. They are kept in runs so that a journal need hold only those that change.
type prints struct {
	owner uint64
	nth   int
	sums  string // eight bytes each
}

const (
	printsInRun = 1024
	// leastKept is how many fingerprints may gather before those of records that are gone are dropped.
	leastKept = 100_000
)

func (p *prints) code(c *wire.Coder) {
	wire.Int(c, &p.owner)
	wire.Int(c, &p.nth)
	c.Text(&p.sums)
	c.Require(len(p.sums)%8 == 0)
}

// printsOf returns an owner's fingerprints, in the order in which they were taken.
func (b *book) printsOf(owner uint64) (sums []uint64) {
	for _, run := range slices.SortedFunc(slices.Values(b.prints[owner]), func(x, y *prints) int { return cmp.Compare(x.nth, y.nth) }) {
		for rest := []byte(run.sums); len(rest) > 0; rest = rest[8:] {
			sums = append(sums, binary.LittleEndian.Uint64(rest))
		}
	}
	return sums
}

func printEntries(owner uint64, sums []uint64) (entries []string) {
	for run := range slices.Chunk(sums, printsInRun) {
		packed, _ := binary.Append(nil, binary.LittleEndian, run) // Numbers always fit.
		entries = append(entries, entryOf(printsEntry, (&prints{owner, len(entries), string(packed)}).code))
	}
	return entries
}

// sifting is a table's records, held against those that were taken.
type sifting struct {
	isNew fingerprint.Set // by their order
	all   bool            // every one is
	taken []uint64        // afterwards
}

// sift counts repeats: a record that the table has once more than before is new.
func sift(ctx context.Context, records stream.Source, taken []uint64) (*sifting, error) {
	s, sorted := &sifting{taken: slices.Clip(taken)}, slices.Sorted(slices.Values(taken))
	matched := make([]int32, len(sorted)) // at the first of each run of equals
	var present []uint64
	var seeds value.Memo[[]uint64]
	err := stream.Each(ctx, records, func(r *value.Record) error {
		sum := printOf(r, seeds.Get(r.Schema, seedsOf))
		first, found := slices.BinarySearch(sorted, sum)
		if found && first+int(matched[first]) < len(sorted) && sorted[first+int(matched[first])] == sum {
			matched[first]++
		} else {
			s.isNew.Add(int64(len(present)))
			s.taken = append(s.taken, sum)
		}
		present = append(present, sum)
		return nil
	})
	s.all = s.isNew.Len() == int64(len(present))
	if len(s.taken) > max(leastKept, 2*len(present)) {
		s.taken = present
	}
	return s, err
}

func seedsOf(s *value.Schema) (seeds []uint64) {
	for _, name := range s.Names {
		var sum fingerprint.Sum
		sum.AddText(table.Fold(name), 0)
		seeds = append(seeds, sum.Lo)
	}
	return seeds
}

// printOf is the same however the table is quoted, and in whatever order its columns are.
func printOf(r *value.Record, seeds []uint64) uint64 {
	var sum fingerprint.Sum
	if len(r.Values) == 0 {
		sum.AddText(r.Text, 0)
	}
	for i, v := range r.Values {
		if !v.IsBlank() {
			sum.AddText(v.String(), seeds[i])
		}
	}
	return sum.Lo
}

// sieve returns the new ones of the records that were sifted.
func (s *sifting) sieve(records stream.Source) stream.Source {
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		nth := int64(-1)
		return stream.Keeping(records, true, func(*value.Record) bool { nth++; return s.isNew.Has(nth) }).Run(ctx, sink)
	})
}
