package pipeline

import (
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
)

// run is one run of the job: the real one, or a rehearsal of a later one.
type run struct {
	*planner
	*step.Run
	tree    *tree.Tree
	before  *run  // that a rehearsal follows
	trace   Trace // nil in a rehearsal
	scanner *scanner
	inputs  []input
	lacking []plan.Note // of the inputs that are not there
	refused []plan.Note // for each named file that include or exclude leaves out
	sources []*tree.Source
	roots   []string
	tables  []loadedTable
	claimed bool
	wholes  map[*tree.Folder]wholes
	// keptOut has the files that the planner has taken out of the run, by path.
	keptOut map[string]keptOut
	joined  bool // the corrections have been widened to whole sets
	// redirects says that the passes end with the corrections.
	redirects bool

	// What the pass that stands has come to.
	last    step.Pass
	taken   int
	emptied []string
	spared  map[string]bool // the wholes that have kept files from a step
}

// keptOut is why a file is out of a run for a reason that lies outside the job's steps.
type keptOut struct {
	note    plan.Note
	ignored bool // it is as if it were not there
}

func (r *run) keepOut(s *tree.Source, why keptOut) {
	r.keptOut[s.Path()] = why
	if why.ignored {
		s.SetStanding(tree.Own)
	} else {
		r.Impose(s, why.note)
	}
}

// keepOutOnce is keepOut for a file of the job's that is not kept out yet. It reports whether f was one.
func (r *run) keepOutOnce(f *tree.File, note plan.Note) bool {
	if _, out := r.keptOut[f.Source.Path()]; out || !f.Taken() {
		return false
	}
	r.keepOut(f.Source, keptOut{note: note})
	return true
}

func changedNote(path string) plan.Note {
	return plan.Note{Level: plan.Skipped, Code: "changed", Path: path, Message: "changed while the run was being planned: it is left for the next run"}
}

// plan makes passes until one stands. That ends, because a pass is void only if
// it has taken a file out of the run or learned something of a file's fate, and
// neither is ever taken back.
func (r *run) plan() error {
	for {
		r.last = r.NewPass(r.tree, r.sources, r.job.Root)
		if err := r.pass(r.last); err != nil || !r.last.Again() {
			return err
		}
	}
}

// pass plans the job once.
func (r *run) pass(p step.Pass) error {
	c := p.Context
	r.spared = map[string]bool{}
	c.Steps = func(steps []*step.Node, files []*tree.File) error { return r.steps(c, steps, files) }
	if r.trace != nil {
		r.trace.Pass()
	}
	if err := r.useTables(c); err != nil {
		return err
	}
	if err := r.claim(c); err != nil {
		return err
	}
	files, err := r.choose(c)
	if err != nil {
		return err
	}
	files = outermost(files)
	r.taken = len(files)
	r.judge(files)
	if err := r.steps(c, r.job.Steps, files); err != nil {
		return err
	}
	p.EndChecks()
	if err := r.rescue(p); err != nil {
		return err
	}
	if err := r.redirect(p); err != nil {
		return err
	}
	if err := p.Finish(); err != nil || p.Again() {
		return err
	}
	if err := r.guard(p); err != nil || p.Again() {
		return err
	}
	if r.job.Prune {
		r.emptied = c.Prune()
	}
	return nil
}

// judge keeps out the files that the Gate does not let through.
func (r *run) judge(files []*tree.File) {
	if r.Gate == nil || r.Rehearsing() {
		return
	}
	for _, f := range files {
		source := f.Source
		stamp, err := source.Content().Stat()
		if err != nil {
			continue // The job's own steps will report it.
		}
		if passage := r.Gate(source.Path(), *stamp); passage != Take {
			r.keepOut(source, keptOut{note: changedNote(source.Path()), ignored: passage == Ignore})
		}
	}
}

// rescue puts the files that failed in an earlier pass through on_error.
func (r *run) rescue(p step.Pass) error {
	for _, onError := range r.job.Rescues {
		if p.Again() {
			break
		}
		files := p.ToRescue(onError)
		if r.trace != nil && len(files) > 0 {
			r.trace.Rescue(onError, files[0])
		}
		if err := r.steps(p.Context, onError.Steps, files); err != nil {
			return err
		}
		p.EndChecks()
	}
	return nil
}
