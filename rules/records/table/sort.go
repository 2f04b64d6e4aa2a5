package table

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"time"

	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// Order is how Sort arranges records. The keys are the last columns of every
// record, one for each of Descending, and are taken off on the way out.
type Order struct {
	Descending []bool
	Zone       *time.Location
	DateOrder  value.Order // of the dates whose order the other keys do not show
	Dated      int         // how many keys, from the first, have dates such as 03/04/2024 read as times
	Limit      int         // if above 0, only that many records are needed
	Budget     int         // bytes to hold before spilling to scratch space; 0 for the default
}

const (
	defaultBudget = 3 << 20
	fanIn         = 1024      // runs merged at once
	writeBlock    = 512 << 10 // bytes of a run that are written at a time
	keySize       = 48        // of a key in memory
	itemSize      = 32        // of what else is held for an entry
)

// Sort returns the records of src in order. Records with equal keys keep their
// order, and those that lack a key come last in both directions.
func Sort(src stream.Source, space scratch.Space, order Order) stream.Source {
	order.Budget = cmp.Or(order.Budget, defaultBudget)
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		var s *sorter
		var header stream.Header
		dates := &keyDates{Order: order}
		gather := func() error {
			s = &sorter{Order: order, runs: Runs{Space: space, Block: writeBlock}}
			return src.Run(ctx, stream.Sink{
				Start:  func(h stream.Header) error { header, s.schema = h, h.Schema; return nil },
				Worker: func() stream.Worker { return &dateWorker{Worker: &sortWorker{sorter: s}, all: dates} },
			})
		}
		err := gather()
		if err == nil && dates.found { // Only now is it known which way round they are written.
			dates.settle = true
			err = gather()
		}
		if err != nil {
			return err
		}
		if header.Schema != nil {
			header.Schema = s.withoutKeys(header.Schema)
			header.Flat = !s.uneven // Every record has been seen, so a table can be written without a draft.
		}
		return stream.Serial(ctx, sink, header, func(emit stream.Emit) error {
			var r value.Record
			return stream.Ahead(func(put stream.Put[string]) error {
				var row string
				return s.each(ctx, func(entry string) error {
					_, row = cutKeys(entry)
					return put(&row, len(entry))
				})
			}, func(row *string) error {
				s.packer.Unpack(&r, *row)
				return emit(&r)
			})
		})
	})
}

// sorter holds entries until they fill its budget, and then writes them as a sorted
// run. An entry is its own size, its rank, and two packed rows: the keys, and the record.
// Most entries are put in order by their ranks alone, which spares reading their keys.
type sorter struct {
	Order
	packer  Packer
	schema  *value.Schema // of the header
	uneven  bool          // some record has other columns, or an object
	entries []string
	size    int
	runs    Runs

	places []uint64 // for each entry, the start of its rank and then its index
	items  []item
	keys   []value.Key
}

// item is an entry whose rank does not settle its place.
type item struct {
	place uint64
	keys  int // index of its first key
}

const rankSize = 8

// rank returns the rank of an entry with those keys.
func (s *sorter) rank(keys []value.Value) uint64 {
	if len(keys) == 0 {
		return 0
	}
	switch first := value.KeyOf(keys[0], s.Zone); {
	case first.IsBlank():
		return math.MaxUint64
	case s.Descending[0]:
		return min(^first.Rank(), math.MaxUint64-1)
	default:
		return first.Rank()
	}
}

func rankOf(entry string) uint64 {
	return binary.LittleEndian.Uint64([]byte(entry[frameSize : frameSize+rankSize]))
}

// cutKeys returns the two packed rows of an entry.
func cutKeys(entry string) (keys, record string) { return cutRow(entry[frameSize+rankSize:]) }

func sameKeys(a, b string) bool {
	a, _ = cutKeys(a)
	b, _ = cutKeys(b)
	return a == b
}

func (s *sorter) withoutKeys(schema *value.Schema) *value.Schema {
	return &value.Schema{Names: schema.Names[:len(schema.Names)-len(s.Descending)]}
}

func (s *sorter) appendKeys(keys []value.Key, entry string) []value.Key {
	rest := entry[frameSize+rankSize+frameSize:]
	for range s.Descending {
		var v value.Value
		rest = cutValue(&v, rest)
		keys = append(keys, value.KeyOf(v, s.Zone))
	}
	return keys
}

func (s *sorter) compare(a, b []value.Key) int {
	for i, descending := range s.Descending {
		c := a[i].Compare(b[i])
		if descending && !a[i].IsBlank() && !b[i].IsBlank() {
			c = -c
		}
		if c != 0 {
			return c
		}
	}
	return 0
}

func (s *sorter) add(entries string) error {
	for entries != "" {
		var entry string
		entry, entries = cutRow(entries)
		s.entries = append(s.entries, entry)
		if s.size += len(entry) + itemSize + keySize*len(s.Descending); s.size >= s.Budget {
			if err := s.spill(); err != nil {
				return err
			}
		}
	}
	return nil
}

// eachHeld visits the entries in memory in order, and lets go of them.
func (s *sorter) eachHeld(visit func(entry string) error) error {
	index := uint64(1)<<bits.Len(uint(len(s.entries))) - 1 // the bits of a place that hold the index
	s.places = s.places[:0]
	for i, entry := range s.entries {
		s.places = append(s.places, rankOf(entry)&^index|uint64(i))
	}
	slices.Sort(s.places)
	settled := 0
	for i := range s.places {
		if s.Limit > 0 && i == s.Limit {
			break
		}
		if i == settled {
			for settled++; settled < len(s.places) && s.places[settled]^s.places[i] <= index; {
				settled++
			}
			s.settle(s.places[i:settled], index)
		}
		if err := visit(s.entries[s.places[i]&index]); err != nil {
			return err
		}
	}
	clear(s.entries)
	s.entries, s.size = s.entries[:0], 0
	return nil
}

// settle sorts places of one rank by their keys.
func (s *sorter) settle(places []uint64, index uint64) {
	first := s.entries[places[0]&index]
	if !slices.ContainsFunc(places[1:], func(p uint64) bool { return !sameKeys(first, s.entries[p&index]) }) {
		return
	}
	for _, p := range places {
		s.items = append(s.items, item{p, len(s.keys)})
		s.keys = s.appendKeys(s.keys, s.entries[p&index])
	}
	slices.SortFunc(s.items, func(a, b item) int {
		if c := s.compare(s.keys[a.keys:], s.keys[b.keys:]); c != 0 {
			return c
		}
		return a.keys - b.keys
	})
	for i, it := range s.items {
		places[i] = it.place
	}
	clear(s.keys)
	s.items, s.keys = s.items[:0], s.keys[:0]
}

// spill moves the entries in memory to a new run.
func (s *sorter) spill() error {
	return s.runs.Add(func(w *bufio.Writer) error { return s.eachHeld(writeTo(w)) })
}

func writeTo(w *bufio.Writer) func(entry string) error {
	return func(entry string) error {
		_, err := w.WriteString(entry)
		return err
	}
}

// each visits every entry in order.
func (s *sorter) each(ctx context.Context, visit func(entry string) error) error {
	if len(s.runs.All) == 0 {
		return s.eachHeld(visit)
	}
	if err := s.spill(); err != nil {
		return err
	}
	s.entries, s.places, s.items, s.keys = nil, nil, nil, nil
	err := s.runs.Reduce(fanIn, fanIn, func(w *bufio.Writer, runs []scratch.Content) error { return s.merge(ctx, runs, writeTo(w)) })
	if err != nil {
		return err
	}
	return s.merge(ctx, s.runs.All, visit)
}
