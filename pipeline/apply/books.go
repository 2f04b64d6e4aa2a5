package apply

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"filemill/pipeline/plan"
	"filemill/pipeline/plan/wire"
)

// A book of bookmarks is two files. The first changes only as a journal says, so
// undo can wind it back exactly. The second holds the idle moves since, and
// counts only while the first is what those were made from.
const (
	bookMagic  = "bookmarks"
	idleEnding = ".idle"
)

// bookFile is one of the two.
type bookFile struct {
	after plan.Sum // of the entries that it starts from
	move  plan.BookmarkMove
}

func (f *bookFile) code(c *wire.Coder) {
	c.Raw(f.after[:])
	f.move.Code(c)
}

// Book returns the entries of a book of bookmarks. One that is damaged has none.
func (s *State) Book(name string) (plan.Entries, error) {
	_, latest, err := s.readBook(name)
	return latest, err
}

// readBook returns a book as the journaled runs left it, and with the idle moves since.
func (s *State) readBook(name string) (journaled, latest plan.Entries, err error) {
	var first, second bookFile
	_, errFirst := s.readStored(s.path(booksDir, name), bookMagic, first.code)
	sound, errSecond := s.readStored(s.path(booksDir, name+idleEnding), bookMagic, second.code)
	journaled = plan.Entries{}
	journaled.Move(first.move)
	if latest = maps.Clone(journaled); sound && second.after == journaled.Sum() {
		latest.Move(second.move)
	}
	return journaled, latest, errors.Join(errFirst, errSecond)
}

// KeepIdle saves the books whose moves are all idle, as Apply does. It needs no
// session. What it cannot save is worked out again by the next run.
func (s *State) KeepIdle(books []plan.Book) {
	for _, b := range books {
		if !b.Idle() {
			continue
		}
		journaled, latest, err := s.readBook(b.Name)
		if err != nil || latest.Sum() != b.Was {
			continue
		}
		for _, move := range b.Moves {
			latest.Move(move)
		}
		file := bookFile{after: journaled.Sum(), move: journaled.MoveTo(latest)}
		_ = s.store(s.path(booksDir, b.Name+idleEnding), bookMagic, file.code)
	}
}

// book is a plan.Book as the journal keeps it.
type book struct {
	plan.Book
	undone []bool // by move
}

// consultBooks checks that the books are as the plan found them, and gives the journal their moves.
func (r *run) consultBooks() error {
	for _, b := range r.plan.Books {
		if b.Idle() && r.undoes == "" {
			continue
		}
		journaled, latest, err := r.state.readBook(b.Name)
		if r.undoes != "" {
			latest = journaled
		}
		if err != nil {
			return err
		} else if latest.Sum() != b.Was {
			return &StaleError{Paths: []string{r.state.path(booksDir, b.Name)}}
		}
		b.Moves = slices.Concat([]plan.BookmarkMove{journaled.MoveTo(latest)}, b.Moves)
		b.Moves[0].Reverts = none
		r.books = append(r.books, book{b, make([]bool, len(b.Moves))})
	}
	return nil
}

// movesMade reports of each of b's moves whether the run, which is wound up, has made it.
// The idle ones go along with any other.
func (j *journal) movesMade(b book) []bool {
	made := make([]bool, len(b.Moves))
	for i, move := range b.Moves {
		made[i] = move.Path != "" && !j.interrupted
		if len(move.Needs) > 0 {
			made[i] = !slices.ContainsFunc(move.Needs, func(need int) bool { return !j.ops[need].complete() })
		}
	}
	some := slices.Contains(made, true) || j.undoes != "" && b.Idle() && !j.interrupted
	for i, move := range b.Moves {
		made[i] = made[i] || some && move.Idle()
	}
	return made
}

// taken calls visit for each file whose new records the run has taken.
func (j *journal) taken(visit func(path string, undone bool)) {
	for _, b := range j.books {
		for i, made := range j.movesMade(b) {
			if made && j.wound && b.Moves[i].Path != "" {
				visit(b.Moves[i].Path, b.undone[i])
			}
		}
	}
}

