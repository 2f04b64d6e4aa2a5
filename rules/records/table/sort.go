package table

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"io"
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
		next, err := s.sorted(ctx)
		if err != nil {
			return err
		}
		records := &joined{next: func() (record string, err error) {
			if record, err = next(); err == nil {
				_, record = cutKeys(record)
			}
			return record, err
		}}
		return s.packer.run(ctx, records, header, sink)
	})
}

// sorter holds entries until they fill its budget, and then writes them as a sorted
// run. An entry is its own size, its rank, and two packed rows: the keys, and the record.
// Most entries are put in order by their ranks alone, which spares reading their keys.
type sorter struct {
	Order
	packer Packer
	schema *value.Schema // of the header
	uneven bool          // some record has other columns, or an object
	held   []byte        // the entries in memory
	starts []int         // of each in held
	runs   Runs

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

// add copies entries.
func (s *sorter) add(entries string) error {
	for entries != "" {
		var entry string
		entry, entries = cutRow(entries)
		s.starts, s.held = append(s.starts, len(s.held)), append(s.held, entry...)
		if len(s.held)+len(s.starts)*(itemSize+keySize*len(s.Descending)) >= s.Budget {
			if err := s.spill(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *sorter) entry(index uint64) string {
	entry, _ := cutRow(stream.View(s.held[s.starts[index]:]))
	return entry
}

// sortHeld returns what gives the entries in memory in order, and then io.EOF.
func (s *sorter) sortHeld() (next func() (string, error)) {
	index := uint64(1)<<bits.Len(uint(len(s.starts))) - 1 // the bits of a place that hold the index
	s.places = s.places[:0]
	for i := range uint64(len(s.starts)) {
		s.places = append(s.places, rankOf(s.entry(i))&^index|i)
	}
	slices.Sort(s.places)
	i, settled := -1, 0
	return func() (string, error) {
		if i++; i >= len(s.places) || s.Limit > 0 && i >= s.Limit {
			return "", io.EOF
		}
		if i == settled {
			for settled++; settled < len(s.places) && s.places[settled]^s.places[i] <= index; {
				settled++
			}
			s.settle(s.places[i:settled], index)
		}
		return s.entry(s.places[i] & index), nil
	}
}

// settle sorts places of one rank by their keys.
func (s *sorter) settle(places []uint64, index uint64) {
	first := s.entry(places[0] & index)
	if !slices.ContainsFunc(places[1:], func(p uint64) bool { return !sameKeys(first, s.entry(p&index)) }) {
		return
	}
	for _, p := range places {
		s.items = append(s.items, item{p, len(s.keys)})
		s.keys = s.appendKeys(s.keys, s.entry(p&index))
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
	err := s.runs.Add(func(w *bufio.Writer) error {
		_, err := w.ReadFrom(&joined{next: s.sortHeld()})
		return err
	})
	s.held, s.starts = s.held[:0], s.starts[:0]
	return err
}

// sorted returns what gives every entry in order, and then io.EOF. An entry holds until the next call.
func (s *sorter) sorted(ctx context.Context) (next func() (string, error), err error) {
	if len(s.runs.All) == 0 {
		return s.sortHeld(), nil
	}
	if err := s.spill(); err != nil {
		return nil, err
	}
	s.held, s.starts, s.places, s.items, s.keys = nil, nil, nil, nil, nil
	err = s.runs.Reduce(fanIn, fanIn, func(w *bufio.Writer, runs []scratch.Content) error {
		m, err := s.newMerger(runs)
		if err = cmp.Or(err, ctx.Err()); err == nil {
			_, err = w.ReadFrom(&joined{next: m.next})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	m, err := s.newMerger(s.runs.All)
	return m.next, err
}
