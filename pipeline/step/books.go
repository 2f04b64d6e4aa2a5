package step

import (
	"maps"

	"filemill/pipeline/plan"
	"filemill/pipeline/tree"
)

// bookMove is a move of bookmarks that a pass has planned.
type bookMove struct {
	book string
	plan.BookmarkMove
	// The move needs the op that writes output, or all those that are made from source.
	output, source *tree.File
}

// Book returns a book of bookmarks as the steps so far have left it. forgettable says that a second run
// must change nothing even without the book: if none is stored yet, the rehearsal gets an empty one.
// The result must not be changed. Any goroutine may call it.
func (c *Context) Book(name string, forgettable bool) (plan.Entries, error) {
	entries, err := c.stored(name)
	if c.Rehearsing() && (!forgettable || len(entries) > 0) {
		entries, err = c.Before.Book(name, forgettable)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.moves[name]) > 0 {
		entries = maps.Collect(maps.All(entries))
	}
	for _, move := range c.moves[name] {
		entries.Move(move.BookmarkMove)
	}
	return entries, err
}

func (s *Session) stored(name string) (plan.Entries, error) {
	return s.books.Get(KeyOf(name), func() (plan.Entries, error) { return s.Index.Book(name) })
}

// IgnoresBookmarks reports whether this is the run that was asked to start afresh.
func (r *Run) IgnoresBookmarks() bool { return r.Afresh && !r.Rehearsing() }

// MoveWithOutput plans a move that is made together with the writing of output.
// That may be nil, or a file that the run leaves as it is.
func (c *Context) MoveWithOutput(book string, move plan.BookmarkMove, output *tree.File) {
	c.addMove(bookMove{book: book, BookmarkMove: move, output: output})
}

// MoveWithRecords plans a move past some text of f. If the run takes records
// from that, the move is a change, which is made once all their outputs are written.
func (c *Context) MoveWithRecords(book string, move plan.BookmarkMove, f *tree.File, takes bool) {
	if !takes {
		c.addMove(bookMove{book: book, BookmarkMove: move})
		return
	}
	move.Path, c.takes = f.Source.Path(), true
	c.addMove(bookMove{book: book, BookmarkMove: move, source: f})
}

func (c *Context) addMove(m bookMove) {
	if len(m.Drop)+len(m.Add) == 0 && m.Path == "" {
		return
	}
	if c.moves == nil {
		c.moves = map[string][]bookMove{}
	}
	if c.moves[m.book] == nil {
		c.moved = append(c.moved, m.book)
	}
	c.moves[m.book] = append(c.moves[m.book], m)
}

// Empty reports whether the pass has planned no change so far.
func (c *Context) Empty() bool { return !c.takes && c.View.Empty() }

// plannedBooks returns the moves for the plan.
func (c *Context) plannedBooks() (books []plan.Book) {
	for _, name := range c.moved {
		stored, _ := c.stored(name) // The steps have read it.
		book, after := plan.Book{Name: name, Was: stored.Sum()}, maps.Collect(maps.All(stored))
		for _, m := range c.moves[name] {
			m.Needs = c.OpsOf(m.output, m.source)
			book.Moves = append(book.Moves, m.BookmarkMove)
			plan.Entries(after).Move(m.BookmarkMove)
		}
		if !book.Idle() || !maps.Equal(stored, after) {
			books = append(books, book)
		}
	}
	return books
}
