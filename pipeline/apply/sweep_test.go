//go:build unix

package apply

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
)

// fault is what happens at the chosen call.
type fault int

const (
	failOnce  fault = iota // the call fails, the work goes on, and then the power fails
	interrupt              // Ctrl-C, and then the power fails
	kill                   // the process dies, and the system keeps its writes
	blackout               // all that is not synced is lost
	brownout               // a random part of it is
	faults
)

func (f fault) String() string {
	return [...]string{"failure", "Ctrl-C", "kill", "blackout", "brownout"}[f]
}

// trial is one scene in a world of its own.
type trial struct {
	*world
	scene
	mem    *memDisk
	random *rand.Rand
}

type maker func(w *world) scene

func newTrial(t *testing.T, f flavor, build maker, seed int) *trial {
	w, mem := memWorld(t, f)
	tr := &trial{world: w, scene: build(w), mem: mem, random: rand.New(rand.NewPCG(uint64(seed), 2))}
	mem.syncAll()
	return tr
}

// strike does some work with a fault at its nth call, and reports whether it got that far.
func (tr *trial) strike(what string, f fault, n int, work func(context.Context)) (struck bool) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	tr.about += fmt.Sprintf("%v at call %d of %s: ", f, n, what)
	tr.mem.calls = 0
	tr.mem.before = func(call int) error {
		if struck = call >= n; call == n && f == interrupt {
			cancel()
		} else if call == n || struck && f >= kill {
			return syscall.EIO
		}
		return nil
	}
	work(ctx)
	switch tr.mem.before = nil; f {
	case kill:
	case blackout:
		tr.mem.losePower(nil)
	default:
		tr.mem.losePower(tr.random)
	}
	tr.wantNothingLost()
	return struck
}

func (tr *trial) everything() tree {
	all := tree{}
	tr.scan(all, "", "/")
	return all
}

// wantNothingLost holds the promise before any settling. An append keeps what it found.
func (tr *trial) wantNothingLost() {
	all := tr.everything().files()
	for name, original := range tr.start.files() {
		found := tr.mayBeGone(name, all)
		for _, text := range all {
			found = found || strings.Contains(text, original)
		}
		tr.want(found, "the content of %q is lost: %q", name, tr.tree().files())
	}
}

// mayBeGone reports whether a file is to be deleted for good, and all that is made from it is there.
func (tr *trial) mayBeGone(name string, all map[string]string) bool {
	return slices.ContainsFunc(tr.ops, func(o plan.Op) bool {
		return o.ForGood() && naming.Within(name, o.From.String()) &&
			!slices.ContainsFunc(o.Needs, func(need int) bool { return all[tr.abs(tr.ops[need].To.String())] == "" })
	})
}

func (tr *trial) settle(ctx context.Context) { _, _ = tr.session().Settle(ctx) }

// recover settles, loses power once more, and wants all tidy.
func (tr *trial) recover() {
	_, err := tr.session().Settle(context.Background())
	tr.check(err)
	tr.mem.losePower(nil)
	_, err = tr.session().Settle(context.Background())
	tr.check(err)
	active, err := tr.runIDs(activeDir)
	tr.want(err == nil && len(active) == 0, "unsettled: %v %v", active, err)
	all := tr.everything()
	for name := range all {
		tr.want(!strings.Contains(strings.ReplaceAll(name, naming.HeldPrefix, ""), ".filemill-") && !strings.HasSuffix(name, ".new"), "%q stays", name)
		if can, file, ok := strings.Cut(name, "/info/"); ok {
			_, there := all[can+"/files/"+strings.TrimSuffix(file, ".trashinfo")]
			tr.want(there, "%q describes nothing", name)
		}
		if can, file, ok := strings.Cut(name, "/files/"); ok && strings.Contains(can, "Trash") && !strings.Contains(file, "/") {
			tr.want(strings.Contains(all[can+"/info/"+file+".trashinfo"].text, "DeletionDate="), "%q has no record", name)
		}
	}
}

