package pipeline

import (
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
)

// choose returns the files that meet the job's `when`, without those that the
// corrections or the narrowing leave out. A rehearsal inherits what is left out.
func (r *run) choose(c *step.Context) ([]*tree.File, error) {
	narrowing := r.job.Narrowing
	if r.Rehearsing() || narrowing == nil && len(r.Corrections) == 0 {
		return r.meeting(c, r.job.Root, active(c.Files()))
	}
	if !r.joined { // No step has changed the view yet.
		corrections, err := r.Corrections.forSets(r.setsAtStart(c))
		if err != nil {
			return nil, err
		}
		r.Corrections, r.joined = corrections, true
	}
	for _, f := range active(c.Files()) {
		if r.Corrections[f.Source.Path()].Verb == Leave {
			r.leaveOut(f, step.LeftOut)
		} else if narrowing != nil && !narrowing.Admits(f) {
			r.leaveOut(f, step.PassedOver)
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
			r.leaveOut(f, step.PassedOver)
		}
	}
	return chosen, err
}

func (r *run) leaveOut(f *tree.File, why plan.Note) { r.keepOut(f.Source, keptOut{note: why}) }

// isLeftOut reports whether n only marks a file that a person has left out. No such note is shown.
func isLeftOut(n plan.Note) bool { return n == step.LeftOut || n == step.PassedOver }

// countLeftOut returns how many files a person has left out that do not go along with their sets.
func (r *run) countLeftOut() (count int) {
	if len(r.keptOut) == 0 {
		return 0
	}
	for f := range r.last.All {
		if f.Dropped() && !f.Changes() && isLeftOut(r.keptOut[f.Source.Path()].note) {
			count++
		}
	}
	return count
}
