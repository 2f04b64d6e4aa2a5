package pipeline

import (
	"fmt"
	"slices"

	"filemill/jobs"
	"filemill/pipeline/facts"
	"filemill/pipeline/plan"
	"filemill/pipeline/tree"
)

// newRun returns a run on t that has no files yet. before is nil for the real one.
func (pl *planner) newRun(t *tree.Tree, before *run) *run {
	r := &run{planner: pl, tree: t, before: before, keptOut: map[string]keptOut{}}
	if before == nil {
		r.Run, r.trace = pl.session.NewRun(nil), pl.Trace
	} else {
		r.Run = pl.session.NewRun(before.last.Context)
	}
	r.scanner = newScanner(pl, r.Run, t)
	r.IsInput, r.Rescues = r.scanner.inputTest(), len(pl.job.Rescues) > 0
	return r
}

// firstRun finds the files of the real run.
func (pl *planner) firstRun(t *tree.Tree) (r *run, err error) {
	paths := pl.Paths
	if len(paths) == 0 && pl.Text == nil {
		paths = pl.job.Inputs
	}
	r = pl.newRun(t, nil)
	if r.inputs, r.lacking, err = r.scanner.resolve(paths, pl.Whole); err != nil {
		return nil, err
	}
	seen := map[*tree.Folder]bool{}
	for _, in := range r.inputs {
		if !seen[in.root] {
			seen[in.root], r.roots = true, append(r.roots, in.root.Path)
		}
	}
	if len(r.roots) == 0 {
		r.roots = []string{t.Known(pl.job.WorkDir).Path}
	}
	if r.scan(); pl.Found != nil {
		pl.Found(len(r.sources))
	}
	t.First, t.Top = t.Known(r.roots[0]), r.scanner.top()
	if len(pl.Without) > 0 {
		changed := slices.Sorted(slices.Values(pl.Without))
		for _, source := range r.sources {
			if _, ok := slices.BinarySearch(changed, source.Path()); ok {
				r.keepOut(source, keptOut{note: changedNote(source.Path())})
			}
		}
	}
	return r, t.Ctx.Err()
}

// scan finds the sources that the run's inputs give.
func (r *run) scan() {
	for _, note := range r.lacking {
		r.Note(note)
	}
	r.sources = r.scanner.scan(r.inputs, func(path string, why jobs.Reason) {
		if r.trace != nil {
			r.trace.Left(string(why))
		} else if why == jobs.NotIncluded || why == jobs.IsExcluded {
			r.refused = append(r.refused, plan.Note{Code: "no_match", Path: path, Message: "the job took no file: " + string(why)})
		}
	})
	if r.Text != nil {
		if r.text == nil {
			r.text = facts.Staged(r.Text.Content, r.Now)
		}
		r.sources = append(r.sources, r.tree.Staged(r.tree.Known(r.roots[0]), r.Text.Name, r.text))
	}
	r.job.Meet(r.sources)
}

// whyNoFile returns one warning for the named files that include or exclude leaves out, if the
// job has found no other. Beside those that it takes, a shell's * or a hook may name anything.
func (r *run) whyNoFile() []plan.Note {
	if len(r.refused) == 0 || len(r.sources) > 0 {
		return nil
	}
	note := r.refused[0]
	if more := len(r.refused) - 1; more > 0 {
		note.Message += fmt.Sprintf(", and include or exclude leaves out %d more of those named", more)
	}
	return []plan.Note{note}
}