// wantWholeOps wants each op done or not done, as the journal says, and the index to agree.
func (tr *trial) wantWholeOps() (done []bool) {
	done = make([]bool, len(tr.ops))
	ids, err := tr.runIDs(runsDir)
	tr.check(err)
	if len(ids) > 0 {
		j, err := tr.readJournal(runsDir, ids[0])
		tr.check(err)
		for i := range done {
			done[i] = j.ops[i].complete()
		}
	}
	tr.wantTexts(after(tr.start, tr.ops, done))
	anyFed := false
	for i, o := range tr.ops {
		anyFed = anyFed || done[i] && o.Fed
		if done[i] && o.InPlace {
			written, _ := tr.Wrote(tr.abs(o.To.String()))
			tr.want(!written.Generated, "%q passes for generated", o.To.String())
		}
		if done[i] && o.Kind == plan.Create {
			written, _ := tr.Wrote(tr.abs(o.To.String()))
			sum := o.Content.Sum
			if o.Content.Link {
				sum = linkSum(contentText(o.Content))
			}
			tr.want(written.Sum == sum, "the index lacks %q", o.To.String())
		}
		for _, need := range o.Needs {
			tr.want(!done[i] || done[need], "op %d ran without op %d", i, need)
		}
	}
	tr.want(tr.takesAway() == anyFed, "a fed op is done: %v, but the index says otherwise", anyFed)
	return done
}

// wantMoves wants each bookmark to have moved just if its outputs are written, and those all or none.
func (tr *trial) wantMoves(done []bool, f fault) {
	entries, err := tr.Book(bookName)
	tr.check(err)
	for i, needs := range tr.moves {
		some := slices.ContainsFunc(needs, func(need int) bool { return done[need] })
		all := !slices.ContainsFunc(needs, func(need int) bool { return !done[need] })
		moved := entries[fmt.Sprint("after ", i)]
		tr.want(moved != entries[fmt.Sprint("before ", i)], "move %d is half made: %v", i, entries)
		tr.want(len(needs) == 0 || moved == all, "move %d is made: %v, but of its outputs %v", i, moved, done)
		tr.want(some == all || len(needs) == 0 || f == failOnce, "only some outputs of move %d are written: %v", i, done)
	}
}

// wantStartAgain leaves out modes and times if a call failed, since that may have been the one that sets them.
func (tr *trial) wantStartAgain(f fault) {
	tr.undoAll()
	if tr.moves != nil {
		entries, err := tr.Book(bookName)
		tr.check(err)
		for entry := range entries {
			tr.want(!strings.HasPrefix(entry, "after"), "undo has left the bookmarks at %v", entries)
		}
	}
	if f == failOnce {
		tr.wantTexts(tr.start.files())
	} else {
		tr.wantTree(tr.start)
	}
}

// wantEnd wants undo to give the start or, in a scene that is left to expire, no trace of what is deleted.
func (tr *trial) wantEnd(done []bool, f fault) {
	if !tr.expires {
		tr.wantStartAgain(f)
		return
	}
	tr.now, tr.start = tr.now.Add(plan.DefaultGrace), tr.tree() // What is held may go now, and nothing else.
	tr.strike("expiry", kill+fault(tr.random.IntN(3)), 1+tr.random.IntN(40), func(context.Context) { tr.session().Expire() })
	tr.want(len(tr.session().Expire()) == 0, "expiry has failed")
	for name, text := range tr.everything().files() {
		for i, o := range tr.ops {
			tr.want(!done[i] || !o.Delete || !strings.HasPrefix(text, "was "+o.From.String()), "%q still holds %q", name, text)
		}
	}
}

// sweepApply strikes every call of an apply, and then a random call of settling.
func sweepApply(t *testing.T, f flavor, build maker, kind fault) (points int) {
	for n := 1; ; n++ {
		tr := newTrial(t, f, build, n)
		p := tr.planOf(tr.scene)
		var result Result
		var err error
		struck := tr.strike("apply", kind, n, func(ctx context.Context) { result, err = tr.session().Apply(ctx, p, nil) })
		if points++; tr.strike("settle", kill+fault(n%3), 1+tr.random.IntN(60), tr.settle) {
			points++
		}
		tr.recover()
		done := tr.wantWholeOps()
		tr.wantMoves(done, kind)
		if kind < kill && (err == nil || errors.Is(err, context.Canceled)) {
			tr.want(slices.Equal(done, result.Done), "Apply said %v, but %v is done", result.Done, done)
			tr.want(err != nil || len(result.Notes) > 0 || !slices.Contains(done, false), "a failure went unreported")
		}
		if tr.wantEnd(done, kind); !struck {
			return points
		}
	}
}

