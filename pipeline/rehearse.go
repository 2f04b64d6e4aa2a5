package pipeline

import (
	"cmp"
	"slices"

	"filemill/pipeline/step"
	"filemill/rules/value"
)

// rehearse plans the job's next run on the files that this one moves, and fails
// those that would not stay: under cron they would never come to rest.
func (pl *planner) rehearse(run *step.Run) error {
	type place struct {
		dir  *step.Folder
		name string
	}
	// Between two renames, files can meet under names that neither ends with.
	// Who gets which then depends on all of them, and on their order.
	chained := pl.job.Effects.Renames > 1
	moved := run.Rehearse(chained)
	if chained {
		slices.SortFunc(moved, func(a, b *step.File) int {
			return cmp.Or(value.CompareText(a.Dir.Path, b.Dir.Path), value.CompareText(a.Name, b.Name))
		})
	}
	ends := make([]place, len(moved))
	for i, f := range moved {
		ends[i] = place{f.Dir, f.Name}
	}
	quiet := *pl
	quiet.Trace = nil
	files, err := quiet.meeting(run, nil, pl.job.When, slices.Clone(moved))
	if err == nil {
		err = quiet.steps(run, files, true)
	}
	run.EndRehearsal()
	fix := "add a `when` that leaves the new name alone"
	if chained {
		fix = "join the renames in one pattern, " + fix
	}
	for i, f := range moved {
		end := *f
		end.Dir, end.Name = ends[i].dir, ends[i].name
		switch {
		case f.Trashed():
			run.Drop(f, step.Failf("unstable", "this run would move it to %s, and the next would trash it there: change the order of the steps, or their conditions", end.Rel()))
		case ends[i] != place{f.Dir, f.Name}:
			run.Drop(f, step.Failf("unstable", "this run would move it to %s, and the next to %s: %s, or use the one-step command to do it once", end.Rel(), f.Rel(), fix))
		}
	}
	return err
}
