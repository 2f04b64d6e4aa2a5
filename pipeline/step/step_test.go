package step_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"filemill/pipeline/facts"
	"filemill/pipeline/plan"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/records/stream"
)

type silent struct{}

func (silent) Begin(string, int) {}
func (silent) Advance(int)       {}

// bench is a run over the files a and b, with one step at work.
type bench struct {
	run     *step.Run
	tree    *tree.Tree
	dir     *tree.Folder
	sources []*tree.Source
	node    *step.Node
}

func newBench(t *testing.T) *bench {
	b := &bench{run: (&step.Session{Settings: &step.Settings{}, Progress: silent{}}).NewRun(nil), node: &step.Node{}}
	b.tree = tree.New(&tree.Setup{Opener: &facts.Opener{Ctx: t.Context()}, Permit: func(string) error { return nil }})
	b.dir = b.tree.Known(t.TempDir())
	b.tree.First = b.dir
	sources := b.tree.Sources(tree.Origin{Root: b.dir, Dir: b.dir}, "a", "b")
	for i := range sources {
		if b.sources = append(b.sources, &sources[i]); os.WriteFile(sources[i].Path(), nil, 0o666) != nil {
			t.Fatal("cannot write")
		}
	}
	b.run.IsInput = func(f *tree.File) bool { return f.Dir == b.dir }
	return b
}

func (b *bench) pass() (step.Pass, []*tree.File) {
	p := b.run.NewPass(b.tree, b.sources, b.node)
	return p, p.Files()
}

func move(t *testing.T, p step.Pass, f *tree.File, dir *tree.Folder, name string) {
	if err := errors.Join(p.Movable(f), p.Reserve(dir)); err != nil {
		t.Fatal(err)
	}
	p.Lift(f)
	p.Put(f, dir, name)
}

func said(p step.Pass) (notes []string) {
	result, _ := p.Result()
	for _, n := range result.Notes {
		notes = append(notes, filepath.Base(n.Path)+" "+n.Message)
	}
	return notes
}

func TestNoteOf(t *testing.T) {
	for want, err := range map[plan.Note]error{
		{Level: plan.Failed, Code: "bad_content", Path: "p", Line: 3, Message: "odd"}:                               &stream.LineError{Line: 3, Err: errors.New("odd")},
		{Level: plan.Skipped, Code: "no_text", Path: "p", Message: "none"}:                                          tree.Skipf("no_text", "none"),
		{Level: plan.Failed, Code: "not_ours", Path: "q", Message: "m"}:                                             &tree.Problem{Code: "not_ours", Path: "q", Message: "m"},
		{Level: plan.Failed, Code: "unreadable", Path: "p", Message: "cannot be read: " + fs.ErrPermission.Error()}: &fs.PathError{Path: "p", Err: fs.ErrPermission},
		{Level: plan.Failed, Code: "unreadable", Path: "p", Message: syscall.ENOSPC.Error()}:                        syscall.ENOSPC,
	} {
		if got := step.NoteOf("p", err); got != want {
			t.Errorf("%v: %+v, want %+v", err, got, want)
		}
	}
	if got := step.NoteOf("p", &lang.MissingError{Name: "x"}); got.Level != plan.Skipped || got.Code != "missing_value" {
		t.Errorf("a missing value: %+v", got)
	}
}

func TestAPassIsVoidOnlyIfTheFileHadShapedIt(t *testing.T) {
	b := newBench(t)
	p, files := b.pass()
	move(t, p, files[1], b.dir, "c")
	if p.Drop(files[0], errors.New("first")); p.Again() {
		t.Error("a file that no step had planned for made the pass void")
	}
	if p.Drop(files[1], errors.New("second")); !p.Again() {
		t.Error("a file that had been moved did not")
	}
	if p, files = b.pass(); len(files) != 0 || !p.Empty() || !slices.Equal(said(p), []string{"a first", "b second"}) {
		t.Errorf("the next pass has %d files", len(files))
	}
}

