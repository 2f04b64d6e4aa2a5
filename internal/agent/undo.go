package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"filemill/internal/app"
	"filemill/pipeline/apply"
	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
)

// Undo takes back a run, given by its id or its job's name, or with "" the last
// one in bounds. With dryRun it only previews that.
func (a *Agent) Undo(ctx context.Context, runOrJob string, dryRun bool) *Answer {
	return a.answer(ctx, func(t *turn) (*Answer, error) {
		if dryRun {
			return t.links.previewing(ctx, func() (*Answer, error) { return t.previewUndo(runOrJob) })
		}
		return t.exclusively(func(session *apply.Session) (*Answer, error) {
			if app.TookBack(t.killed, runOrJob) {
				return t.previewed(&plan.Plan{Notes: []plan.Note{{Code: "killed_run", Message: "the run was killed before it had made a change, and what it had begun is taken back"}}})
			}
			p, err := t.planUndo(runOrJob)
			if err != nil {
				return nil, err
			}
			return t.carryOut(session, p, t.isHeld)
		})
	})
}

func (t *turn) previewUndo(runOrJob string) (*Answer, error) {
	p, err := t.planUndo(runOrJob)
	if err != nil {
		return nil, err
	}
	return t.previewed(p)
}

// planUndo walks past the runs in other folders, unless one is asked for by its id.
func (t *turn) planUndo(runOrJob string) (*plan.Plan, error) {
	runs, err := t.State.History()
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		named := run.ID == runOrJob
		undoable := run.Undoes == "" && run.Status != apply.Damaged && run.Status != apply.Failed
		ofJob := runOrJob == "" || runOrJob == run.Job
		if !named && (!undoable || !ofJob) {
			continue
		}
		if !t.bounds.allowsAll(run.Inputs) {
			if named {
				return nil, t.bounds.refusal("run " + run.ID + " worked")
			}
			continue
		}
		p, err := t.State.PlanUndo(run.ID)
		switch {
		case errors.Is(err, apply.ErrNothingToUndo):
		case err != nil:
			return nil, err
		case slices.ContainsFunc(p.Notes, func(n plan.Note) bool { return n.Path != "" && t.bounds.allow(n.Path) != nil }):
			return nil, t.bounds.refusal("run " + run.ID + " worked")
		default:
			return p, t.bounds.admit(p, t.isHeld)
		}
	}
	return nil, fmt.Errorf("%w: no such run in these folders is left to take back; give the run from an answer of apply", apply.ErrNothingToUndo)
}

// isHeld reports whether path is where a run keeps what it trashed: in the
// state folder, the user's trash, or the user's trash on another disk.
func (t *turn) isHeld(path string) bool {
	if naming.Within(path, t.StateDir) || naming.Within(path, apply.FromEnvironment(t.Home, os.Getenv).Trash.Dir) {
		return true
	}
	dir, uid := filepath.ToSlash(filepath.Dir(path)), strconv.Itoa(os.Getuid())
	return strings.HasSuffix(dir, "/.Trash-"+uid+"/files") || strings.HasSuffix(dir, "/.Trash/"+uid+"/files")
}
