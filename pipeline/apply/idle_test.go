//go:build unix

package apply

import (
	"fmt"
	"testing"
	"time"
)

func TestIdleRunsDoNotPileUp(t *testing.T) {
	w, now := realWorld(t), time.Now()
	w.options.Now = func() time.Time { return now }
	record := func(job, input string) {
		now = now.Add(time.Minute)
		w.check(w.RecordIdle(Outcome{Job: job, Inputs: []string{input}}))
	}
	wantKept := func(n int) []IdleRun {
		t.Helper()
		stored, err := w.disk.List(w.path(idleDir))
		w.check(err)
		runs := w.IdleRuns()
		w.want(len(stored) == n && len(runs) == n && runs[0].Time.Equal(now), "%d files for %+v", len(stored), runs)
		return runs
	}
	record("nightly", "/a")
	record("nightly", "/a")
	wantKept(1)

	for i := range 2 * mostIdle {
		record("hook", fmt.Sprint("/", i))
	}
	w.want(wantKept(mostIdle + 1)[mostIdle].Job == "nightly", "one job has pushed out another")

	now = now.Add(journalLife)
	record("later", "/a")
	last := wantKept(1)[0]

	w.check(w.disk.SetTail(w.path(idleDir, last.name()), 20, nil))
	w.want(len(w.IdleRuns()) == 0, "a torn file gave %+v", w.IdleRuns())
	record("later", "/a")
	wantKept(1)
}
