//go:build unix

package apply

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

func (w *world) wantStale(p *plan.Plan, names ...string) {
	w.Helper()
	start := w.tree()
	_, err := w.try(p)
	stale, ok := errors.AsType[*StaleError](err)
	for i, name := range names {
		names[i] = w.abs(name)
	}
	w.want(ok && slices.Equal(stale.Paths, names), "want %q stale, got %v", names, err)
	w.wantTree(start)
	runs, _ := w.History()
	w.want(len(runs) == 0, "a refused plan left %v", runs)
}

// wantDone applies a plan of which some ops fail, each with a note.
func (w *world) wantDone(p *plan.Plan, done ...bool) {
	w.Helper()
	result, err := w.try(p)
	w.check(err)
	failures := len(slices.DeleteFunc(slices.Clone(done), func(ok bool) bool { return ok }))
	w.want(slices.Equal(result.Done, done) && len(result.Notes) == failures, "want %v done, got %+v", done, result)
}

func TestACycleThatFailsIsTakenBack(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/1", "1", "a/2", "2", "a/3", "3")
	start, once := w.tree(), refuse()
	w.onRenameTo("a/2", func() (err error) { err, once = once, nil; return err })
	w.wantDone(w.plan(move("a/1", "a/2"), move("a/2", "a/3"), move("a/3", "a/1")), false, false, false)
	w.wantTree(start)
	runs, _ := w.History()
	w.want(len(runs) == 0, "a run without a change left %v", runs)
}

func TestAParkedFileWhoseNamesAreBothTakenGetsAThird(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/1", "1", "a/2", "2")
	w.onRenameTo("a/2", func() error { w.write("a/2", "theirs"); return nil })
	result, err := w.try(w.plan(move("a/1", "a/2"), move("a/2", "a/1")))
	w.check(err)
	_, path, _ := strings.Cut(result.Notes[0].Message, "it is now /home/")
	w.wantFiles("a/1", "2", "a/2", "theirs", path, "1")
	w.check(w.disk.Remove(w.abs("a/2")))
	w.disk = w.disk.(*faulty).disk
	w.undoAll()
	w.wantFiles("a/1", "1", "a/2", "2")
}

func TestWhatDependsOnAFailureDoesNotRun(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/in", "in", "a/free", "free")
	w.onRenameTo("a/dir/out", refuse)
	w.wantDone(w.plan(plan.Op{Kind: plan.Trash, From: plan.PathOf("a/in"), Needs: []int{1}}, create("a/dir/out", "out"), trash("a/free")), false, false, true)
	w.wantFiles("a/in", "in")
	_, made := w.tree()["a/dir"]
	w.want(!made, "a folder was made for nothing")
}

func TestAFileThatMadeWayForAFailureComesBack(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("b/old", "old", "b/new", "new")
	once := refuse()
	w.disk = &faulty{disk: w.disk, rename: func(from, _ string) (err error) {
		if from == w.abs("b/new") {
			err, once = once, nil
		}
		return err
	}}
	w.wantDone(w.plan(plan.Op{Kind: plan.Trash, From: plan.PathOf("b/old"), Hold: true}, move("b/new", "b/old")), false, false)
	w.wantFiles("b/old", "old", "b/new", "new")
}

func TestOutputsComeFirstThenMovesThenTrash(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/trashed", "1", "a/from", "2")
	var order []string
	w.disk = &faulty{disk: w.disk, rename: func(_, to string) error { order = append(order, filepath.Base(to)); return nil }}
	w.run(trash("a/trashed"), move("a/from", "a/moved"), create("a/written", "3"))
	w.want(slices.Equal(order, []string{"written", "moved", "trashed"}), "order %v", order)
}

func TestAnOutputMayTakeTheNameOfTheSourceThatNeedsIt(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/x", "source")
	w.run(create("a/x", "output"), plan.Op{Kind: plan.Move, From: plan.PathOf("a/x"), To: plan.PathOf("a/done/x"), Needs: []int{0}})
	w.wantFiles("a/x", "output", "a/done/x", "source")
	w.wantDone(w.plan(plan.Op{Kind: plan.Trash, From: plan.PathOf("a/x"), Needs: []int{1}}, plan.Op{Kind: plan.Trash, From: plan.PathOf("a/done/x"), Needs: []int{0}}), false, false)
}

func duplicate(from, keeper string) plan.Op {
	return plan.Op{Kind: plan.Trash, From: plan.PathOf(from), Keeper: keeper}
}

func TestADuplicateGoesOnlyWhileItsKeeperStays(t *testing.T) {
	w := realWorld(t)
	w.write("a/1", "same", "a/2", "same", "a/short", "sam", "a/long", "same+", "a/other", "diff", "a/d/f", "f")
	w.check(w.disk.Symlink("d", w.abs("a/alias")))
	w.wantDone(w.plan(duplicate("a/short", "a/1"), duplicate("a/long", "a/1"), duplicate("a/other", "a/1"),
		duplicate("a/2", "a/missing"), duplicate("a/d/f", "a/alias/f")), false, false, false, false, false)
	w.wantDone(w.plan(duplicate("a/1", "a/2"), duplicate("a/2", "a/1")), true, false)
	w.undoAll()
	opposite := w.plan(duplicate("a/2", "a/1"))
	w.run(duplicate("a/1", "a/2"))
	w.wantDone(opposite, false)
	w.undoAll()
	w.run(duplicate("a/1", "a/1"), move("a/2", "a/1")) // The keeper takes the duplicate's name.
	w.wantFiles("a/1", "same", "a/short", "sam", "a/long", "same+", "a/other", "diff", "a/d/f", "f", "a/alias", "d")
}