// sweepUndo strikes every call of an undo.
func sweepUndo(t *testing.T, f flavor, build maker, kind fault) (points int) {
	for n := 1; ; n++ {
		tr := newTrial(t, f, build, n)
		if tr.apply(tr.planOf(tr.scene)); tr.expires {
			return 0
		}
		struck := tr.strike("undo", kind, n, func(ctx context.Context) {
			if p, err := tr.PlanUndo(""); err == nil {
				_, _ = tr.session().Apply(ctx, p, nil)
			}
		})
		tr.recover()
		if tr.wantStartAgain(kind); !struck {
			return n
		}
	}
}

// sweepSettle kills an apply at every call, and strikes every call of the settling of each.
func sweepSettle(t *testing.T, f flavor, build maker) (points int) {
	for n, m := 1, 1; ; m++ {
		tr := newTrial(t, f, build, points)
		p := tr.planOf(tr.scene)
		if !tr.strike("apply", kill, n, func(ctx context.Context) { _, _ = tr.session().Apply(ctx, p, nil) }) {
			return points
		}
		kind := []fault{failOnce, kill, blackout, brownout}[(n+m)%4]
		if points++; !tr.strike("settle", kind, m, tr.settle) {
			n, m = n+1, 0
		}
		tr.recover()
		done := tr.wantWholeOps()
		tr.wantMoves(done, kind)
		tr.wantEnd(done, kind)
	}
}

func fixed(ops ...plan.Op) maker {
	return func(w *world) scene {
		for _, o := range ops {
			if name := o.Subject(); name != "" {
				w.write(name, "was "+name+".")
			}
		}
		return scene{start: w.tree(), ops: ops}
	}
}

var (
	cycle       = fixed(move("a/1", "a/2"), move("a/2", "a/d/3"), move("a/d/3", "a/1"), move("a/x", "a/X"))
	crossCycle  = fixed(move("a/1", "b/2"), move("b/2", "a/1"))
	rewriteOver = fixed(replace("a/1", "new"), move("a/1", "a/2"), plan.Op{Kind: plan.Trash, From: plan.PathOf("a/2"), Hold: true})
	convert     = fixed(create("b/new/out", "out"), plan.Op{Kind: plan.Trash, From: plan.PathOf("a/in"), Needs: []int{0}, Fed: true}, inPlace("b/log", "new"))
	feed        = fixed(fed(move("a/in", "a/done/in")))
)

// newFolders fills three new folders: two whole, and one in two batches, since a copy comes before an output.
func newFolders(w *world) scene {
	w.write("a/1", "was a/1.")
	return fixed(create("a/new/x/1", "x1"), create("a/new/x/2", "x2"), create("b/y/1", "y1"), create("b/y/2", "y2"),
		plan.Op{Kind: plan.Copy, From: plan.PathOf("a/1"), To: plan.PathOf("a/z/1")}, create("a/z/2", "z2"),
		plan.Op{Kind: plan.Trash, From: plan.PathOf("a/zip"), Needs: []int{0, 1, 2, 3}})(w)
}

// markedInNew writes two outputs for one bookmark into a new folder, and a third beside it.
func markedInNew(w *world) scene {
	s := fixed(create("a/new/rows", "rows"), create("a/new/totals", "total"), create("a/other", "other"))(w)
	s.moves = [][]int{{0, 1, 2}}
	w.KeepIdle([]plan.Book{{Name: bookName, Moves: []plan.BookmarkMove{{Add: []string{"before 0"}}}}})
	return s
}

var deleteAndHold = fixed(deletion("a/1", time.Hour), deletion("b/sub/2", time.Hour), move("b/3", "b/sub/2"))

