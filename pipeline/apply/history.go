package apply

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"filemill/pipeline/plan"
)

// Status is how a run stands.
type Status string

// The statuses of a Run.
const (
	Done         Status = "done"
	PartlyDone   Status = "partly done" // some of its changes failed
	Interrupted  Status = "interrupted"
	Unsettled    Status = "unsettled" // at work, or dead and not yet tidied up after
	PartlyUndone Status = "partly undone"
	Undone       Status = "undone"
	Damaged      Status = "damaged" // its journal cannot be read
)

// Run is a past run.
type Run struct {
	ID, Job string
	Inputs  []string
	Time    time.Time
	Changes int   // the ops done or, if there are none, the folders made and pruned
	Held    int64 // bytes that purge would free
	Status  Status
	Undoes  string      // for an undo, the id of the run that it took back
	Notes   []plan.Note // from Settle only
}

// History returns the runs, newest first.
func (s *State) History() ([]Run, error) {
	var runs []Run
	for _, dir := range []string{activeDir, runsDir} {
		ids, err := s.runIDs(dir)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			if run, ok := s.describe(dir, id); ok {
				run.Held = s.sizeOf(s.path(heldDir, id))
				runs = append(runs, run)
			}
		}
	}
	slices.SortFunc(runs, func(a, b Run) int { return strings.Compare(b.ID, a.ID) })
	return runs, nil
}

// describe reports false for a journal that is gone or of a run that never began.
func (s *State) describe(dir, id string) (Run, bool) {
	j, err := s.readJournal(dir, id)
	if err != nil {
		start, _ := runTime(id)
		return Run{ID: id, Time: start, Status: Damaged}, !isAbsent(err)
	}
	return j.describe(), j.begun
}

func (j *journal) describe() Run {
	return Run{ID: j.id, Job: j.job, Inputs: j.inputs, Time: time.Unix(0, j.time), Changes: j.changes(), Status: j.status(), Undoes: j.undoes}
}

func (j *journal) changes() (count int) {
	for i := range j.ops {
		if j.ops[i].changed() {
			count++
		}
	}
	if count > 0 {
		return count
	}
	for _, f := range slices.Concat(j.made, j.prune) {
		if f.done && !f.own {
			count++
		}
	}
	return count
}

func (j *journal) status() Status {
	var failed, undone, left bool
	for i := range j.ops {
		o := &j.ops[i]
		failed, undone, left = failed || !o.complete(), undone || o.undone, left || o.changed() && !o.undone
	}
	switch {
	case !j.ended:
		return Unsettled
	case j.undoEnded && !left:
		return Undone
	case undone:
		return PartlyUndone
	case j.interrupted:
		return Interrupted
	case failed:
		return PartlyDone
	}
	return Done
}

// sizeOf returns the bytes at and below path that can be seen.
func (s *State) sizeOf(path string) (size int64) {
	stamp, err := s.disk.Lstat(path)
	if err != nil || !stamp.Mode.IsDir() {
		return stamp.Size
	}
	entries, _ := s.disk.List(path)
	for _, entry := range entries {
		size += s.sizeOf(filepath.Join(path, entry.Name))
	}
	return size
}