func TestASourceThatChangesAfterItsCopyStays(t *testing.T) {
	for _, edited := range []string{"a/x", "a/x/deep/file"} {
		w, _ := memWorld(t, flavor{})
		w.write(edited, "before")
		w.disk = &faulty{disk: w.disk, rename: func(from, _ string) error {
			if strings.HasSuffix(from, ".new") {
				w.write(edited, "after")
			}
			return nil
		}}
		w.wantDone(w.plan(move("a/x", "b/x")), false)
		w.wantFiles(edited, "after")
	}
}

func TestAFolderInWhichTheRunWorksStays(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/d/x", "x", "a/y", "y")
	w.wantDone(w.plan(move("a/d", "a/e"), move("a/y", "a/d/y")), false, true)
	w.wantFiles("a/d/x", "x", "a/d/y", "y")
}

func TestADiskThatRefusesTimesGivesOneWarning(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/1", "1", "a/2", "2")
	w.disk = &faulty{disk: w.disk, dress: errors.New("the disk refused its times")}
	result, err := w.try(w.plan(move("a/1", "b/1"), move("a/2", "b/2")))
	w.want(err == nil && len(result.Notes) == 1 && result.Notes[0].Level == plan.Warning, "got %+v, %v", result, err)
	w.wantFiles("b/1", "1", "b/2", "2")
}

func TestMovesAndRewritesKeepAttributes(t *testing.T) {
	w := realWorld(t)
	w.write("a/moved", "1", "a/rewritten", "2", "a/packed", "3")
	owner := os.Getuid()
	if owner == 0 {
		owner = 1234
	}
	tagged := unix.Setxattr(w.abs("b"), "user.tag", []byte("probe"), 0) == nil
	for _, name := range []string{"a/moved", "a/rewritten", "a/packed"} {
		tagged = tagged && unix.Setxattr(w.abs(name), "user.tag", []byte("blue"), 0) == nil
		w.check(errors.Join(os.Chown(w.abs(name), owner, -1), os.Chmod(w.abs(name), 0o751)))
	}
	start := w.tree()
	w.run(move("a/moved", "b/moved"), replace("a/rewritten", "new"), plan.Op{Kind: plan.Move, From: plan.PathOf("a/packed"), To: plan.PathOf("a/packed.zst"), Pack: plan.Zstd})
	for _, name := range []string{"b/moved", "a/rewritten", "a/packed.zst"} {
		stamp, err := fsys.Lstat(w.abs(name))
		w.want(err == nil && stamp.Mode == 0o751 && int(stamp.Owner) == owner, "%s is %+v, %v", name, stamp, err)
		tag := make([]byte, 4)
		_, err = unix.Getxattr(w.abs(name), "user.tag", tag)
		w.want(!tagged || string(tag) == "blue", "%s lost its tag: %v", name, err)
	}
	w.want(w.tree()["b/moved"] == start["a/moved"], "the time changed")
	w.undoAll()
	w.wantTree(start)
}

func TestAFIFOIsNeverRead(t *testing.T) {
	w := realWorld(t)
	w.check(unix.Mkfifo(w.abs("a/a.log"), 0o600))
	w.wantDone(w.plan(plan.Op{Kind: plan.Copy, From: plan.PathOf("a/a.log"), To: plan.PathOf("a/copy")}, replace("a/a.log", "new")), false, false)
}

func TestSyncsDoNotGrowWithTheFiles(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.run(create("a/first", ""))
	counter := &faulty{disk: w.disk}
	w.disk = counter
	var creates, chain []plan.Op
	for i := range 300 {
		creates = append(creates, create(fmt.Sprint("a/", i), "x"))
		chain = append(chain, move(fmt.Sprint("a/", i), fmt.Sprint("a/", i+1)))
	}
	w.run(creates...)
	w.want(counter.syncs <= 7, "%d syncs for the outputs", counter.syncs)
	w.check(w.removeAll(w.path(indexDir)))
	counter.syncs = 0
	w.run(chain...)
	w.want(counter.syncs == 3, "%d syncs for the moves", counter.syncs)
}

func TestFoldersAreWorkedOnSideBySide(t *testing.T) {
	w := realWorld(t)
	w.workers = 4
	var ops []plan.Op
	for i := range 1200 {
		from := fmt.Sprintf("b/%d/%d", i/300, i%300)
		w.write(from, from)
		ops = append(ops, move(from, fmt.Sprintf("b/%d/%d", i/300, (i%300+1)%(300+i/600)))) // Two cycles and two chains.
	}
	start, last := w.tree(), 0
	result, err := w.session().Apply(context.Background(), w.plan(ops...), func(done int) { last = done })
	w.want(err == nil && last == len(ops), "progress ended at %d: %v", last, err)
	w.wantTexts(after(start, ops, result.Done))
	w.undoAll()
	w.wantTree(start)
}
