package apply

import (
	"errors"
	"fmt"
	"slices"

	"filemill/pipeline/plan"
)

// ErrNothingToUndo is PlanUndo's answer when no run is left to undo.
var ErrNothingToUndo = errors.New("nothing to undo")

// PlanUndo returns the plan that takes back a run: the one with that id, the
// last of the job with that name, or with "" the last of all. Runs that have
// been undone are passed over. What cannot be taken back without discarding
// later work is a Failed note, and can be tried again.
func (s *State) PlanUndo(runOrJob string) (*plan.Plan, error) { return s.PlanUndoOnly(runOrJob, nil) }

// PlanUndoOnly is PlanUndo for some of the run's files, or with nil for all. The rest can be undone later.
func (s *State) PlanUndoOnly(runOrJob string, only Only) (*plan.Plan, error) {
	active, err := s.runIDs(activeDir)
	if err != nil {
		return nil, err
	}
	ids, err := s.runIDs(runsDir)
	if err != nil {
		return nil, err
	}
	ids = slices.Concat(ids, active)
	if slices.Contains(ids, runOrJob) {
		ids = []string{runOrJob}
	}
	slices.Sort(ids)
	known := runOrJob == ""
	for _, id := range slices.Backward(ids) {
		dir := runsDir
		if slices.Contains(active, id) {
			dir = activeDir
		}
		j, err := s.readJournal(dir, id)
		if err != nil {
			return nil, err
		}
		if !j.begun || runOrJob != "" && runOrJob != id && runOrJob != j.job {
			continue
		}
		known = true
		if p, err := s.planUndoOf(j, dir, runOrJob == id, only); p != nil || err != nil {
			return p, err
		}
	}
	if !known {
		return nil, fmt.Errorf("%w: no run has the id or job name %q; see filemill history", ErrNothingToUndo, runOrJob)
	}
	return nil, ErrNothingToUndo
}

// planUndoOf returns nil if the run has nothing left to undo, so that the one before is tried.
func (s *State) planUndoOf(j *journal, dir string, named bool, only Only) (_ *plan.Plan, err error) {
	switch {
	case !j.ended:
		return nil, fmt.Errorf("run %s has not ended, or was cut short: run filemill undo, without --dry-run and with its disks connected, to tidy up after it first", j.id)
	case j.undoes != "" && named:
		return nil, fmt.Errorf("run %s is itself an undo: to do the work again, run the job again", j.id)
	case j.undoes != "" || j.changes() == 0:
		return nil, nil
	}
	if only != nil {
		if p := s.invert(j, only); !p.Empty() || len(p.Notes) > 0 {
			return p, nil
		}
		if j, err = s.readJournal(dir, j.id); err != nil {
			return nil, err
		}
	}
	p := s.invert(j, nil)
	if j.undoEnded && p.Empty() && !slices.ContainsFunc(p.Notes, func(n plan.Note) bool { return n.Level == plan.Failed && !IsForGood(n) }) {
		if named && slices.ContainsFunc(p.Notes, IsForGood) {
			return nil, fmt.Errorf("%w: what is left of run %s was deleted for good", ErrNothingToUndo, j.id)
		}
		return nil, nil
	}
	if only != nil {
		return nil, fmt.Errorf("%w: --only matches none of the changes that are left of run %s; see filemill history %[2]s", ErrNothingToUndo, j.id)
	}
	return p, nil
}

// readOrigin reads the journal of the run that p undoes, and checks that p fits it.
func (s *State) readOrigin(p *plan.Plan) (*journal, error) {
	if !IsRunID(p.Undoes) {
		return nil, fmt.Errorf("the plan undoes %q, which is no run's id", p.Undoes)
	}
	j, err := s.readBrief(runsDir, p.Undoes)
	if err == nil && slices.ContainsFunc(j.ops, func(o op) bool { return o.movedByCopy() }) { // Those come back with their stamps.
		j, err = s.readJournal(runsDir, p.Undoes)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot undo run %s: %w", p.Undoes, err)
	}
	for i := range p.Ops {
		if first := p.Ops[i].Reverts; first < 0 || first >= len(j.ops) {
			return nil, fmt.Errorf("the plan undoes a change that run %s did not make", j.id)
		} else if j.ops[first].undone {
			return nil, &StaleError{Paths: []string{p.Ops[i].Subject()}}
		}
	}
	return j, nil
}

// markUndone tells the journal of the run being undone which of its ops are gone.
func (r *run) markUndone() (err error) {
	if r.undoes == "" {
		return nil
	}
	if err := r.state.flush(r.journal); err != nil {
		return err
	}
	if r.origin == nil {
		if r.origin, err = r.state.readBrief(runsDir, r.undoes); isAbsent(err) {
			return nil
		} else if err != nil {
			return err
		}
	}
	first := r.state.runOf(r.origin)
	for i := range r.ops {
		o := &r.ops[i]
		if !o.complete() || o.Reverts < 0 || o.Reverts >= len(first.ops) {
			continue
		}
		reverted := &first.ops[o.Reverts]
		if reverted.undone = true; reverted.info() != "" {
			r.touch(reverted.info())
		}
		if err := first.removeInfo(reverted); err != nil && !isLasting(err) {
			return err
		}
	}
	r.markMovesUndone(first.journal)
	for _, holding := range r.state.holdings(first.id, first.journal) {
		if _, err := r.rmdir(holding, true); err != nil {
			return err
		}
	}
	if err := r.sync(nil); err != nil {
		return err
	}
	first.undoEnded = !r.interrupted && !slices.ContainsFunc(r.made, func(f folder) bool { return f.listed && !f.done })
	first.add(undoneRecord)
	if err := r.state.flush(first.journal); err != nil {
		return err
	}
	r.state.keepTotals(first.journal)
	return nil
}
