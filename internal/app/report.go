package app

import (
	"context"
	"errors"
	"slices"

	"filemill/pipeline/apply"
	"filemill/pipeline/plan"
	"filemill/pipeline/preview"
	"filemill/pipeline/tree"
	"filemill/rules/option"
)

// Mistakes returns the mistakes in a job or a command that err holds, in order.
func Mistakes(err error) []*option.Error {
	var joined interface{ Unwrap() []error }
	var mistake *option.Error
	switch {
	case errors.As(err, &joined):
		var all []*option.Error
		for _, part := range joined.Unwrap() {
			all = append(all, Mistakes(part)...)
		}
		return all
	case errors.As(err, &mistake):
		return []*option.Error{mistake}
	default:
		return nil
	}
}

// Notes words an error that ended a run, for --json and for agents.
func Notes(err error) []plan.Note {
	var notes []plan.Note
	for _, m := range Mistakes(err) {
		note := plan.Note{Level: plan.Failed, Code: "usage", Message: m.Error()}
		if m.Pos.Line > 0 {
			note.Code, note.Path, note.Line = "bad_job", m.Pos.Source.Name, m.Pos.Line
		}
		notes = append(notes, note)
	}
	if notes != nil {
		return notes
	}
	note := plan.Note{Level: plan.Failed, Code: "run_failed", Message: err.Error()}
	var problem *tree.Problem
	var stale *apply.StaleError
	switch {
	case errors.As(err, &problem):
		note.Code = problem.Code
	case errors.As(err, &stale):
		note.Code, note.Path = "changed", stale.Paths[0]
	case errors.Is(err, apply.ErrNothingToUndo):
		note.Code = "nothing_to_undo"
	case errors.Is(err, context.Canceled):
		note.Code, note.Message = "interrupted", "interrupted"
	}
	return []plan.Note{note}
}

// Report describes a run for scripts and agents. result is nil if p was not
// applied; otherwise the changes are those that were made.
func Report(p *plan.Plan, result *apply.Result) *preview.Report {
	if result == nil {
		return preview.NewReport(p, "", false)
	}
	made := *p
	if slices.Contains(result.Done, false) {
		made.Ops = nil
		for i, op := range p.Ops {
			if result.Done[i] {
				made.Ops = append(made.Ops, op)
			}
		}
	}
	return preview.NewReport(&made, result.Run, result.Run != "")
}
