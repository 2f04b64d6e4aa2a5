package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"

	"filemill/internal/app"
	"filemill/pipeline/apply"
	"filemill/pipeline/output"
	"filemill/pipeline/plan"
)

// conductor takes a plan from its preview to its exit code. It is the only
// place that knows whether a run is a dry one.
type conductor struct {
	*session
	yes, dryRun, check         bool
	quiet, strict, json, patch bool
	save                       string
	// replans says that this is a job on files, and not an undo, a saved plan or piped text.
	// Under --yes its plan can be made again without the files that changed.
	replans bool
	// previewed says that this is a saved plan or an undo, which is how an agent applies what it has shown.
	previewed bool
	editor    *editor       // nil unless a person can correct the plan
	data      *bytes.Buffer // what the job printed, under --json
	outcome   apply.Outcome
	killed    []apply.Run // that this command has settled
	// applied, if not nil, is told which ops of a plan were carried out.
	applied func(p *plan.Plan, done []bool)
}

func (s *session) conductor() *conductor {
	f := s.flags
	c := &conductor{session: s, check: f.Bool("check"), quiet: f.Bool("quiet"), strict: f.Bool("strict"),
		json: f.Bool("json"), patch: f.Bool("patch"), save: f.String("save")}
	c.dryRun = f.Bool("dry-run") || c.check || f.Bool("show-prompt")
	c.yes = f.Bool("yes") && !c.dryRun
	return c
}

// asks reports whether a person will be asked.
func (c *conductor) asks() bool {
	return c.canAsk && !c.yes && !c.dryRun && !c.json && !c.patch && c.save == ""
}

// conduct previews what propose gives and, if it may, applies it.
func (c *conductor) conduct(propose func(without []string) (*app.Proposal, error)) (err error) {
	defer func() { err = c.record(err) }()
	if c.json && c.patch {
		return usagef("--json and --patch both go to standard output: choose one")
	}
	if err := c.settle(); err != nil {
		return err
	}
	var overdue []plan.Note
	if c.yes && c.replans { // Even a job with nothing to change frees the disk. An undo must not: it may want those files.
		if overdue, err = c.Expire(c.ctx, c.waiting); err != nil {
			return err
		}
	}
	const mostPlans = 4
	var without []string
	for attempt := 1; ; attempt++ {
		p, err := propose(without)
		if err != nil {
			return err
		}
		p.Notes = slices.Concat(c.killedNotes(p.Plan), overdue, p.Notes)
		err = c.carryOut(p)
		p.Close()
		if errors.Is(err, errCorrected) {
			continue
		}
		var stale *apply.StaleError
		if !errors.As(err, &stale) || !c.yes || !c.replans || attempt == mostPlans {
			return err
		}
		without = append(without, stale.Paths...)
		c.say("Files changed while this was planned, so it is planned again without them.")
	}
}

// settle finishes off killed runs if this one may apply, and otherwise only reports them.
func (c *conductor) settle() (err error) {
	if c.yes || c.asks() {
		c.killed, err = c.Settle(c.ctx, c.waiting)
	} else {
		c.killed, _ = c.State.Unsettled() // A preview needs no state.
	}
	return err
}

// killedNotes returns the warnings about the killed runs, other than one which p undoes.
func (c *conductor) killedNotes(p *plan.Plan) (notes []plan.Note) {
	for _, run := range c.killed {
		message := "run %s was killed part way; nothing is lost, and `filemill undo %[1]s` takes back what it did"
		if run.Status == apply.Unsettled || run.Status == apply.Damaged {
			message = "run %s was killed part way, and some of its files may have temporary names; the next command that may apply settles it"
		} else if run.Changes == 0 {
			message = "run %s was killed before it had made a change, and what it had begun is taken back"
		}
		if run.ID != p.Undoes {
			notes = append(notes, plan.Note{Code: "killed_run", Message: fmt.Sprintf(message, run.ID)})
		}
		notes = append(notes, run.Notes...)
	}
	return notes
}

func (c *conductor) waiting() { c.say("Waiting for another run to finish...") }

func (c *conductor) carryOut(p *app.Proposal) error {
	c.applyStrict(p.Notes)
	if c.strict && c.replans && p.Stats.Files == 0 && len(p.Notes) == 0 {
		p.Notes = append(p.Notes, plan.Note{Level: plan.Failed, Code: "no_match", Message: "no file matched"})
	}
	if err := c.saveOrFreeze(p.Plan); err != nil {
		return err
	}
	c.recordPlan(p.Plan, nil)
	// Data is printed before its bookmarks move or its files are deleted for good, so that nothing is lost if printing fails.
	if !c.yes || len(p.Taken()) > 0 || p.DeletesForGood() {
		if err := p.PrintData(); err != nil {
			return err
		}
	}
	agreed, err := c.present(p)
	if err != nil {
		return err
	}
	// An undo with nothing left to do must still be recorded, or the next would not walk back.
	if !agreed || p.Empty() && p.Undoes == "" {
		if agreed {
			c.State.KeepIdle(p.Books)
		}
		return c.finish(p, nil, nil)
	}
	return c.apply(p)
}

// saveOrFreeze readies a plan that is not applied at once, so that it is refused if its files change meanwhile.
func (c *conductor) saveOrFreeze(p *plan.Plan) error {
	switch {
	case c.save != "":
		return app.SavePlan(p, c.Abs(c.save))
	case c.asks():
		return app.Freeze(p)
	default:
		return nil
	}
}

// applyStrict turns warnings into errors, under --strict.
func (c *conductor) applyStrict(notes []plan.Note) {
	for i := 0; c.strict && i < len(notes); i++ {
		notes[i].Level = plan.Failed
	}
}

func (c *conductor) apply(p *app.Proposal) error {
	bar := c.progress(c.quiet)
	bar.Begin("apply", len(p.Ops))
	result, err := c.Apply(c.ctx, p.Plan, c.waiting, bar.Set)
	bar.Stop()
	if result.Run == "" && err != nil {
		return err
	}
	if c.applied != nil {
		c.applied(p.Plan, result.Done)
	}
	c.applyStrict(result.Notes)
	return c.finish(p, &result, err)
}

// finish says how the run ended. result is nil if nothing was applied.
func (c *conductor) finish(p *app.Proposal, result *apply.Result, stopped error) error {
	var late []plan.Note
	if result != nil {
		late = result.Notes
	}
	if stopped != nil {
		late = append(late, app.Notes(stopped)...)
	}
	p.Notes = append(p.Notes, late...)
	c.recordPlan(p.Plan, result)
	if err := p.PrintData(); err != nil {
		return err
	}
	if err := c.report(p, result, late); err != nil {
		return err
	}
	if os.Getenv("GITHUB_ACTIONS") == "true" {
		c.annotate(p.Plan, c.check)
	}
	return c.exitCode(p.Plan)
}

func (c *conductor) exitCode(p *plan.Plan) exit {
	isFailure := func(n plan.Note) bool { return n.Level == plan.Failed && (!c.check || n.Code != output.NotOurs) }
	switch {
	case c.ctx.Err() != nil:
		return interrupted
	case slices.ContainsFunc(p.Notes, isFailure):
		return failed
	case c.check && (!p.Empty() || p.Stats.Blocked > 0):
		return wouldChange
	default:
		return done
	}
}
