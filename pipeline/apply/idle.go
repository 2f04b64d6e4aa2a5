package apply

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"filemill/pipeline/plan"
	"filemill/pipeline/plan/wire"
)

const (
	idleDir = "idle" // for each job and its inputs, the last run that had nothing to change
	// mostIdle is for how many different inputs one job has such a run kept.
	mostIdle = 5
)

// IdleRun is a run that had no error and nothing to change.
type IdleRun struct {
	Job    string
	Inputs []string
	Time   time.Time
	Notes  []plan.Note
}

func (r *IdleRun) code(c *wire.Coder) {
	c.Text(&r.Job)
	wire.List(c, &r.Inputs, c.Text)
	at := r.Time.UnixNano()
	wire.Int(c, &at)
	r.Time = time.Unix(0, at)
	wire.List(c, &r.Notes, func(n *plan.Note) { plan.CodeNote(c, n) })
}

func (r *IdleRun) name() string {
	return fmt.Sprintf("%016x", xxh3.HashString(r.Job+"\x00"+strings.Join(r.Inputs, "\x00")))
}

// RecordIdle keeps such a run in place of the job's last one on the same inputs. It needs no session.
func (s *State) RecordIdle(o Outcome) error {
	run := IdleRun{Job: o.Job, Inputs: o.Inputs, Time: s.options.Now(), Notes: abridged(o.Notes)}
	path := s.path(idleDir, run.name())
	_, err := s.disk.Lstat(path)
	isNew := err != nil
	if err := s.store(path, "idle", run.code); err != nil || !isNew {
		return s.unwritable(err)
	}
	_, stale := s.idleRuns()
	for _, old := range stale {
		_ = s.disk.Remove(s.path(idleDir, old.name())) // The next new one tries again.
	}
	return nil
}

// IdleRuns returns the runs that RecordIdle has kept, newest first.
func (s *State) IdleRuns() []IdleRun {
	runs, _ := s.idleRuns()
	return runs
}

// idleRuns returns apart those that are too old, or too many for their job.
func (s *State) idleRuns() (runs, stale []IdleRun) {
	var all []IdleRun
	entries, _ := s.disk.List(s.path(idleDir))
	for _, entry := range entries {
		var run IdleRun
		if ok, _ := s.readStored(s.path(idleDir, entry.Name), "idle", run.code); ok && run.name() == entry.Name { // The history does without the others.
			all = append(all, run)
		}
	}
	slices.SortFunc(all, func(a, b IdleRun) int { return b.Time.Compare(a.Time) })
	ofJob := map[string]int{}
	for _, run := range all {
		if ofJob[run.Job]++; ofJob[run.Job] > mostIdle || s.options.Now().Sub(run.Time) > journalLife {
			stale = append(stale, run)
		} else {
			runs = append(runs, run)
		}
	}
	return runs, stale
}
