package apply

import (
	"context"
	"slices"
)

// windUp ends a run, whether it finished, was stopped or died. It takes back
// what is half done, deletes the temporary names and closes the journal. Each
// part can be repeated, so it can itself be cut short.
func (r *run) windUp() error {
	if !r.wound {
		if err := r.finishTogether(); err != nil {
			return err
		}
		if err := r.takeBack(); err != nil {
			return err
		}
		r.add(woundRecord)
	}
	if !r.ended {
		for _, step := range []func() error{r.removeTemporaries, r.tidyFolders, r.remind, r.updateBooks, r.markUndone, r.updateIndex} {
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
	if err := r.state.disk.Overwrite(r.path, r.state.path(runsDir, r.id)); err != nil {
		return err
	}
	r.state.keepTotals(r.journal)
	return nil
}

// halfDone reports whether op i must be taken back: it is not complete, or it
// only made way for one that is not.
func (r *run) halfDone(i int) bool {
	o := &r.ops[i]
	return o.progress != 0 && o.progress&rescued == 0 &&
		(!o.complete() || o.Hold && o.taker != none && !r.ops[o.taker].complete())
}

// takeBack reverses the ops that are half done, each after those that have taken its name.
// An original that cannot get its old name back is given a visible one beside it.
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

// commitBack is commit for winding up. It cannot be interrupted, and a rename that might
// work later is an error, so that the journal stays open and settling tries again.
func (r *run) commitBack(hops []hop) error {
	refused, err := r.commit(context.Background(), hops, 1)
	if err != nil {
		return err
	}
	for _, h := range refused {
		if !isLasting(h.err) {
			return h.err
		}
	}
	return nil
}