// expiring deletes in each way and on each disk: a folder, a file whose name is taken, and one that is converted first.
func expiring(w *world) scene {
	w.write("b/dir/1", "was b/dir/1.", "b/dir/2", "was b/dir/2.")
	s := fixed(create("b/out", "out"), deletion("a/in", 0, 0), deletion("b/4", 0), move("b/5", "b/4"), deletion("a/6", time.Hour), deletion("b/7", 2*time.Hour))(w)
	s.ops, s.expires = append(s.ops, deletion("b/dir", 0)), true
	return s
}

// unpacked makes a file, a link to it and one to nothing, and then trashes their archive.
func unpacked(w *world) scene {
	link := func(to, target string) plan.Op {
		o := create(to, target)
		o.Content.Link = true
		return o
	}
	return fixed(link("a/kit/link", "file"), create("a/kit/file", "text"), link("b/broken", "gone"),
		plan.Op{Kind: plan.Trash, From: plan.PathOf("a/zip"), Needs: []int{0, 1, 2}})(w)
}

// marked appends to two ledgers for one bookmark and to a third for another, prints for a third, and trashes a source.
func marked(w *world) scene {
	appendTo := func(name string) plan.Op {
		o := replace(name, "more")
		o.Append = true
		return o
	}
	s := fixed(appendTo("a/rows"), create("b/totals", "total"), appendTo("a/other"), plan.Op{Kind: plan.Trash, From: plan.PathOf("a/in"), Needs: []int{0, 1}})(w)
	s.moves = [][]int{{0, 1}, {2}, {}}
	w.KeepIdle([]plan.Book{{Name: bookName, Moves: []plan.BookmarkMove{{Add: []string{"before 0", "before 1", "before 2"}}}}})
	return s
}

// twins is a chain of files that nothing but their names tells apart.
func twins(w *world) scene {
	w.write("a/1", "twin")
	w.check(w.disk.Link(w.abs("a/1"), w.abs("a/2")))
	w.check(w.disk.Link(w.abs("a/1"), w.abs("a/3")))
	return scene{start: w.tree(), ops: []plan.Op{move("a/1", "a/2"), move("a/2", "a/3"), move("a/3", "a/4")}}
}

func TestSweep(t *testing.T) {
	type sweep struct {
		name   string
		flavor flavor
		build  maker
		deep   bool
	}
	sweeps := []sweep{
		{"cycle", flavors[0], cycle, true}, {"cycle by links", flavors[1], cycle, true}, {"cycle on a stick", flavors[2], cycle, false},
		{"cycle across devices", flavors[0], crossCycle, true}, {"rewrite and move over", flavors[0], rewriteOver, false},
		{"convert and trash", flavors[0], convert, false}, {"twins", flavors[0], twins, false}, {"twins by links", flavors[1], twins, false},
		{"links", flavors[0], unpacked, true}, {"links by links", flavors[1], unpacked, false},
		{"delete", flavors[0], deleteAndHold, true}, {"delete by links", flavors[1], deleteAndHold, false},
		{"delete for good", flavors[0], expiring, false}, {"delete for good by links", flavors[1], expiring, false},
		{"new folders", flavors[0], newFolders, true}, {"new folders on a stick", flavors[2], newFolders, false},
		{"bookmarks in a new folder", flavors[1], markedInNew, true},
		{"feed", flavors[0], feed, true}, {"bookmarks", flavors[0], marked, true}, {"bookmarks on a stick", flavors[2], marked, false},
	}
	for seed := range uint64(sweepSeeds()) {
		build := func(w *world) scene { return randomScene(w, seed, 6, plan.Gzip) }
		sweeps = append(sweeps, sweep{fmt.Sprint("seed ", seed), flavors[seed%4], build, false})
	}
	var total atomic.Int64
	t.Cleanup(func() { t.Logf("%d crash points", total.Load()) })
	for _, s := range sweeps {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			for kind := range faults {
				total.Add(int64(sweepApply(t, s.flavor, s.build, kind) + sweepUndo(t, s.flavor, s.build, kind)))
			}
			if s.deep {
				total.Add(int64(sweepSettle(t, s.flavor, s.build)))
			}
		})
	}
}

// sweepSeeds is how many random scenes to sweep. FILEMILL_SWEEP asks for a longer hunt.
func sweepSeeds() int {
	if n, err := strconv.Atoi(os.Getenv("FILEMILL_SWEEP")); err == nil {
		return n
	}
	return 4
}
