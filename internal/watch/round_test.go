package watch

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"filemill/pipeline"
	"filemill/pipeline/plan"
)

// second returns a time on the tests' own clock, on which a file settles in one second.
func second(n float64) time.Time { return time.Unix(1e9, int64(n*1e9)) }

func writtenAt(n float64) plan.Stamp { return plan.Stamp{Changed: second(n).UnixNano()} }

// judge makes a run of one file.
func judge(f *files, now float64, onlyReads bool, stamp plan.Stamp, notes ...plan.Note) pipeline.Passage {
	r := f.begin(second(now), onlyReads)
	defer r.end()
	passage := r.Gate("a", stamp)
	r.DropPassingNotes(&plan.Plan{Notes: notes})
	return passage
}

func TestFileIsTakenOnceItRests(t *testing.T) {
	f := newFiles()
	if judge(f, 0.5, false, writtenAt(0)) != pipeline.Await {
		t.Error("a fresh file was taken because no event had told of it")
	}
	if f.notice("a", false, second(1.2)); f.due(second(2)) || !f.due(second(2.2)) {
		t.Error("a run is not due exactly when the file has rested")
	}
	if judge(f, 2.2, false, writtenAt(1.2)) != pipeline.Take || len(f.pending)+len(f.final) > 0 {
		t.Errorf("a rested file was not taken and forgotten: %+v", f)
	}
}

func TestFileFromAClockThatIsAhead(t *testing.T) {
	f, ahead := newFiles(), writtenAt(5000)
	for i, want := range []pipeline.Passage{pipeline.Await, pipeline.Take, pipeline.Take, pipeline.Take} {
		if got := judge(f, float64(i), false, ahead); got != want {
			t.Errorf("run %d: %v, want %v", i, got, want)
		}
	}
}

func TestRestlessFileHoldsUpNoOther(t *testing.T) {
	f := newFiles()
	f.lastRun = second(0)
	f.notice("done", false, second(0))
	if f.notice("growing", false, second(2.9)); f.due(second(2.9)) || !f.due(second(3)) {
		t.Error("a complete file does not wait just three seconds for its burst")
	}
}

func TestFileThatNeverRests(t *testing.T) {
	kept := plan.Note{Code: "output_kept", Path: "all.csv"}
	for _, c := range []struct {
		onlyReads bool
		notes     []plan.Note
		want      pipeline.Passage
	}{{true, nil, pipeline.Take}, {false, nil, pipeline.Await}, {false, []plan.Note{kept}, pipeline.Ignore}} {
		f := newFiles()
		first := judge(f, 0, c.onlyReads, writtenAt(0), c.notes...)
		f.notice("a", false, second(patience))
		if !f.due(second(patience)) || first != pipeline.Await || judge(f, patience, c.onlyReads, writtenAt(patience)) != c.want {
			t.Errorf("%+v went otherwise", c)
		}
	}
}

func TestFileWaitsForItsSidecar(t *testing.T) {
	f := newFiles()
	f.notice("a", false, second(0))
	f.families.notice("a.xmp", second(0.9), time.Second)
	if judge(f, 1, false, writtenAt(0)) != pipeline.Await || judge(f, 2, false, writtenAt(0)) != pipeline.Take {
		t.Error("the file was not taken just when its sidecar had rested")
	}
}

func TestOwnChangesWakeNothing(t *testing.T) {
	dir, f := t.TempDir(), newFiles()
	from, to := filepath.Join(dir, "from"), filepath.Join(dir, "to")
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(to, "moved")
	r := f.begin(second(0), false)
	r.Applied(&plan.Plan{Ops: []plan.Op{{Kind: plan.Move, From: plan.PathOf(from), To: plan.PathOf(to)}}}, []bool{true})
	r.end()
	for _, want := range []int{0, 2} {
		f.notice(from, false, second(1))
		if f.notice(to, false, second(1)); len(f.pending) != want {
			t.Errorf("pending: %v, want %d", f.pending, want)
		}
		write(from, "a newcomer")
		write(to, "an edit by the user")
	}
}
