package cli

import (
	"cmp"
	"errors"
	"slices"

	"filemill/internal/app"
	"filemill/pipeline/apply"
	"filemill/pipeline/plan"
)

// recordJob notes the job and its paths for the history, in case the run fails before it has a plan.
func (c *conductor) recordJob(job string, paths []string) {
	c.outcome.Job = job
	for _, path := range paths {
		c.outcome.Inputs = append(c.outcome.Inputs, c.Abs(path))
	}
}

// record keeps how the run ended, for `filemill history`, and returns err. A
// run that changed nothing is kept only if nobody was there to see it.
func (c *conductor) record(err error) error {
	o := c.outcome
	code, said := errors.AsType[exit](err)
	if !said && err != nil && !errors.Is(err, errNoNews) {
		code, o.Notes = exitOf(err), slices.Concat(o.Notes, app.Notes(err))
	}
	// A failure to write the history must not hide the run's own result.
	switch o.Exit = int(code); {
	case o.Run == "" && said && code == done && c.yes && c.replans:
		_ = c.State.RecordIdle(o)
	case o.Run != "" || c.yes && o.Job != "" && code != interrupted:
		_ = c.State.Record(o)
	}
	return err
}

// recordPlan notes p for the history. result is nil until p has been applied.
func (c *conductor) recordPlan(p *plan.Plan, result *apply.Result) {
	if p.Undoes == "" {
		c.outcome.Job = cmp.Or(p.Job, c.outcome.Job)
	}
	if c.outcome.Inputs == nil {
		c.outcome.Inputs = p.Inputs
	}
	c.outcome.Notes = p.Notes
	if result != nil {
		c.outcome.Run = result.Run
	}
}
