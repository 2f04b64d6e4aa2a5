package apply

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"filemill/pipeline/plan"
)

// The codes of this package's notes.
const (
	codeFailed   = "apply_failed"
	codeMetadata = "metadata_not_kept"
	codeLeftover = "leftover"
	codeConflict = "undo_conflict"
	codeLastCopy = "last_copy"
	codeGone     = "output_gone"
	codeForGood  = "deleted_for_good"
)

// IsForGood reports whether a note of an undo is about a deleted file that cannot come back.
func IsForGood(n plan.Note) bool { return n.Code == codeForGood }

// Result is what Apply did.
type Result struct {
	Run   string // the run's id, or "" if nothing changed
	Done  []bool // by op
	Notes []plan.Note
}

// StaleError says that files are not as the plan found them. Nothing was written.
type StaleError struct {
	// Paths has, for each such op, the From of a Move, Copy or Trash, else the To.
	Paths []string
}

func (e *StaleError) Error() string {
	what := fmt.Sprintf("%q or its new name", e.Paths[0])
	if len(e.Paths) > 1 {
		what = fmt.Sprintf("%q and %d more, or their new names", e.Paths[0], len(e.Paths)-1)
	}
	return "the plan is out of date: something changed at " + what + ". Nothing was done; plan again"
}

// Apply carries out the plan. An op that fails is a Failed note, and the others
// go on. An error means that the run was refused, as with *StaleError, or was
// stopped, as with ctx's own; the Result then tells what was done before.
// progress, if not nil, gets the count of finished ops, one call at a time.
//
// An undo should be applied even if it is empty, so that the next one goes on to the run before.
func (s *Session) Apply(ctx context.Context, p *plan.Plan, progress func(done int)) (Result, error) {
	if p.Undoes == "" { // Expiry comes first, since the run may need the room.
		s.Expire()
	}
	r, err := s.state.newRun(p)
	if err == nil {
		r.progress = progress
		err = r.preflight(ctx)
	}
	if err == nil && p.Undoes == "" {
		s.state.KeepIdle(p.Books)
	}
	if err != nil || p.Empty() && p.Undoes == "" {
		return Result{Done: make([]bool, len(p.Ops))}, err
	}
	if err = r.execute(ctx); err == nil {
		s.state.expireDaily()
		if r.interrupted {
			err = ctx.Err()
		}
		return r.result(), err
	}
	return r.stop(err)
}

func (s *State) newRun(p *plan.Plan) (*run, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	now := s.options.Now()
	id, err := s.newRunID(now)
	if err != nil {
		return nil, err
	}
	r := s.runOf(&journal{
		id: id, path: s.path(activeDir, id), token: strings.ToLower(rand.Text()[:8]),
		job: p.Job, inputs: p.Inputs, time: now.UnixNano(), undoes: p.Undoes,
		version: journalVersion, hadErrors: p.HasErrors(),
	})
	r.plan = p
	if p.Undoes != "" {
		if r.origin, err = s.readOrigin(p); err != nil {
			return nil, err
		}
		// Plain renames need nothing more of it until the undo winds up, and a million of them need the room.
		if r.pruned = r.origin.prune; !slices.ContainsFunc(r.origin.ops, func(o op) bool { return !o.isPlainRename() }) {
			r.origin = nil
		}
	}
	plan.MakeRoom(len(p.Ops))
	r.ops = make([]op, len(p.Ops))
	return r, nil
}

// stop deals with an error that ended the run. Unless a sync failed, the run is
// settled at once, as after a crash.
func (r *run) stop(err error) (Result, error) {
	if _, unsynced := errors.AsType[syncError](err); !unsynced {
		settled, settleErr := r.state.settle(r.id)
		if settleErr == nil {
			for i := range settled.ops {
				r.ops[i].progress = settled.ops[i].progress
			}
			r.made, r.prune, r.notes = settled.made, settled.prune, append(r.notes, settled.notes...)
			r.wound, r.interrupted = settled.wound, settled.interrupted
		}
		if settleErr == nil || isAbsent(settleErr) && !r.started {
			return r.result(), fmt.Errorf("the run was stopped: %w", err)
		}
	}
	return r.result(), fmt.Errorf("the run was stopped: %w. Nothing is lost: the next run or undo will tidy up after it", err)
}

func (r *run) result() Result {
	result := Result{Done: make([]bool, len(r.ops))}
	if r.changes() > 0 {
		result.Run = r.id
	}
	warned := map[string]bool{}
	for i := range r.ops {
		o := &r.ops[i]
		switch result.Done[i] = o.complete(); {
		case !o.complete() && o.failed() != nil:
			r.note(plan.Failed, codeFailed, o.subject(), "%s: %v", o.failure(), cause(o.failed()))
		case !o.complete() && r.ended && !r.interrupted:
			r.note(plan.Failed, codeFailed, o.subject(), "%s: a change that goes with it failed", o.failure())
		case o.complete() && o.extra != nil && o.extra.warning != nil && !warned[o.To.Folder()]:
			warned[o.To.Folder()] = true // One warning for a folder is enough: its disk refuses the same for every file.
			r.note(plan.Warning, codeMetadata, o.to(), "written, but %v", o.extra.warning)
		}
	}
	result.Notes = r.notes
	return result
}

func (o *op) failure() string {
	switch o.Kind {
	case plan.Move:
		return "not moved to " + o.to()
	case plan.Copy:
		return "not copied from " + o.from()
	case plan.Trash:
		if o.Delete {
			return "not deleted"
		}
		return "not trashed"
	}
	return "not written"
}

func (r *run) note(level plan.Level, code, path, format string, args ...any) {
	r.notes = append(r.notes, plan.Note{Level: level, Code: code, Path: path, Message: fmt.Sprintf(format, args...)})
}
