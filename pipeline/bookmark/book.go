// Package bookmark knows how far each source has been taken: by an output that
// is appended to, or by a job that asks for new records.
//
// A book has a mark for each file. To follow files is to find the mark that each
// continues, whatever rotation has done to it. The plan carries the book's moves,
// and apply makes them together with the rows.
package bookmark

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"filemill/pipeline/plan"
	"filemill/pipeline/plan/wire"
	"filemill/pipeline/step"
	"filemill/rules/records/codec"
	"filemill/rules/records/ledger"
)

// mark is the bookmark of one file.
type mark struct {
	file  uint64 // its facts.Content.Identity
	path  string // where the run left it
	seen  int64  // the last day, since 1970, on which a run saw it
	stamp uint64 // stands for its size and times, if it was taken to its end
	// at is how far it was taken. It is zero for a file that does not grow at its end.
	// If it lies after a record that had no line break, line is the place before that.
	at, line codec.Place
	head     uint64 // see codec.Growing
	copyOf   uint64 // the file of which it was a copy, if it was
	// gone says that the job took the file away, so no other is ever taken for it.
	// lost says that another file has its path now.
	gone, lost bool

	// Of an output's book:
	recipe      uint64 // of the steps that made its rows; 0 if the rows must be compared
	rewritten   bool   // it is a table that may be written anew, so what follows at may be old rows
	first, name string // what the file column said of its first rows, and of its latest

	// Of a job's book:
	prints uint64 // the owner of the fingerprints of a table's records
}

func (m *mark) code(c *wire.Coder) {
	c.Path(&m.path)
	c.Path(&m.first)
	c.Path(&m.name)
	c.Flags(&m.gone, &m.lost, &m.rewritten)
	wire.Int(c, &m.seen)
	for _, n := range []*uint64{&m.file, &m.stamp, &m.head, &m.copyOf, &m.recipe, &m.prints} {
		wire.Int(c, n)
	}
	for _, place := range []*codec.Place{&m.at, &m.line} {
		wire.Int(c, &place.Offset)
		wire.Int(c, &place.Lines)
		wire.Int(c, &place.Sum)
		c.Require(place.Offset >= 0 && place.Lines >= 0)
	}
}

// ending stands for an output's bytes. While it is the same, so are the tallies.
type ending struct {
	size int64
	sum  uint64 // of the last few
}

func (e *ending) code(c *wire.Coder) {
	wire.Int(c, &e.size)
	wire.Int(c, &e.sum)
}

// The first byte of an entry says what it holds.
const (
	markEntry   = 'm'
	tallyEntry  = 't'
	endingEntry = 'e'
	printsEntry = 'p'
)

func entryOf(kind byte, code func(*wire.Coder)) string {
	var c wire.Coder
	code(&c)
	return string(kind) + string(c.Bytes())
}

func (m *mark) entry() string { return entryOf(markEntry, m.code) }

// book is the entries of a plan.Book, decoded.
type book struct {
	name    string
	entries plan.Entries
	today   int64
	marks   []*mark
	tallies map[ledger.Family]*tally
	ending  ending
	prints  map[uint64][]*prints // by their owner
}

// open returns the book that key names, as the pass has left it so far.
func open(c *step.Context, key string, forgettable bool) (*book, error) {
	b := &book{name: fmt.Sprintf("%x", xxh3.HashString128(key).Bytes()), today: c.Clock().UnixNano() / int64(day),
		tallies: map[ledger.Family]*tally{}, prints: map[uint64][]*prints{}}
	var err error
	b.entries, err = c.Book(b.name, forgettable)
	for _, entry := range slices.Sorted(maps.Keys(b.entries)) {
		b.decode(entry)
	}
	return b, err
}

const day = 24 * time.Hour

// decode passes over an entry that it cannot read.
func (b *book) decode(entry string) {
	if entry == "" {
		return
	}
	switch c := wire.Reader([]byte(entry[1:])); entry[0] {
	case markEntry:
		m := new(mark)
		if m.code(c); c.Err() == nil {
			b.marks = append(b.marks, m)
		}
	case tallyEntry:
		t := new(tally)
		if t.code(c); c.Err() == nil {
			b.tallies[t.family] = t
		}
	case endingEntry:
		b.ending.code(c)
	case printsEntry:
		p := new(prints)
		if p.code(c); c.Err() == nil {
			b.prints[p.owner] = append(b.prints[p.owner], p)
		}
	}
}

// hasLapsed reports whether what was last seen on the given day has been unseen for too long.
func (b *book) hasLapsed(seen int64) bool { return b.today-seen > int64(plan.BookmarkLife/day) }
