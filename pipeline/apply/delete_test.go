//go:build unix

package apply

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
)

const day = 24 * time.Hour

// wantHeld asserts the texts of the files that are held on either disk, and that history counts them.
func (w *world) wantHeld(want ...string) {
	w.Helper()
	all, got, counted := tree{}, []string{}, int64(0)
	w.scan(all, "", "/")
	for name, text := range all.files() {
		if strings.Contains(name, "/held/") || strings.Contains(name, ".filemill-") {
			got = append(got, text)
		}
	}
	slices.Sort(got)
	w.want(slices.Equal(got, want), "held %q, want %q", got, want)
	runs, err := w.History()
	w.check(err)
	for _, run := range runs {
		counted += run.Held
	}
	w.want(counted == int64(len(strings.Join(want, ""))), "history counts %d bytes of %q", counted, want)
}

func (w *world) wantNoHolding() {
	w.Helper()
	entries, err := w.disk.List(w.abs("b"))
	w.check(err)
	for _, entry := range entries {
		w.want(!strings.HasPrefix(entry.Name, naming.HeldPrefix), "%s stays", entry.Name)
	}
}

func (w *world) wantCannotComeBack(why string) {
	w.Helper()
	notes := w.undo("")
	w.want(len(notes) > 0 && IsForGood(notes[0]) && strings.Contains(notes[0].Message, why), "undo says %+v", notes)
	_, err := w.PlanUndo("")
	w.want(errors.Is(err, ErrNothingToUndo), "undo does not walk on: %v", err)
}

func TestDeletedFilesAreHeldOnTheirOwnDiskUntilTheirTime(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/x", "1", "b/sub/y", "22", "b/z", "333")
	p := w.plan(deletion("a/x", 2*day), deletion("b/sub/y", 2*day), deletion("b/z", 200*day))
	p.Prune = []string{w.abs("b/sub")}
	id := w.apply(p)
	w.want(w.text(filepath.Join(w.abs("b"), naming.HeldPrefix+id, "1_y")) == "22", "it has left its disk")
	_, err := w.disk.Lstat(w.abs("b/sub"))
	w.want(isAbsent(err), "its folder is not pruned")
	for _, then := range []struct {
		wait time.Duration
		held []string
	}{{day, []string{"1", "22", "333"}}, {day, []string{"333"}}, {150 * day, []string{"333"}}, {50 * day, nil}} {
		w.now = w.now.Add(then.wait)
		w.expireDaily() // The journal must outlast its usual time.
		w.want(w.session().Expire() == nil && !w.IsDue(), "expiry has failed")
		w.wantHeld(then.held...)
	}
	w.wantNoHolding()
	w.wantCannotComeBack("held only until")
}

func TestUndoComesBeforeExpiry(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/x", "1", "b/y", "2")
	w.run(deletion("a/x", day))
	w.run(deletion("b/y", day))
	w.now = w.now.Add(30 * day)
	w.undoAll()
	w.want(w.session().Expire() == nil && !w.IsDue(), "a reminder stays")
	w.wantFiles("a/x", "1", "b/y", "2")
	w.wantNoHolding()
}

func TestPurgeReachesOtherDisks(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("b/y", "22")
	w.run(deletion("b/y", day))
	purge, err := w.PlanPurge(w.now.Add(time.Hour))
	w.check(err)
	w.want(len(purge.Files) == 1 && purge.Files[0].Path == w.abs("b/y") && purge.Bytes == 2, "%+v", purge)
	w.check(w.session().Purge(purge))
	w.wantHeld()
	w.wantNoHolding()
	w.wantCannotComeBack("purged")
}

func TestExpiryWaitsForADiskThatIsAway(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("b/y", "22")
	w.run(deletion("b/y", day))
	w.check(w.disk.Overwrite(w.abs("b"), "/b/away"))
	w.now = w.now.Add(20 * day)
	w.session().Expire()
	p, err := w.PlanUndo("")
	w.want(err == nil && p.Notes[0].Code == codeConflict, "undo gives up: %v %+v", err, p)
	w.check(w.disk.Overwrite("/b/away", w.abs("b")))
	w.session().Expire()
	w.wantHeld()
}

func TestDeletingForGood(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/x", "1", "a/y", "2", "a/z", "3")
	w.onRenameTo("b/y", func() error { return syscall.ENOSPC })
	copyOf := func(name string) plan.Op {
		return plan.Op{Kind: plan.Copy, From: plan.PathOf("a/" + name), To: plan.PathOf("b/" + name)}
	}
	_, err := w.try(w.plan(copyOf("x"), copyOf("y"), deletion("a/x", 0, 0), deletion("a/y", 0, 1), move("a/z", "a/moved")))
	w.check(err)
	w.wantFiles("b/x", "1", "a/y", "2", "a/moved", "3")
	w.wantHeld()
	p, err := w.PlanUndo("")
	w.check(err)
	w.want(len(p.Notes) == 2 && p.Notes[0].Code == codeLastCopy && IsForGood(p.Notes[1]) && p.Notes[1].Path == w.abs("a/x"), "undo says %+v", p.Notes)
	w.undoAll()
	w.wantFiles("b/x", "1", "a/y", "2", "a/z", "3")
}
