//go:build unix

package apply

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

func TestAChangedFileRefusesThePlan(t *testing.T) {
	w := realWorld(t)
	w.write("a/edited", "one", "a/disguised", "two", "a/gone", "three", "a/fine", "four", "a/read", "five")
	p := w.plan(move("a/fine", "a/x"), replace("a/edited", "new"), move("a/disguised", "a/y"), trash("a/gone"),
		plan.Op{Kind: plan.Copy, From: plan.PathOf("a/read"), To: plan.PathOf("a/copy")}, create("a/late", "new"))
	for was := p.Ops[2].Was; ; { // The clock behind ctime is coarse.
		w.write("a/disguised", "TWO")
		w.check(w.disk.Dress(w.abs("a/disguised"), fsys.Attrs{Modified: time.Unix(0, was.Modified)}))
		if now, _ := w.disk.Lstat(w.abs("a/disguised")); now.Changed != was.Changed {
			break
		}
	}
	w.write("a/edited", "edited", "a/read", "grown", "a/late", "theirs")
	w.check(w.disk.Remove(w.abs("a/gone")))
	w.wantStale(p, "a/edited", "a/disguised", "a/gone", "a/late")
}

// The clock is asked for the run's id, then for the files' ages as the watch begins.
func TestAFileThatIsOpenedAfterPlanningIsLeft(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/trashed", "1", "a/rewritten", "2", "a/crossing", "3", "a/renamed", "4", "a/closed", "5")
	w.options.InUse = func(path string) bool { return path != w.abs("a/closed") }
	w.wantDone(w.plan(trash("a/trashed"), replace("a/rewritten", "new"), move("a/crossing", "b/x"), move("a/renamed", "a/x"), trash("a/closed")),
		false, false, false, true, true)
	w.wantFiles("a/trashed", "1", "a/rewritten", "2", "a/crossing", "3", "a/x", "4")
}

func TestANameTakenAtTheLastMomentIsNotReplaced(t *testing.T) {
	for _, f := range flavors {
		w, _ := memWorld(t, f)
		w.write("a/1", "1", "a/2", "2", "a/other", "other")
		w.onRenameTo("a/3", func() error { w.write("a/3", "theirs"); return nil })
		w.wantDone(w.plan(move("a/1", "a/2"), move("a/2", "a/3"), move("a/other", "a/moved")), false, false, true)
		w.wantFiles("a/1", "1", "a/2", "2", "a/3", "theirs", "a/moved", "other")
	}
}

func TestAnotherSpellingIsTakenUnlessItIsTheFileItself(t *testing.T) {
	w, _ := memWorld(t, flavor{folds: true})
	w.write("a/cat.JPG", "cat", "a/dog.jpg", "dog")
	w.wantStale(w.plan(move("a/dog.jpg", "a/cat.jpg")), "a/dog.jpg")
	w.run(move("a/cat.JPG", "a/cat.jpg"))
	w.wantFiles("a/cat.jpg", "cat", "a/dog.jpg", "dog")
}

func TestAHardLinkIsAnotherName(t *testing.T) {
	w := realWorld(t)
	w.write("a/x", "x")
	w.check(w.disk.Link(w.abs("a/x"), w.abs("a/X")))
	w.wantStale(w.plan(move("a/x", "a/X")), "a/x")
	w.run(replace("a/x", "new"))
	w.write("a/X", "edited by its other name")
	w.undoAll()
	w.wantFiles("a/x", "x", "a/X", "edited by its other name")
}

// A folder that many files land in is listed once instead of asked about each.
func TestATakenNameIsFoundAmongMany(t *testing.T) {
	for _, c := range []struct {
		flavor
		late string
	}{{flavor{}, "a/out/new-é7"}, {flavor{folds: true}, "a/out/NEW-É7"}, {flavor{folds: true}, "a/out/NEW-8"}} {
		w, _ := memWorld(t, c.flavor)
		ops := []plan.Op{move("a/odd", "a/out/new-é7")}
		w.write("a/odd", "odd", "a/out/other", "other")
		for i := range 100 {
			name := strconv.Itoa(i)
			w.write("a/"+name, name)
			ops = append(ops, move("a/"+name, "a/out/new-"+name))
		}
		p, from := w.plan(ops...), "a/odd"
		if w.write(c.late, "theirs"); strings.HasSuffix(c.late, "8") {
			from = "a/8"
		}
		w.wantStale(p, from)
	}
}
