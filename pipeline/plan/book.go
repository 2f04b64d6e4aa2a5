package plan

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"filemill/pipeline/plan/wire"
)

// BookmarkLife is how long a bookmark lasts once its source is no longer seen.
const BookmarkLife = 90 * 24 * time.Hour

// Book is what a plan does to the bookmarks of one output or one job. Here and
// in apply, a book is a set of entries. Only pipeline/bookmark reads them.
type Book struct {
	Name  string // lower-case hex
	Was   Sum    // of the entries that the plan was made from
	Moves []BookmarkMove
}

// BookmarkMove replaces some entries of a book.
type BookmarkMove struct {
	Drop, Add []string
	// Needs lists the ops, by index, that write what the move passes over.
	Needs []int
	// Path is the file whose new records the run takes. Only then is the move a change of its own.
	Path string
	// Reverts, in an undo, is the index of the move that this one takes back.
	Reverts int
}

// Idle reports whether the move passes no record that the run writes or prints.
// To lose such a move costs only time, so by itself it needs no journal.
func (m BookmarkMove) Idle() bool { return m.Path == "" && len(m.Needs) == 0 }

// Idle reports whether all of the book's moves are.
func (b Book) Idle() bool {
	return !slices.ContainsFunc(b.Moves, func(m BookmarkMove) bool { return !m.Idle() })
}

// Taken returns the files whose new records the plan takes.
func (p *Plan) Taken() (paths []string) {
	for _, book := range p.Books {
		for _, move := range book.Moves {
			if move.Path != "" {
				paths = append(paths, move.Path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Entries is the set of a book's entries.
type Entries map[string]bool

// Move carries out m.
func (e Entries) Move(m BookmarkMove) {
	for _, entry := range m.Drop {
		delete(e, entry)
	}
	for _, entry := range m.Add {
		e[entry] = true
	}
}

// MoveTo returns the move that turns e into other.
func (e Entries) MoveTo(other Entries) BookmarkMove {
	return BookmarkMove{Drop: e.without(other), Add: other.without(e)}
}

func (e Entries) without(other Entries) (rest []string) {
	for entry := range e {
		if !other[entry] {
			rest = append(rest, entry)
		}
	}
	slices.Sort(rest)
	return rest
}

// Sum returns a checksum of the set, which is zero for an empty one.
func (e Entries) Sum() Sum {
	var total xxh3.Uint128
	for entry := range e {
		sum := xxh3.HashString128(entry)
		total.Hi, total.Lo = total.Hi+sum.Hi, total.Lo+sum.Lo
	}
	return total.Bytes()
}

// IsBookName reports whether name can be a Book's.
func IsBookName(name string) bool {
	return name != "" && len(name) <= 64 && strings.Trim(name, "0123456789abcdef") == ""
}

// Check returns an error if the book does not fit a plan of so many ops.
func (b Book) Check(ops int) error {
	for _, move := range b.Moves {
		if slices.ContainsFunc(move.Needs, func(n int) bool { return n < 0 || n >= ops }) {
			return errors.New("a bookmark of the plan needs a change that is not in it")
		}
	}
	if !IsBookName(b.Name) {
		return errors.New("the plan's bookmarks have a name that filemill never gives")
	}
	return nil
}

// Code writes or reads the book.
func (b *Book) Code(c *wire.Coder) {
	c.Text(&b.Name)
	c.Raw(b.Was[:])
	wire.List(c, &b.Moves, func(m *BookmarkMove) { m.Code(c) })
}

// Code writes or reads the move.
func (m *BookmarkMove) Code(c *wire.Coder) {
	wire.List(c, &m.Drop, c.Text)
	wire.List(c, &m.Add, c.Text)
	wire.List(c, &m.Needs, func(n *int) { wire.Int(c, n) })
	c.Text(&m.Path)
	wire.Int(c, &m.Reverts)
}
