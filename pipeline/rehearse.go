package pipeline

import (
	"errors"
	"slices"

	"filemill/pipeline/tree"
	"filemill/rules/option"
)

// mostRounds is how often files are taken out of a run to make it come to rest.
// Each round takes out all that the rehearsal blames, so more than two are rare.
const mostRounds = 12

const unstable = "unstable"

var errRestless = tree.Failf(unstable, "the job's next run would change things again, whichever files this one left alone, so nothing is done: "+
	"split the job in two, or use one-step commands")

// planToRest plans the run so that the next one changes nothing. It rehearses
// that run on a snapshot of the planned tree, fails the files that would be the
// cause of a change, and plans again without them.
func (r *run) planToRest() error {
	for range mostRounds {
		if err := r.plan(); err != nil || r.last.Empty() || r.goesUnnoticed() {
			return err
		}
		if r.keepRules() {
			continue
		}
		next, err := r.rehearse(true, (*run).plan)
		if next == nil || err != nil {
			return err
		}
		if !r.blame(next) {
			break
		}
	}
	return errRestless
}

// goesUnnoticed reports whether the next run would meet nothing that this one
// does, and so would make the same of the same files. That saves the rehearsal.
func (r *run) goesUnnoticed() bool {
	return !r.job.Does.Move && len(r.job.Tables) == 0 && !r.LeftAny() &&
		!slices.ContainsFunc(r.last.Written(), func(f *tree.File) bool { return !f.SureToBeClaimed() && r.IsInput(f) })
}

// confirmRest rehearses the next run once more if files were failed as unstable,
// since that run will try them again.
func (r *run) confirmRest() error {
	for _, why := range r.keptOut {
		if why.note.Code != unstable || r.last.Empty() {
			continue
		}
		next, err := r.rehearse(false, (*run).planToRest)
		if next != nil && err == nil {
			return errRestless
		}
		return err
	}
	return nil
}

// rehearse plans the job's next run with the function given: first with the index of outputs, and then
// as on a machine that has none. It returns the first of those that would change anything, or nil.
// withoutUnstable keeps out the files that this run has failed as unstable.
func (r *run) rehearse(withoutUnstable bool, plan func(*run) error) (*run, error) {
	for _, forgets := range []bool{false, true} {
		next := r.nextRun(withoutUnstable)
		next.Forgets = forgets
		err := plan(next)
		if _, refused := errors.AsType[*option.Error](err); refused || errors.Is(err, errRestless) {
			continue // A run that is refused changes nothing.
		}
		if err != nil || !next.last.Empty() {
			return next, err
		}
		if !next.Recalled() {
			break
		}
	}
	return nil, nil
}

// nextRun returns the run that would follow r's last pass, with the same paths.
// A file that was named is followed to its new place.
func (r *run) nextRun(withoutUnstable bool) *run {
	next := r.newRun(r.last.After(), r)
	named := map[string]*tree.File{}
	if len(r.scanner.roots) < len(r.inputs) {
		for f := range r.last.All {
			named[f.Source.Path()] = f
		}
	}
	for _, in := range r.inputs {
		if f := named[in.dir.Join(in.name)]; in.name != "" && f != nil {
			if r.last.Fate(f).Leaves {
				continue
			}
			in.dir, in.name, in.path = f.Dir, f.Name, f.Path()
		}
		in.dir, in.root = next.tree.Known(in.dir.Path), next.tree.Known(in.root.Path)
		next.inputs = append(next.inputs, in)
	}
	next.lacking, next.roots = r.lacking, r.roots
	next.scan()
	next.tree.First = next.tree.Known(r.tree.First.Path)
	if r.tree.Top != nil {
		next.tree.Top = next.tree.Known(r.tree.Top.Path)
	}
	if len(r.keptOut) == 0 {
		return next
	}
	for _, source := range next.sources {
		if why, ok := r.keptOut[source.Path()]; ok && (withoutUnstable || why.note.Code != unstable) {
			next.keepOut(source, why)
		}
	}
	return next
}
