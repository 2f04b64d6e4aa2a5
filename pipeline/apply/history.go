package apply

import (
	"cmp"
	"errors"
	"fmt"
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
	HadErrors    Status = "had errors"  // its changes were made, but some file failed
	Failed       Status = "failed"      // it had errors, and changed nothing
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
	Changes int   // the ops done and the bookmarks moved or, if there are none, the folders made and pruned
	Held    int64 // bytes that purge would free
	Status  Status
	Undoes  string      // for an undo, the id of the run that it took back
	Exit    int         // its exit code, or NoExit
	Warned  bool        // it exited with 0, but had warnings or skipped files
	Times   int         // how many runs have Failed in the same way; Time is that of the last
	Notes   []plan.Note // from Settle and Details, and of a run that Failed
	Printed string      // from Details: the start of the data that it printed
}

// NoExit is the Exit of a run that was killed, or that a release with journals of version 1 made.
const NoExit = -1

// History returns the runs, newest first.
func (s *State) History() ([]Run, error) {
	runs := s.failures()
	for _, dir := range []string{activeDir, runsDir} {
		ids, err := s.runIDs(dir)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			if run, ok := s.describe(dir, id); ok {
				runs = append(runs, run)
			}
		}
	}
	slices.SortFunc(runs, func(a, b Run) int { return cmp.Or(b.Time.Compare(a.Time), strings.Compare(b.ID, a.ID)) })
	return runs, nil
}

// describe reports false for a journal that is gone or of a run that never began.
func (s *State) describe(dir, id string) (Run, bool) {
	if run, holdings, ok := s.totalled(dir, id); ok {
		return s.withHeld(s.withExit(run), holdings), true
	}
	j, err := s.readBrief(dir, id)
	if err != nil {
		start, _ := runTime(id)
		return s.withHeld(Run{ID: id, Time: start, Status: Damaged, Exit: NoExit}, s.holdings(id, nil)), !isAbsent(err)
	}
	return s.withHeld(s.withExit(j.describe()), s.holdings(id, j)), j.begun
}

// withHeld adds what the run has in its holding folders.
func (s *State) withHeld(run Run, holdings []string) Run {
	for _, dir := range holdings {
		run.Held += s.sizeOf(dir)
	}
	return run
}

// withExit adds what was recorded once the run's journal had ended.
func (s *State) withExit(run Run) Run {
	if e, ok := s.readExit(run.ID); ok {
		const stopped = 130
		run.Warned = e.number == 0 // Record keeps that code only for the sake of the notes.
		if run.Exit = e.number; run.Status == Done && run.Exit == stopped {
			run.Status = Interrupted
		} else if run.Status == Done && run.Exit != 0 {
			run.Status = HadErrors
		}
	}
	return run
}

// Details returns a run with its notes, and the changes that it made as a plan without content.
func (s *State) Details(id string) (Run, *plan.Plan, error) {
	noRun := fmt.Errorf("%w %q: see filemill history", ErrNoRun, id)
	if !IsRunID(id) {
		return Run{}, nil, noRun
	}
	for _, dir := range []string{runsDir, activeDir} {
		j, err := s.readJournal(dir, id)
		if isAbsent(err) {
			continue
		} else if err != nil {
			return Run{}, nil, err
		}
		run := s.withHeld(s.withExit(j.describe()), s.holdings(id, j))
		if e, ok := s.readExit(id); ok {
			r, _ := s.readReport(e.report) // The report may have expired; the run then has no notes.
			run.Notes = r.Notes
		}
		run.Printed = s.readPrinted(id)
		return run, j.asPlan(run.Notes), nil
	}
	for _, run := range s.failures() {
		if run.ID == id {
			return run, &plan.Plan{Job: run.Job, Inputs: run.Inputs, Notes: run.Notes}, nil
		}
	}
	return Run{}, nil, noRun
}

// ErrNoRun says that an id is no run's.
var ErrNoRun = errors.New("there is no run")

func (j *journal) asPlan(notes []plan.Note) *plan.Plan {
	p := &plan.Plan{Job: j.job, Inputs: j.inputs, Undoes: j.undoes, Notes: notes, Books: []plan.Book{{}}}
	for i := range j.ops {
		if o := &j.ops[i]; o.complete() {
			made := plan.Op{Kind: o.Kind, Append: o.Append, Delete: o.Delete, Grace: o.Grace, From: o.From}
			if o.Kind != plan.Trash {
				made.To = o.To
			}
			p.Ops = append(p.Ops, made)
		}
	}
	for _, f := range j.made {
		if f.listed && f.done {
			p.Folders = append(p.Folders, f.path)
		}
	}
	for _, f := range j.prune {
		if f.done {
			p.Prune = append(p.Prune, f.path)
		}
	}
	j.taken(func(path string, _ bool) { p.Books[0].Moves = append(p.Books[0].Moves, plan.BookmarkMove{Path: path}) })
	return p
}

func (j *journal) describe() Run {
	run := Run{ID: j.id, Job: j.job, Inputs: j.inputs, Time: time.Unix(0, j.time), Changes: j.changes(), Status: j.status(), Undoes: j.undoes}
	switch {
	case j.version == 1 || j.interrupted || !j.ended:
		run.Exit = NoExit
	case j.hadErrors || !j.allComplete():
		run.Exit = 1
	}
	return run
}

func (j *journal) changes() (count int) {
	for i := range j.ops {
		if j.ops[i].changed() {
			count++
		}
	}
	if j.taken(func(string, bool) { count++ }); count > 0 {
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
	var undone, left bool // some change has been taken back; some has not
	for i := range j.ops {
		o := &j.ops[i]
		undone = undone || o.undone
		left = left || o.changed() && !o.undone
	}
	j.taken(func(_ string, isUndone bool) { undone, left = undone || isUndone, left || !isUndone })
	switch {
	case !j.ended:
		return Unsettled
	case j.undoEnded && !left:
		return Undone
	case undone:
		return PartlyUndone
	case j.interrupted:
		return Interrupted
	case !j.allComplete():
		return PartlyDone
	case j.hadErrors:
		return HadErrors
	}
	return Done
}

// sizeOf returns the bytes at and below path that can be seen.
func (s *State) sizeOf(path string) (size int64) {
	stamp, err := s.disk.Lstat(path)
	if err != nil || !stamp.Mode.IsDir() {
		return stamp.Size
	}
	for name := range s.disk.Names(path) {
		size += s.sizeOf(filepath.Join(path, name))
	}
	return size
}