func TestChecksLeaveAFileOnlyOnceTheyEnd(t *testing.T) {
	b := newBench(t)
	p, files := b.pass()
	p.Report(files[0], 1, "failed_check", "one", false)
	p.Report(files[1], 1, "failed_check", "alarm", true)
	p.Report(files[0], 2, "failed_check", "two", false)
	if files[0].Dropped() || !files[0].Reported() {
		t.Error("it is dropped before the other checks have seen it")
	}
	p.EndChecks()
	if !files[0].Dropped() || files[1].Dropped() || !slices.Equal(said(p), []string{"a one", "a two", "b alarm"}) {
		t.Error("only the first should be left, with both its faults")
	}
}

func TestOnlyAFileAtFaultIsRescued(t *testing.T) {
	for name, c := range map[string]struct {
		drop func(step.Pass, []*tree.File)
		want int
	}{
		"its content":   {func(p step.Pass, f []*tree.File) { p.Drop(f[0], errors.New("odd")) }, 1},
		"a full disk":   {func(p step.Pass, f []*tree.File) { p.Drop(f[0], syscall.ENOSPC) }, 0},
		"its output":    {func(p step.Pass, f []*tree.File) { p.Drop(f[0], &step.OutputError{Err: errors.New("odd")}) }, 0},
		"several files": {func(p step.Pass, f []*tree.File) { p.DropAll(f, errors.New("odd")) }, 0},
	} {
		b := newBench(t)
		b.node.Rescue = &step.Rescue{Reason: &scope.Field{}}
		c.drop(b.pass())
		p, _ := b.pass()
		rescued := p.ToRescue(b.node.Rescue)
		if len(rescued) != c.want {
			t.Errorf("%s: %d are rescued, want %d", name, len(rescued), c.want)
		}
		for _, f := range rescued {
			if reason, _ := b.node.Rescue.Reason.Of(f); reason.String() != "odd" || !f.Active() {
				t.Errorf("%s: the reason is %q", name, reason)
			}
		}
	}
}

func TestFate(t *testing.T) {
	b := newBench(t)
	p, files := b.pass()
	early := tree.Frozen(files)
	move(t, p, files[0], b.dir, "c")
	move(t, p, files[1], b.tree.Known(b.dir.Join("out")), "b")
	if stays, leaves := p.Fate(early[0]), p.Fate(early[1]); stays != (step.Fate{Moved: true}) || leaves != (step.Fate{Moved: true, Leaves: true}) {
		t.Errorf("%+v and %+v", stays, leaves)
	}
	if p.AsNextRunFinds(early[0]); early[0].Name != "c" {
		t.Error("a file that stays should have its last name")
	}
	if p.AsNextRunFinds(early[1]); early[1].Dir != b.dir {
		t.Error("one that leaves should stay as it was")
	}
	if !p.Fate(tree.Together(early)).Leaves {
		t.Error("a group leaves if any of its files does")
	}
}

func TestKeyFollowsWhatTheStepReads(t *testing.T) {
	b := newBench(t)
	p, files := b.pass()
	for reads, same := range map[uint16]bool{scope.OfFile: true, scope.FromName: false} {
		b.node.Reads = reads
		before := p.Key(files[0])
		move(t, p, files[0], b.dir, files[0].Name+"x")
		if (p.Key(files[0]) == before) != same || p.Key(files[0]) == p.Key(files[1]) {
			t.Errorf("reading %b, a new name should keep the key: %t", reads, same)
		}
	}
}

func TestMemoKeepsNoFailure(t *testing.T) {
	var memo step.Memo[int]
	calls := 0
	work := func() (int, error) {
		if calls++; calls == 1 {
			return 0, errors.New("once")
		}
		return calls, nil
	}
	_, err := memo.Get(1, work)
	second, _ := memo.Get(1, work)
	third, _ := memo.Get(1, work)
	if err == nil || second != 2 || third != 2 {
		t.Errorf("%v, %d, %d", err, second, third)
	}
}
