package apply

import (
	"errors"
	"fmt"
	"slices"

	"filemill/pipeline/plan"
)

// A batch that copies ends at about this size, so that a stopped run keeps most of its work.
const batchBytes = 256 << 20

// The order of work. Copies come first because they read what the others change.
const (
	copyRank = iota
	outputRank
	moveRank
	trashRank
)

func (o *op) rank() int {
	switch {
	case o.Kind == plan.Copy:
		return copyRank
	case !o.leaves():
		return outputRank
	case o.Kind == plan.Move || o.taker != none:
		return moveRank
	}
	return trashRank
}

func (o *op) mustPark() bool { return o.parks && o.progress == 0 }

// fail marks op i as failed, and with it the chain that waits for its name.
func (r *run) fail(i int, err error) {
	for {
		o := &r.ops[i]
		if o.failed() == nil {
			o.setFailed(err)
		}
		if o.taker == none || !r.ops[o.taker].pending() {
			return
		}
		i, err = int(o.taker), errNameKept
	}
}

var errNameKept = errors.New("the file that has that name could not make way")

// openCycles picks one op of each cycle of names to step aside first.
func (r *run) openCycles() {
	var seen []bool
	for start := range r.ops {
		if r.ops[start].blocker == none {
			continue
		}
		if seen == nil {
			seen = make([]bool, len(r.ops))
		}
		at := int32(start)
		for ; at != none && !seen[at]; at = r.ops[at].blocker {
			seen[at] = true
			if r.ops[at].blocker == int32(start) {
				r.ops[start].parks = true
			}
		}
	}
}

// ready returns the ops to work on next: those of the first rank that wait for nothing.
func (r *run) ready() []int {
	for r.failDependents() || r.failTogether() {
		continue
	}
	var ready []int
	rank, bytes, waiting := trashRank, int64(0), false
	for i := range r.ops {
		o := &r.ops[i]
		waiting = waiting || o.pending()
		if !o.pending() || o.rank() > rank || !r.isReady(i) {
			continue
		}
		if o.rank() < rank {
			ready, rank, bytes = ready[:0], o.rank(), 0
		}
		if bytes < batchBytes {
			ready = append(slices.Grow(ready, len(r.ops)-i), i)
			bytes += r.copySize(i)
		}
	}
	if len(ready) == 0 && waiting {
		r.breakDeadlock()
		return r.ready()
	}
	return ready
}

// copySize returns how many bytes op i has to copy.
func (r *run) copySize(i int) int64 {
	if o := &r.ops[i]; o.Kind == plan.Copy {
		return o.extra.size
	} else if o.copying {
		return o.was.Size
	}
	return 0
}

func (r *run) isReady(i int) bool {
	o := &r.ops[i]
	if o.mustPark() {
		return r.isComplete(o.rewrite)
	}
	return (o.blocker == none || r.ops[o.blocker].vacated()) && r.needsMet(i)
}

// needsMet leaves the blocker out, since making way is all that is needed of it.
func (r *run) needsMet(i int) bool {
	o := &r.ops[i]
	for _, need := range r.ops[i].Needs {
		if need != int(o.blocker) && need != i && !r.ops[need].complete() {
			return false
		}
	}
	return r.isComplete(o.rewrite) && r.isComplete(o.keeper)
}

func (r *run) isComplete(i int32) bool { return i == none || r.ops[i].complete() }

// failDependents fails the ops that need a failed one, and reports whether there were any.
func (r *run) failDependents() (found bool) {
	check := func(i, need int) {
		if need != none && r.ops[need].failed() != nil && r.ops[i].pending() {
			r.fail(i, fmt.Errorf("it depends on the change to %s, which failed", r.ops[need].subject()))
			found = true
		}
	}
	for i := range r.ops {
		o := &r.ops[i]
		for _, need := range r.ops[i].Needs {
			check(i, need)
		}
		check(i, int(o.rewrite))
		check(i, int(o.keeper))
		if o.Hold { // It only makes way.
			check(i, int(o.taker))
		}
	}
	return found
}

// breakDeadlock parks the ops whose names are wanted by what they need, as when
// an output takes its own source's name. If there are none, the rest fails.
func (r *run) breakDeadlock() {
	opened := false
	for i := range r.ops {
		if o := &r.ops[i]; o.pending() && !o.parks && o.taker != none && !r.needsMet(i) {
			o.parks, opened = true, true
		}
	}
	for i := 0; i < len(r.ops) && !opened; i++ {
		if r.ops[i].pending() {
			r.fail(i, errors.New("it waits for a change that waits for it"))
		}
	}
}

// chains returns the hops of the ready ops. A plain rename brings along those
// that wait only for its name, so that a chain of any length is one batch.
func (r *run) chains(ready []int) []hop {
	hops := make([]hop, 0, len(ready))
	for _, i := range ready {
		o, index := &r.ops[i], int32(i)
		switch {
		case !o.pending():
		case o.mustPark():
			hops = r.appendTakers(append(hops, hop{op: index, kind: parkHop}), o)
		case o.Kind == plan.Replace:
			hops = append(hops, hop{op: index, kind: swapHop})
		case o.writes() && (!o.leaves() || o.progress == parked):
			hops = append(hops, hop{op: index, kind: publishHop})
		case o.writes():
			hops = append(hops, hop{op: index, kind: publishHop}, hop{op: index, kind: parkHop, link: follows})
		case o.progress == parked:
			hops = append(hops, hop{op: index, kind: landHop})
		default:
			hops = r.appendTakers(append(hops, hop{op: index, kind: moveHop}), o)
		}
	}
	return hops
}

// appendTakers adds the plain rename that waits for o's name, the one that waits for that one's, and so on.
func (r *run) appendTakers(hops []hop, o *op) []hop {
	for next := o.taker; next != none; next = o.taker {
		if o = &r.ops[next]; o.Kind != plan.Move || o.copying || o.parks || !o.pending() || !r.needsMet(int(next)) {
			break
		}
		hops = append(hops, hop{op: next, kind: moveHop, link: takes})
	}
	return hops
}

// writes reports whether the op stages an entry for its new name.
func (o *op) writes() bool { return !o.leaves() || o.copying }