// failTogether fails the pending ops that share a move with a failed one, and
// reports whether there were any. Otherwise the next run would write them again.
func (r *run) failTogether() (found bool) {
	for _, b := range r.books {
		for _, move := range b.Moves {
			at := slices.IndexFunc(move.Needs, func(need int) bool { return r.ops[need].failed() != nil })
			for i := 0; at >= 0 && r.undoes == "" && i < len(move.Needs); i++ {
				if r.ops[move.Needs[i]].pending() {
					r.fail(move.Needs[i], errors.New("it has the same new records as "+r.ops[move.Needs[at]].subject()+", which failed"))
					found = true
				}
			}
		}
	}
	return found
}

// finishTogether publishes the staged outputs that share a move with one which was
// published before the run stopped. Otherwise the next run would write that one again.
func (r *run) finishTogether() error {
	var hops []hop
	chosen := map[int]bool{}
	for _, b := range r.books {
		for _, move := range b.Moves {
			begun := r.undoes == "" && slices.ContainsFunc(move.Needs, func(need int) bool { return r.ops[need].complete() })
			for _, i := range move.Needs {
				if o := &r.ops[i]; begun && !chosen[i] && o.pending() && !o.leaves() && o.needExtra().fresh != (plan.Stamp{}) {
					chosen[i], hops = true, append(hops, r.chains([]int{i})...)
				}
			}
		}
	}
	return r.commitBack(hops)
}

// updateBooks makes the moves. It can be repeated, since entries are a set.
func (r *run) updateBooks() error {
	var files []string
	for _, b := range r.books {
		made := r.movesMade(b)
		if !slices.Contains(made, true) {
			continue
		}
		entries, _, err := r.state.readBook(b.Name)
		for i, move := range b.Moves {
			if made[i] {
				entries.Move(move)
			}
		}
		if err == nil {
			err = r.state.flush(r.journal)
		}
		file, path := bookFile{move: plan.Entries{}.MoveTo(entries)}, r.state.path(booksDir, b.Name+newEnding)
		if err == nil {
			err = r.state.writeStored(path, bookMagic, file.code)
		}
		if err != nil {
			return r.state.unwritable(err)
		}
		files = append(files, path)
	}
	if len(files) == 0 {
		return nil
	}
	err := r.sync(files)
	for i := 0; err == nil && i < len(files); i++ {
		path := strings.TrimSuffix(files[i], newEnding)
		r.touch(path)
		r.touch(r.state.path(booksDir))
		err = r.state.unwritable(errors.Join(r.state.removeAll(path+idleEnding), r.state.disk.Overwrite(files[i], path)))
	}
	return err
}

// markMovesUndone tells the journal of the run being undone which of its moves are gone.
func (r *run) markMovesUndone(first *journal) {
	for _, b := range r.books {
		at := slices.IndexFunc(first.books, func(other book) bool { return other.Name == b.Name })
		for i, made := range r.movesMade(b) {
			if reverts := b.Moves[i].Reverts; made && at >= 0 && 0 <= reverts && reverts < len(first.books[at].undone) {
				first.books[at].undone[reverts] = true
			}
		}
	}
}

// expireBooks deletes the books that no run has used for as long as a bookmark lasts.
func (s *State) expireBooks() {
	isOld := func(path string) bool {
		stamp, err := s.disk.Lstat(path)
		return isAbsent(err) || err == nil && s.options.Now().UnixNano()-stamp.Modified > int64(plan.BookmarkLife)
	}
	entries, _ := s.disk.List(s.path(booksDir))
	for _, entry := range entries {
		if path := s.path(booksDir, strings.TrimSuffix(entry.Name, idleEnding)); isOld(path) && isOld(path+idleEnding) {
			_ = s.disk.Remove(s.path(booksDir, entry.Name))
		}
	}
}
