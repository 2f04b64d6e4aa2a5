package apply

import (
	"errors"
	"slices"
	"syscall"

	"filemill/pipeline/plan"
)

// removeTemporaries deletes what no op needs any more. The journal goes first,
// since a missing temporary name could otherwise pass for a published one.
func (r *run) removeTemporaries() error {
	for i := range r.ops {
		o := &r.ops[i]
		if o.progress == moved && !o.ForGood() || o.progress == published && !o.leaves() || o.To == (plan.Path{}) {
			continue
		}
		if err := r.state.flush(r.journal); err != nil {
			return err
		}
		if err := r.removeTemporary(i); err != nil && isLasting(err) {
			r.note(plan.Warning, codeLeftover, o.subject(), "a temporary file could not be removed: %v; delete it by hand", err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) removeTemporary(i int) error {
	o := &r.ops[i]
	if o.complete() && o.ForGood() {
		return errors.Join(r.remove(o.to()), r.remove(r.asidePath(i).String()))
	} else if o.complete() {
		return r.removeOriginal(i)
	}
	switch {
	case o.progress&rescued != 0:
		r.note(plan.Warning, codeLeftover, o.from(), "its old and new names were both taken, so it is now %s", r.rescuePath(i).String())
	case o.progress&parked != 0:
		r.note(plan.Warning, codeLeftover, o.from(), "it could not be put back; look for it at %s", r.asidePath(i).String())
	case o.progress&published != 0:
		r.note(plan.Warning, codeLeftover, o.from(), "it was not moved, but a copy may be at %s", o.to())
	}
	if o.info() != "" {
		r.touch(o.info())
	}
	err := errors.Join(r.remove(r.freshPath(i).String()), r.removeInfo(o))
	if o.Kind == plan.Replace && err == nil {
		err = r.removeUnusedHold(i)
	}
	return err
}

// removeUnusedHold deletes what was held for a Replace that did not happen, unless it is the only copy now.
func (r *run) removeUnusedHold(i int) error {
	if _, err := r.state.disk.Lstat(r.ops[i].to()); err != nil {
		if isAbsent(err) {
			return nil
		}
		return err
	}
	return r.remove(r.state.heldPath(r.journal, i))
}

// removeOriginal deletes what has been copied to its new place, unless a writer
// that had it open has added to it since the last look.
func (r *run) removeOriginal(i int) error {
	aside := r.asidePath(i).String()
	if !r.ops[i].was.Mode.IsRegular() {
		return r.remove(aside)
	}
	err := r.state.expect(aside, r.original(i))
	if errors.Is(err, errChanged) {
		r.touch(aside)
		r.note(plan.Warning, codeLeftover, r.ops[i].from(), "it was written to as it was moved; the later state is now %s", r.rescuePath(i).String())
		return r.state.disk.Overwrite(aside, r.rescuePath(i).String())
	} else if err != nil && !isAbsent(err) {
		return err
	}
	return r.remove(aside)
}

func (r *run) remove(path string) error {
	r.touch(path)
	return r.state.removeAll(path)
}

// tidyFolders removes the folders that were made for nothing and those to be
// pruned, if they are empty, and notes what became of each.
func (r *run) tidyFolders() error {
	mayBeUnused := !r.allComplete()
	for i := range slices.Backward(r.made) {
		f := &r.made[i]
		if f.staged {
			if err := r.removeStaged(i); err != nil {
				return err
			}
		}
		gone, err := r.rmdir(f.path, mayBeUnused && !f.listed)
		if f.done = !gone; err != nil {
			return err
		}
	}
	for i := range r.prune {
		gone, err := r.rmdir(r.prune[i].path, !r.interrupted)
		if r.prune[i].done = gone; err != nil {
			return err
		}
	}
	return nil
}

// rmdir removes a folder, if try is true and it is empty, and reports whether it is gone.
func (r *run) rmdir(path string, try bool) (gone bool, err error) {
	if try {
		if err := r.state.flush(r.journal); err != nil {
			return false, err
		}
		if err := r.state.disk.Rmdir(path); err != nil && !isLasting(err) && !errors.Is(err, syscall.EBUSY) {
			return false, err
		}
	}
	_, err = r.state.disk.Lstat(path)
	if isAbsent(err) || r.plan == nil {
		r.touch(path)
	}
	if err != nil && !isLasting(err) {
		return false, err
	}
	return isAbsent(err), nil
}
