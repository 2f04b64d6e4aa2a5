//go:build unix

package apply

import (
	"context"
	"slices"
	"syscall"
	"testing"

	"filemill/pipeline/plan"
)

func twoNewFiles(w *world) *plan.Plan {
	return w.plan(create("a/new/1", "1"), create("a/new/2", "2"))
}

func TestANewFolderIsPublishedByOneRename(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	start := w.tree()
	var renamed []string
	w.disk = &faulty{disk: w.disk, rename: func(_, to string) error { renamed = append(renamed, to); return nil }}
	w.wantDone(twoNewFiles(w), true, true)
	w.want(slices.Equal(renamed, []string{w.abs("a/new")}), "renamed to %q", renamed)
	w.wantFiles("a/new/1", "1", "a/new/2", "2")
	w.undoAll()
	w.wantTree(start)
}

func TestANewFolderThatAppearsMeanwhileKeepsItsFiles(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.onRenameTo("a/new", func() error { w.write("a/new/2", "theirs"); return nil })
	w.wantDone(twoNewFiles(w), true, false)
	w.wantFiles("a/new/1", "1", "a/new/2", "theirs")
}

func TestAFileDeletedFromANewFolderDoesNotHoldUpSettling(t *testing.T) {
	w, mem := memWorld(t, flavor{})
	p := twoNewFiles(w)
	w.onRenameTo("a/new", func() error {
		last := mem.calls + 2 // A rename looks up two names.
		mem.before = func(call int) error {
			if call > last {
				return syscall.EIO
			}
			return nil
		}
		return nil
	})
	_, err := w.try(p)
	mem.before = nil
	w.want(err != nil, "the run was not stopped")
	w.check(w.disk.Remove(w.abs("a/new/2")))
	runs, err := w.session().Settle(context.Background())
	w.want(err == nil && len(runs) == 1 && runs[0].Changes == 1, "settled %+v: %v", runs, err)
	w.wantFiles("a/new/1", "1")
}
