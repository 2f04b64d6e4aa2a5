//go:build unix

package apply

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"time"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

func appendTo(to, text string) plan.Op {
	return plan.Op{Kind: plan.Replace, To: plan.PathOf(to), Content: content(text), Append: true}
}

func (w *world) wantConflicts(notes []plan.Note, names ...string) {
	w.Helper()
	var got []string
	for _, n := range notes {
		if n.Level == plan.Failed {
			got = append(got, strings.TrimPrefix(n.Path, "/home/"))
		}
	}
	w.want(slices.Equal(got, names), "want conflicts at %v, got %+v", names, notes)
}

func (w *world) wantStatuses(want ...Status) {
	w.Helper()
	runs, err := w.History()
	w.check(err)
	w.want(slices.EqualFunc(runs, want, func(r Run, s Status) bool { return r.Status == s }), "history is %+v", runs)
}

func TestUndoKeepsLaterWorkAndCanBeRepeated(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/rewritten", "old", "a/log", "row\n", "a/retaken", "r", "a/1", "1", "a/2", "2", "a/edited", "e")
	w.run(create("a/new/out", "out"), replace("a/rewritten", "new"), appendTo("a/log", "more\n"), move("a/retaken", "a/r"),
		move("a/1", "a/2"), move("a/2", "a/3"), move("a/edited", "a/e"), create("a/deleted", "d"))
	w.write("a/new/out", "mine", "a/rewritten", "mine", "a/log", "row\nmore\nmine\n", "a/retaken", "mine", "a/1", "mine", "a/e", "e+")
	w.check(w.disk.Remove(w.abs("a/deleted")))
	w.wantConflicts(w.undo(""), "a/new/out", "a/rewritten", "a/log", "a/retaken", "a/1", "a/2")
	w.wantFiles("a/new/out", "mine", "a/rewritten", "mine", "a/log", "row\nmore\nmine\n", "a/retaken", "mine", "a/r", "r",
		"a/1", "mine", "a/2", "1", "a/3", "2", "a/edited", "e+")
	w.wantStatuses(HadErrors, PartlyUndone)

	for _, name := range []string{"a/new/out", "a/rewritten", "a/retaken", "a/1"} {
		w.check(w.disk.Remove(w.abs(name)))
	}
	w.write("a/log", "row\nmore\n")
	w.wantConflicts(w.undo(""))
	w.wantFiles("a/rewritten", "old", "a/log", "row\n", "a/retaken", "r", "a/1", "1", "a/2", "2", "a/edited", "e+")
	_, err := w.PlanUndo("")
	w.want(errors.Is(err, ErrNothingToUndo), "got %v", err)
}

func TestUndoTellsANewFileFromAnEditedOne(t *testing.T) {
	w := realWorld(t)
	w.write("a/1", "1", "a/2", "2")
	p := w.plan(move("a/1", "a/edited"), move("a/2", "a/new"))
	w.apply(p)
	w.write("a/edited", "edited")
	for born, known := (time.Time{}), true; known && born.UnixNano() <= p.Ops[1].Was.Changed; { // The disk's clock is coarse.
		w.check(w.disk.Remove(w.abs("a/new")))
		w.write("a/new", "new")
		if born, known = fsys.Born(w.abs("a/new")); !known {
			t.Skip("this disk keeps no birth times")
		}
	}
	w.want(len(w.undo("")) == 1, "want one conflict")
	w.wantFiles("a/1", "edited", "a/new", "new")
}

func TestUndoOutOfOrder(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/1", "1", "a/x", "other")
	first := w.run(move("a/1", "a/2"))
	second := w.run(move("a/2", "a/3"), move("a/x", "a/2"))
	w.wantConflicts(w.undo(first), "a/1")
	w.wantFiles("a/3", "1", "a/2", "other")
	w.wantConflicts(w.undo(second))
	w.wantConflicts(w.undo(first))
	w.wantFiles("a/1", "1", "a/x", "other")
	w.wantStatuses(Done, Done, Undone, Undone)
}

func TestUndoByJobOrID(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	for i, job := range []string{"photos", "photos", "bills"} {
		p := w.plan(create(fmt.Sprint("a/", i), job))
		p.Job = job
		w.apply(p)
	}
	twice, err := w.PlanUndo("photos")
	w.check(err)
	undo := w.apply(twice)
	w.wantFiles("a/0", "photos", "a/2", "bills")
	_, err = w.try(twice)
	w.want(errors.As(err, new(*StaleError)), "the same undo again gave %v", err)
	for ask, want := range map[string]string{undo: "is itself an undo", twice.Undoes: "nothing to undo", "nope": "no run has"} {
		_, err := w.PlanUndo(ask)
		w.want(err != nil && strings.Contains(err.Error(), want), "undo %s gave %v", ask, err)
	}
	w.undo("photos")
	w.wantFiles("a/2", "bills")
}

func TestUndoDoesNotSlipPastARunWhoseOutputIsGone(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.run(create("a/first", "1"))
	w.run(create("a/second", "2"))
	w.check(w.disk.Remove(w.abs("a/second")))
	w.want(len(w.undo("")) == 1, "no note")
	w.wantFiles("a/first", "1")
	w.undo("")
	w.wantFiles()
}

