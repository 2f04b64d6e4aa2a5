package app_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"filemill/internal/app"
	"filemill/pipeline/plan"
)

var (
	firstSeed = flag.Uint64("first", 0, "the first seed of TestPromises")
	seeds     = flag.Uint64("seeds", 150, "how many seeds TestPromises tries")
)

// tally says how much the random jobs have proved.
type tally struct{ runs, refused, changing, changes, unstable atomic.Int64 }

// TestPromises holds random jobs of every action to the promises, on random
// trees, over several runs with files arriving and changing in between.
func TestPromises(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", "") // Each App has a trash of its own.
	t.Setenv("OLLAMA_HOST", "127.0.0.1:1")
	var n tally
	t.Run("seed", func(t *testing.T) {
		for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				trial{newWorld(t), dice{rand.New(rand.NewPCG(seed, 1))}, &n}.run()
			})
		}
	})
	t.Logf("%d runs: %d refused, %d with a file failed as unstable, %d with changes, %d changes",
		n.runs.Load(), n.refused.Load(), n.unstable.Load(), n.changing.Load(), n.changes.Load())
	if runs := n.runs.Load(); runs > 300 && (n.changing.Load() < runs/2 || n.refused.Load()+n.unstable.Load() > runs/4) {
		t.Error("too few of the runs changed anything, or too many were refused, for them to prove much")
	}
}

type trial struct {
	*world
	d dice
	n *tally
}

// furnish writes the tables and the other job that random jobs use.
func (tr trial) furnish() {
	old := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	tr.write("regions.csv", []byte("region,zone\nEU,east\nUS,west\n"), old)
	tr.write("names.csv", []byte("old,new\na.csv,tables/first\nb.csv,second\na.txt,b\nb.txt,c\n"), old)
	tr.write("other.yaml", []byte("include: '*.txt'\nsteps: [{format: tidy}, {rename: texts/, stop: true}]\non_error: [{rename: ../odd/}]\n"), old)
}

func (tr trial) run() {
	tr.furnish()
	job, a := tr.d.job(), tr.newApp()
	for round := range 3 {
		tr.arrive()
		fresh := round == 0
		if !fresh && tr.d.oneIn(3) {
			a, fresh = tr.newApp(), true
		}
		tr.round(a, job, fresh)
		tr.age()
	}
}

func (tr trial) arrive() {
	for range 1 + tr.d.IntN(7) {
		name, data := tr.d.file(2)
		tr.put(filepath.Join("in", pick(tr.d, "", "", "", "sub", "sub/deep"), name), data)
	}
	for range tr.d.IntN(3) {
		names := tr.d.set()
		for _, dir := range pick(tr.d, []string{""}, []string{"sub"}, []string{"", "sub"}) {
			for _, name := range names {
				tr.put(filepath.Join("in", dir, name), []byte(pick(tr.d, name, name, name, name, "1", "22  \n")))
			}
		}
	}
}

func (tr trial) put(path string, data []byte) {
	if info, err := os.Lstat(filepath.Join(tr.work, path)); err != nil || !info.IsDir() {
		// Some are older than the jobs' `700 days`, and none is near it.
		tr.write(path, data, pick(tr.d, time.Date(2020, 2, 1, 12, 0, 0, 0, time.Local), time.Now().AddDate(0, -2, 0).Truncate(24*time.Hour)))
	}
}

// round runs the job once. fresh says that a knows nothing of the earlier rounds.
func (tr trial) round(a *app.App, job object, fresh bool) {
	text, before := spelled(job), tr.files()
	first := tr.plan(a, text)
	fail := func(format string, args ...any) {
		tr.t.Helper()
		story := fmt.Sprintf("%s\njob: %s\nbefore: %q\nthe run:\n%s", fmt.Sprintf(format, args...), text, slices.Sorted(maps.Keys(before)), first)
		tr.t.Fatal(strings.NewReplacer(tr.work+"/", "", strings.Repeat("long", 50), "~").Replace(story))
	}
	if tr.count(first, text); first.Proposal == nil {
		return
	}

	longer := maps.Clone(job)
	longer["steps"] = tr.d.withIdleStep(job["steps"].(list))
	if other := tr.plan(a, spelled(longer)); other.String() != first.String() && !isIdleRefused(other.refusal) {
		fail("a step that matches nothing changes the run: %s\n%v\n%s", spelled(longer), other.refusal, other)
	}
	if diff := differences(tr.files(), before); diff != "" {
		fail("a preview changes the tree:\n%s", diff)
	}
	if first.Empty() {
		return
	}

	if broken := before.brokenWhole(first.Plan, filepath.Join(tr.work, "in")); broken != "" {
		fail("the run changes a whole: %s", broken)
	}
	// A job that changes an extension has said that the file is of another kind.
	if parted := before.partedSet(first.Plan); parted != "" && !strings.Contains(text, `"ext":"bin"`) {
		fail("the run parts a set: %s", parted)
	}

	want := before.after(first.Plan)
	if err := tr.apply(a, first.Plan); err != nil {
		fail("%v", err)
	}
	if diff := differences(tr.files(), want); diff != "" {
		fail("the run is not its preview:\n%s", diff)
	}
	for _, kept := range first.Kept {
		if _, there := want[kept.Path]; !there {
			fail("%s is said to be kept, and is gone", kept.Path)
		}
	}
	if second := tr.plan(a, text); second.changes() {
		fail("the second run changes something:\n%s", second)
	}
	if fresh && !strings.Contains(text, `"new":true`) { // What is new is known only to the state.
		if second := tr.plan(tr.newApp(), text); second.changes() {
			fail("the second run changes something when the state is gone:\n%s", second)
		}
	}

	if tr.d.oneIn(3) {
		undo, err := a.PlanUndo("", nil)
		if err == nil {
			err = tr.apply(a, undo.Plan)
		}
		if diff := notUndone(tr.files(), first.Plan, before); err != nil || diff != "" {
			fail("undo does not give the start: %v %v\n%s", err, undo.Notes, diff)
		}
	}
}

// isIdleRefused reports whether err refuses the added step itself, for what it is and not for what it does.
func isIdleRefused(err error) bool {
	return err != nil && slices.ContainsFunc([]string{"can have no effect", "no file comes to this step", "after group, a row"},
		func(cause string) bool { return strings.Contains(err.Error(), cause) })
}

func (tr trial) count(o outcome, job string) {
	if tr.n.runs.Add(1); o.Proposal == nil {
		tr.t.Log("refused:", o.refusal, job)
		tr.n.refused.Add(1)
		return
	}
	if i := slices.IndexFunc(o.Notes, func(n plan.Note) bool { return n.Code == "unstable" }); i >= 0 {
		tr.t.Log("unstable:", o.Notes[i].Message, job)
		tr.n.unstable.Add(1)
	}
	if !o.Empty() {
		tr.n.changing.Add(1)
		tr.n.changes.Add(int64(len(o.Ops)))
	}
}
