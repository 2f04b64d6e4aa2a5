package watch

import (
	"maps"
	"slices"
	"time"

	"filemill/pipeline"
	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

// Round is one run of the job.
type Round struct {
	*files
	now       time.Time
	onlyReads bool
	waiting   map[string]bool       // the files that it left out
	left      map[string]plan.Stamp // files.final after this round
	holds     bool                  // a shared output waits for those files
}

func (f *files) begin(now time.Time, onlyReads bool) *Round {
	return &Round{files: f, now: now, onlyReads: onlyReads, waiting: map[string]bool{}, left: map[string]plan.Stamp{}}
}

// Gate is the run's pipeline.Gate. It keeps out the files that are still changing.
// Where that has gone on too long, a job that only reads takes them as they
// are, as it would from cron, and any other job goes on without them.
func (r *Round) Gate(path string, stamp plan.Stamp) pipeline.Passage {
	if r.atRest(path, withContents(path, stamp)) {
		return pipeline.Take
	}
	overdue := r.overdue(r.heldSince, r.now)
	if r.onlyReads && (overdue || r.overdue(r.pending[path].first, r.now)) {
		return pipeline.Take
	}
	if r.waiting[path] = true; overdue {
		return pipeline.Ignore
	}
	return pipeline.Await
}

// atRest goes by the file's own time, since events lag and get lost. A file
// whose time is ahead of ours must be seen twice with the same stamp.
func (r *Round) atRest(path string, stamp plan.Stamp) bool {
	c, isPending := r.pending[path]
	rested := !isPending || r.now.Sub(c.last) >= r.settle
	switch {
	case isPending && r.families.isChanging(path, r.now, r.settle):
	case rested && r.now.Sub(changedAt(stamp)) >= r.settle:
		return true
	case stamp == r.final[path] || rested && stamp == c.stamp:
		r.left[path] = stamp
		return true
	}
	if rested {
		r.markChanging(path, r.now)
	}
	c = r.pending[path]
	c.stamp = stamp
	r.pending[path] = c
	return false
}

// DropPassingNotes takes out of p what it says only because files are still changing. They get a later run.
func (r *Round) DropPassingNotes(p *plan.Plan) {
	p.Notes = slices.DeleteFunc(p.Notes, func(n plan.Note) bool {
		switch n.Code {
		case "in_use": // No event tells when it is closed, so it is looked at again and again.
			r.markChanging(n.Path, r.now)
			return false
		case "changed":
			r.waiting[n.Path] = true
			r.markChanging(n.Path, r.now)
		default:
			if stamp, err := fsys.Lstat(n.Path); err == nil && stamp.Mode.IsRegular() && n.Level != plan.Warning {
				r.Gate(n.Path, stamp) // The job's own `when` comes before the gate, and may have failed on half a file.
			}
		}
		return r.waiting[n.Path]
	})
	if len(r.waiting) > 0 {
		said := len(p.Notes)
		p.Notes = slices.DeleteFunc(p.Notes, func(n plan.Note) bool { return n.Code == "output_kept" })
		r.holds = len(p.Notes) < said
	}
}

// Applied notes how the run left the files of p, so that its own changes wake nothing.
// done tells the ops that were carried out.
func (r *Round) Applied(p *plan.Plan, done []bool) {
	for _, dir := range p.Prune {
		r.left[dir] = plan.Stamp{}
	}
	for i := range p.Ops {
		// Whatever is now at a name that the run freed has arrived since. A failed op may have touched its file, and put it back.
		if op := &p.Ops[i]; op.Subject() != "" && done[i] {
			r.left[op.Subject()] = plan.Stamp{}
		} else if op.Subject() != "" {
			r.left[op.Subject()] = look(op.Subject())
		}
	}
	for i := range p.Ops {
		if to := p.Ops[i].To.String(); to != "" && done[i] {
			r.left[to] = look(to)
		} else if _, known := r.left[to]; to != "" && !known {
			r.left[to] = plan.Stamp{}
		}
	}
}

// end keeps pending only what the round has not dealt with.
func (r *Round) end() {
	maps.DeleteFunc(r.pending, func(path string, c change) bool { return !r.waiting[path] && r.now.Sub(c.last) >= r.settle })
	r.pending = maps.Collect(maps.All(r.pending)) // A map never shrinks.
	r.final, r.lastRun = r.left, r.now
	if !r.holds {
		r.heldSince = time.Time{}
	} else if r.heldSince.IsZero() {
		r.heldSince = r.now
	}
}
