package apply

import (
	"context"
	"errors"
	"slices"
	"syscall"

	"filemill/pipeline/plan"
)

// windUp ends a run, whether it finished, was stopped or died. It takes back
// what is half done, deletes the temporary names and closes the journal. Each
// part can be repeated, so it can itself be cut short.
func (r *run) windUp() error {
	if !r.wound {
		if err := r.takeBack(); err != nil {
			return err
		}
		r.add(woundRecord)
	}
	if !r.ended {
		for _, step := range []func() error{r.removeTemporaries, r.tidyFolders, r.markUndone, r.updateLedger} {
			if err := step(); err != nil {
				return err
			}
		}
		if err := r.sync(nil); err != nil {
			return err
		}
		r.add(endRecord)
	}
	if err := r.state.flush(r.journal); err != nil {
		return err
	}
	return r.retire()
}

// retire moves the journal out of active/. If that is lost in a crash, settling does it again.
func (r *run) retire() error {
	if r.changes() == 0 {
		return r.state.disk.Remove(r.path)
	}
	if err := r.state.makeFolder(r.state.path(runsDir)); err != nil {
		return err
	}
	return r.state.disk.Overwrite(r.path, r.state.path(runsDir, r.id))
}

// halfDone reports whether op i must be taken back: it is not complete, or it
// only made way for one that is not.
func (r *run) halfDone(i int) bool {
	o := &r.ops[i]
	return o.progress != 0 && o.progress&rescued == 0 &&
		(!o.complete() || o.held && o.taker != none && !r.ops[o.taker].complete())
}

func (r *run) takeBack() error {
	var roots []int32
	inner := map[int32]bool{}
	for i := range r.ops {
		if r.halfDone(i) {
			roots = append(roots, int32(i))
			for _, taker := range r.withTakers(int32(i))[1:] {
				inner[taker] = true
			}
		}
	}
	var hops []hop
	for _, root := range roots {
		if !inner[root] {
			hops = append(hops, r.reverse(r.withTakers(root))...)
		}
	}
	if err := r.commitBack(hops); err != nil {
		return err
	}
	hops = nil
	for _, i := range roots {
		if r.ops[i].progress == parked {
			hops = append(hops, hop{op: i, kind: rescueHop})
		}
	}
	return r.commitBack(hops)
}

// withTakers returns op i, the op that has taken its name, the one that has taken that one's, and so on.
func (r *run) withTakers(i int32) []int32 {
	line := []int32{i}
	for o := &r.ops[i]; o.vacated() && o.taker != none && r.ops[o.taker].arrived() && len(line) < len(r.ops); {
		line, o = append(line, o.taker), &r.ops[o.taker]
	}
	return line
}

// reverse returns the chain of hops that takes a line of ops back, the last first.
func (r *run) reverse(line []int32) (hops []hop) {
	for _, i := range slices.Backward(line) {
		link := takes
		for _, step := range []struct {
			bit  progress
			kind hopKind
		}{{moved, moveHop}, {parked, parkHop}, {published, publishHop}} {
			if r.ops[i].progress&step.bit != 0 {
				hops, link = append(hops, hop{op: i, kind: step.kind, link: link, back: true}), follows
			}
		}
	}
	hops[0].link = alone
	return hops
}

// commitBack is commit for winding up, which a passing fault must put off rather than cut short.
func (r *run) commitBack(hops []hop) error {
	if err := r.commit(context.Background(), hops, 1); err != nil {
		return err
	}
	for _, h := range hops {
		if h.err != nil && !isLasting(h.err) {
			return h.err
		}
	}
	return nil
}

// removeTemporaries deletes what no op needs any more. The journal goes first,
// since a missing temporary name could otherwise pass for a published one.
func (r *run) removeTemporaries() error {
	for i := range r.ops {
		o := &r.ops[i]
		if o.progress == moved || o.progress == published && !o.leaves() || o.to == "" {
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
	if o.complete() {
		return r.removeOriginal(i)
	}
	switch {
	case o.progress&rescued != 0:
		r.note(plan.Warning, codeLeftover, o.from, "its old and new names were both taken, so it is now %s", r.rescuePath(i))
	case o.progress&parked != 0:
		r.note(plan.Warning, codeLeftover, o.from, "it could not be put back; look for it at %s", r.asidePath(i))
	case o.progress&published != 0:
		r.note(plan.Warning, codeLeftover, o.from, "it was not moved, but a copy may be at %s", o.to)
	}
	if o.info() != "" {
		r.touch(o.info())
	}
	err := errors.Join(r.remove(r.freshPath(i)), r.removeInfo(o))
	if o.kind == plan.Replace && err == nil {
		err = r.removeUnusedHold(i)
	}
	return err
}

// removeUnusedHold deletes what was held for a Replace that did not happen, unless it is the only copy now.
func (r *run) removeUnusedHold(i int) error {
	if _, err := r.state.disk.Lstat(r.ops[i].to); err != nil {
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
	aside := r.asidePath(i)
	if !r.ops[i].was.Mode.IsRegular() {
		return r.remove(aside)
	}
	err := r.state.expect(aside, r.original(i))
	if errors.Is(err, errChanged) {
		r.touch(aside)
		r.note(plan.Warning, codeLeftover, r.ops[i].from, "it was written to as it was moved; the later state is now %s", r.rescuePath(i))
		return r.state.disk.Overwrite(aside, r.rescuePath(i))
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
	spare := slices.ContainsFunc(r.ops, func(o op) bool { return !o.complete() })
	for i := range slices.Backward(r.made) {
		f := &r.made[i]
		gone, err := r.rmdir(f.path, spare && !f.listed)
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