func TestUndoTouchesOnlyTheFoldersOfItsRun(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/pruned/1", "1", "a/2", "2", "a/3", "3")
	w.mkdir("a/was-empty")
	w.check(w.disk.Dress(w.abs("a/pruned"), fsys.Attrs{SetMode: true, Mode: 0o770 | fs.ModeSetgid}))
	want := w.tree()
	w.apply(w.planOf(scene{ops: []plan.Op{move("a/pruned/1", "a/was-empty/1"), move("a/2", "a/made/deep/2"), move("a/3", "a/used/3")}, prune: []string{"a/pruned"}}))
	_, there := w.tree()["a/pruned"]
	w.want(!there, "not pruned")
	w.write("a/used/mine", "mine")
	want["a/used"], want["a/used/mine"] = w.tree()["a/used"], w.tree()["a/used/mine"]
	w.undoAll()
	w.wantTree(want)
}

func TestWroteFollowsMovesAndUndo(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	want := func(name, text string) {
		t.Helper()
		for _, other := range []string{"a/out", "a/d/out", "b/e/out"} {
			written, ok := w.Wrote(w.abs(other))
			w.want(ok == (other == name) && (!ok || written == Written{content(text).Sum, "job", true}), "%s: %v, %v", other, written, ok)
		}
	}
	steps := []struct {
		ops        []plan.Op
		name, text string
	}{
		{nil, "", ""},
		{[]plan.Op{create("a/out", "1")}, "a/out", "1"},
		{[]plan.Op{appendTo("a/out", "2")}, "a/out", "12"},
		{[]plan.Op{replace("a/out", "3"), move("a/out", "a/d/out")}, "a/d/out", "3"},
		{[]plan.Op{move("a/d", "b/e")}, "b/e/out", "3"},
		{[]plan.Op{trash("b/e/out")}, "", ""},
	}
	for _, step := range steps[1:] {
		w.run(step.ops...)
		want(step.name, step.text)
	}
	for _, step := range slices.Backward(steps[:len(steps)-1]) {
		w.undo("")
		want(step.name, step.text)
	}
}

func (w *world) held() (texts []string) {
	all := tree{}
	w.scan(all, "", w.path(heldDir))
	for _, text := range all.files() {
		texts = append(texts, text)
	}
	slices.Sort(texts)
	return texts
}

func TestOnlyGeneratedVersionsExpire(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/out", "the user's", "a/notes", "notes,", "a/doc", "untidy")
	w.run(appendTo("a/notes", "row"), replace("a/doc", "tidied"))
	other := w.plan(replace("a/doc", "other job's"))
	other.Job = "other"
	w.apply(other)
	w.run(replace("a/notes", "gone"))
	for i := range 25 {
		w.run(replace("a/out", fmt.Sprint("v", 10+i)))
	}
	kept := []string{"notes,row", "the user's", "tidied", "untidy"}
	w.want(slices.Equal(w.held(), append(kept, "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31", "v32", "v33")), "held: %q", w.held())
	for _, days := range []time.Duration{31, 60} {
		w.now = w.now.Add(days * 24 * time.Hour)
		w.run(create(fmt.Sprint("a/", days), ""))
		w.want(slices.Equal(w.held(), kept), "held: %q", w.held())
	}
	runs, err := w.History()
	w.want(err == nil && len(runs) == len(kept)+2, "%d journals stay, %v", len(runs), err)
}

func inPlace(to, text string) plan.Op {
	o := replace(to, text)
	o.InPlace = true
	return o
}

func TestWhatIsRewrittenInPlaceIsHeldUntilPurge(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.run(create("a/doc", "v1"))
	w.run(inPlace("a/doc", "v2"))
	w.run(inPlace("a/doc", "v3"))
	written, _ := w.Wrote(w.abs("a/doc"))
	w.want(written == Written{content("v3").Sum, "job", false}, "the index says %v", written)
	w.run(replace("a/doc", "v4"))
	w.now = w.now.Add(100 * 24 * time.Hour)
	w.run(create("a/next", ""))
	w.want(slices.Equal(w.held(), []string{"v1", "v2", "v3"}), "held: %q", w.held())
}

func TestTheIndexForgetsDeletedOutputs(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.run(create("a/deleted", ""), create("a/kept", ""), create("b/stick/out", ""))
	w.check(errors.Join(w.disk.Remove(w.abs("a/deleted")), w.removeAll(w.abs("b/stick"))))
	w.now = w.now.Add(24 * time.Hour)
	w.run(create("a/next", ""))
	for name, want := range map[string]bool{"a/deleted": false, "a/kept": true, "b/stick/out": true} {
		_, ok := w.Wrote(w.abs(name))
		w.want(ok == want, "%s: %v", name, ok)
	}
}

func TestPurge(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/old", "12345", "a/recent", "123", "a/moved", "m")
	old := w.run(replace("a/old", "new"), move("a/moved", "a/m"))
	w.now = w.now.Add(48 * time.Hour)
	w.run(replace("a/recent", "new"))
	all, err := w.PlanPurge(w.now.Add(time.Hour))
	w.want(err == nil && all.Bytes == 8 && len(all.Runs) == 2, "got %+v, %v", all, err)
	part, err := w.PlanPurge(w.now.Add(-24 * time.Hour))
	w.want(err == nil && slices.Equal(part.Files, []Held{{old, w.abs("a/old"), 5}}), "got %+v, %v", part, err)
	w.check(w.session().Purge(part))
	runs, err := w.History()
	w.want(err == nil && runs[0].Held == 3 && runs[1].Held == 0, "got %+v, %v", runs, err)
	w.wantConflicts(w.undo(""))
	w.wantConflicts(w.undo(""), "a/old")
	w.wantFiles("a/old", "new", "a/recent", "123", "a/moved", "m")
}
