//go:build unix

package apply

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"filemill/pipeline/plan"
)

const bookName = "b00c"

// book returns moves from "before N" to "after N", each of which needs some ops.
func (w *world) book(moves ...[]int) plan.Book {
	b := w.moving()
	for i, needs := range moves {
		b.Moves = append(b.Moves, plan.BookmarkMove{Drop: []string{fmt.Sprint("before ", i)}, Add: []string{fmt.Sprint("after ", i)}, Needs: needs, Path: "/log"})
	}
	return b
}

func (w *world) moving(moves ...plan.BookmarkMove) plan.Book {
	entries, err := w.Book(bookName)
	w.check(err)
	return plan.Book{Name: bookName, Was: entries.Sum(), Moves: moves}
}

// step returns the plan that moves the one bookmark, as a change if it has a path.
func (w *world) step(from, to, path string) *plan.Plan {
	return &plan.Plan{Job: "job", Books: []plan.Book{w.moving(plan.BookmarkMove{Drop: strings.Fields(from), Add: []string{to}, Path: path})}}
}

func (w *world) wantBook(want ...string) {
	w.Helper()
	entries, err := w.Book(bookName)
	w.check(err)
	w.want(slices.Equal(slices.Sorted(maps.Keys(entries)), want), "the book has %v, want %v", entries, want)
}

func TestUndoWindsBookmarksBackPastIdleMoves(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.apply(w.step("", "1", "/log"))
	w.want(w.apply(w.step("1", "2", "")) == "", "an idle move is a run")
	w.apply(w.step("2", "3", "/log"))
	w.apply(w.step("3", "4", ""))
	w.wantBook("4")
	w.undo("")
	w.wantBook("1")
	w.undo("")
	w.wantBook()
}

func TestABookmarkThatHasMovedOnIsAConflict(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	first := w.apply(w.step("", "1", "/log"))
	second := w.apply(w.step("1", "2", "/log"))
	notes := w.undo(first)
	w.want(len(notes) == 1 && notes[0].Code == codeConflict, "got %v", notes)
	w.wantBook("2")
	w.undo(second)
	w.undo(first)
	w.wantBook()
}

func TestAPlanIsStaleOnceItsBookmarksHaveMoved(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	saved := w.step("", "1", "/log")
	w.apply(w.step("", "2", "/log"))
	_, err := w.try(saved)
	_, stale := errors.AsType[*StaleError](err)
	w.want(stale, "got %v", err)
	w.wantBook("2")
}

func TestOutputsOfTheSameNewRecordsFailTogether(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	p := w.plan(create("a/rows", "1"), create("a/totals", "2"), create("a/other", "3"))
	p.Ops[1].Content.Sum[0]++
	p.Books = []plan.Book{w.book([]int{0, 1}, []int{2})}
	w.wantDone(p, false, false, true)
	w.wantBook("after 1")
}

func TestRunsThatFailAlikeShareOneReport(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.now = time.Unix(0, 0) // The disk's clock starts there.
	failure := func(message string) Outcome {
		return Outcome{Job: "job", Exit: 1, Notes: []plan.Note{{Level: plan.Failed, Code: "bad_content", Message: message}}}
	}
	for range 5 {
		w.check(w.Record(failure("the same")))
	}
	changed := failure("the same")
	changed.Run = w.run(create("a/out", "1"))
	w.check(errors.Join(w.Record(changed), w.Record(Outcome{Job: "job"})))
	runs, err := w.History()
	w.check(err)
	w.want(len(runs) == 2 && runs[0].Status == HadErrors && runs[0].Exit == 1 && runs[1].Status == Failed && runs[1].Times == 5, "got %+v", runs)
	run, made, err := w.Details(changed.Run)
	w.want(err == nil && slices.Equal(run.Notes, changed.Notes) && len(made.Ops) == 1, "got %+v, %v", run, err)

	for i := range mostReports + 20 {
		w.check(w.Record(failure(fmt.Sprint(i))))
	}
	kept, _ := w.disk.List(w.path(reportsDir))
	w.want(len(kept) == mostReports, "%d reports are kept", len(kept))
}

func TestAReportIsBounded(t *testing.T) {
	notes := append(slices.Repeat([]plan.Note{{Message: strings.Repeat("long ", 10_000)}}, 5000), plan.Note{Level: plan.Failed, Message: "the error"})
	kept, size := abridged(notes), 0
	for _, n := range kept {
		size += len(n.Message)
	}
	if size > mostNoteBytes+100 || kept[0].Message != "the error" || !strings.Contains(kept[len(kept)-1].Message, "more") {
		t.Errorf("%d notes of %d bytes, from %q to %q", len(kept), size, kept[0].Message, kept[len(kept)-1].Message)
	}
}
