package pipeline

import (
	"slices"

	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
)

// leftOut is the verdict on the files that a person has left out. Like any other, it keeps the
// outputs that they feed from being replaced. It is counted, and not reported.
var leftOut = plan.Note{Message: "left out"}

// choose returns the files that meet the job's `when`, without those that the
// corrections or the narrowing leave out. A rehearsal inherits what is left out.
func (r *run) choose(c *step.Context) ([]*tree.File, error) {
	narrowing := r.job.Narrowing
	if r.Rehearsing() || narrowing == nil && len(r.Corrections) == 0 {
		return r.meeting(c, r.job.Root, active(c.Files()))
	}
	for _, f := range active(c.Files()) {
		if r.Corrections[f.Source.Path()].Verb == Leave || narrowing != nil && !narrowing.Admits(f) {
			r.leaveOut(f)
		}
	}
	files, err := r.meeting(c, r.job.Root, active(c.Files()))
	if err != nil || narrowing == nil || narrowing.When == nil {
		return files, err
	}
	chosen, err := r.meeting(c, narrowing, files)
	c.Node = r.job.Root
	rest := chosen
	for _, f := range files {
		if len(rest) > 0 && rest[0] == f {
			rest = rest[1:]
		} else {
			r.leaveOut(f)
		}
	}
	return chosen, err
}

func (r *run) leaveOut(f *tree.File) {
	r.keepOut(f.Source, keptOut{note: leftOut})
	r.leftOut++
}

// countLeftOut puts the number of the files that were left out in place of the note on them.
func (r *run) countLeftOut(p *plan.Plan) {
	p.Notes = slices.DeleteFunc(p.Notes, func(n plan.Note) bool { return n == leftOut })
	p.Stats.LeftOut = r.leftOut
}
