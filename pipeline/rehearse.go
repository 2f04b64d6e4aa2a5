package pipeline

import (
	"slices"

	"filemill/pipeline/step"
)

// rehearse plans the job's next run on the files that this one moves, and fails
// those that would not stay: under cron they would never come to rest.
func (pl *planner) rehearse(run *step.Run) error {
	type place struct {
		dir  *step.Folder
		name string
	}
	moved := run.Rehearse()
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
	for i, f := range moved {
		end := *f
		end.Dir, end.Name = ends[i].dir, ends[i].name
		switch {
		case f.Trashed():
			run.Drop(f, step.Failf("unstable", "this run would move it to %s, and the next would trash it there: change the order of the steps, or their conditions", end.Rel()))
		case ends[i] != place{f.Dir, f.Name}:
			run.Drop(f, step.Failf("unstable", "this run would move it to %s, and the next to %s: add a `when` that leaves the new name alone, or use the one-step command to do it once",
				end.Rel(), f.Rel()))
		}
	}
	return err
}
