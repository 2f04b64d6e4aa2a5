package agent

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"filemill/internal/app"
	"filemill/pipeline/apply"
	"filemill/pipeline/plan"
	"filemill/pipeline/tree"
)

// Apply carries out the plan saved in file: one from Process, or one that lies in bounds.
func (a *Agent) Apply(ctx context.Context, file string) *Answer {
	return a.answer(ctx, func(t *turn) (*Answer, error) { return t.applySaved(file) })
}

func (t *turn) applySaved(file string) (*Answer, error) {
	if file == "" {
		return nil, usagef("plan is missing: give the plan from an answer of process, which has none if there is nothing to change")
	}
	file, store := t.Abs(file), t.store()
	if store.expire(); !store.holds(file) || filepath.Ext(file) != planExt {
		if err := t.bounds.allow(file); err != nil {
			return nil, err
		}
	}
	p, err := app.LoadAgentPlan(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, usagef("there is no plan %s: it was applied already, or it expired; call process again", file)
	} else if err != nil {
		return nil, err
	}
	defer p.Close()
	if p.Undoes != "" { // It would write to the journal of the run that it names.
		return nil, usagef("this plan is an undo: call undo instead")
	}
	answer, err := t.exclusively(func(session *apply.Session) (*Answer, error) { return t.carryOut(session, p.Plan, nothingHeld) })
	if _, stale := errors.AsType[*apply.StaleError](err); stale {
		answer, err = refusal(err), nil
		answer.Errors[0].Message = "this changed after the preview, so nothing was applied: call process again, and show the new preview"
	}
	if err == nil && answer.Applied && store.holds(file) {
		p.Close()
		_ = os.Remove(file) // It expires anyway.
	}
	return answer, err
}

// exclusively calls do once no other run is at work, and killed ones have been tidied up after.
func (t *turn) exclusively(do func(*apply.Session) (*Answer, error)) (*Answer, error) {
	killed, err := t.State.Unsettled()
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(killed, func(run apply.Run) bool { return !t.bounds.allowsAll(run.Inputs) }) {
		return nil, tree.Failf("killed_run", "a run in another folder was killed, and must be tidied up after first: "+
			"ask the person to run `filemill undo` in a terminal, which does that before it asks its question")
	}
	session, err := t.State.Lock(t.ctx, func() { t.progress.Begin("waiting for another run", 0) })
	if err != nil {
		return nil, err
	}
	defer session.Close()
	if t.killed, err = session.Settle(t.ctx); err != nil {
		return nil, err
	}
	return do(session)
}

// carryOut checks the bounds at the last moment, since a link may have been made after the preview.
func (t *turn) carryOut(session *apply.Session, p *plan.Plan, isHeld func(string) bool) (*Answer, error) {
	if err := t.bounds.admit(p, isHeld); err != nil {
		return nil, err
	}
	applied, err := t.links.applying(t.ctx, p)
	if err != nil {
		return nil, err
	}
	defer applied()
	t.progress.Begin("apply", len(p.Ops))
	told := 0
	result, err := session.Apply(t.ctx, p, func(done int) {
		t.progress.Advance(done - told)
		told = done
	})
	if err != nil && result.Run == "" {
		return nil, err
	}
	if p.Notes = append(p.Notes, result.Notes...); err != nil {
		p.Notes = append(p.Notes, app.Notes(err)...)
	}
	outcome := apply.Outcome{Run: result.Run, Job: p.Job, Inputs: p.Inputs, Notes: p.Notes}
	if p.HasErrors() {
		outcome.Exit = 1
	}
	_ = t.State.Record(outcome) // The run is done, and is to be answered even if the history misses it.
	return &Answer{Report: app.Report(p, &result)}, nil
}
