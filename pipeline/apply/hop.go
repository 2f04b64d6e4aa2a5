package apply

import (
	"context"
	"errors"
	"slices"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

// hop is one rename of an op.
type hop struct {
	op   int32
	kind hopKind
	link link
	back bool // it takes back the hop of its kind
	done bool
}

// refusal is a hop that could not be made.
type refusal struct {
	*hop
	err error
}

type hopKind uint8

const (
	moveHop    hopKind = iota // the original to its new name
	parkHop                   // the original to a temporary name
	landHop                   // from there to its new name
	publishHop                // what was staged to its name
	swapHop                   // the same, over the file that is replaced
	rescueHop                 // a parked original to a name in plain sight
)

// link is how a hop depends on the one before it in the batch.
type link uint8

const (
	alone   link = iota // it does not
	follows             // it is made only if that one was
	takes               // it takes the name that that one freed, so if it survives a crash, that one has too
)

// ends returns the old and new names of a hop.
func (j *journal) ends(h *hop) (from, to plan.Path) {
	i := int(h.op)
	switch o := &j.ops[i]; h.kind {
	case moveHop:
		from, to = o.From, o.To
	case parkHop:
		from, to = o.From, j.asidePath(i)
	case landHop:
		from, to = j.asidePath(i), o.To
	case publishHop, swapHop:
		from, to = j.freshPath(i), o.To
	case rescueHop:
		from, to = j.asidePath(i), j.rescuePath(i)
	}
	if h.back {
		return to, from
	}
	return from, to
}

// stampOf returns the stamp of the entry that the hop renames.
func (j *journal) stampOf(h *hop) plan.Stamp {
	if h.kind == publishHop || h.kind == swapHop {
		return j.ops[h.op].needExtra().fresh
	}
	return j.original(int(h.op))
}

// markDone enters a hop in its op's progress. A hop back flips the same bits, and so clears them.
func (j *journal) markDone(h *hop) {
	h.done = true
	j.ops[h.op].progress ^= [...]progress{
		moveHop: moved, parkHop: parked, landHop: parked | moved,
		publishHop: published, swapHop: published, rescueHop: parked | rescued,
	}[h.kind]
}

// commit journals a batch of hops, makes them, and makes them durable. Chains
// that start in different folders run side by side. It returns the hops that failed.
func (r *run) commit(ctx context.Context, hops []hop, workers int) ([]refusal, error) {
	if len(hops) == 0 || ctx.Err() != nil {
		return nil, nil //nolint:nilerr // A stopped run goes on to wind up.
	}
	r.batch = hops
	r.add(batchRecord)
	if err := r.start(); err != nil {
		return nil, err
	}
	if err := r.state.flush(r.journal); err != nil {
		return nil, err
	}
	refused, err := r.publishFolders(ctx)
	if err != nil {
		return nil, err
	}
	groups := r.groups(workers)
	byGroup := make([][]refusal, len(groups))
	r.state.each(len(groups), 1, func(c cursor, g int) { byGroup[g] = r.makeHops(ctx, c, groups[g]) })
	refused = append(refused, slices.Concat(byGroup...)...)
	for _, h := range refused {
		switch {
		case errors.Is(h.err, errUnsure):
			return nil, h.err
		case fsys.CrossesDevices(h.err) && !h.back && (h.kind == moveHop || h.kind == landHop):
			r.ops[h.op].copying, r.ops[h.op].staged = true, false // A later batch moves it by a copy.
		default:
			r.fail(int(h.op), h.err)
		}
	}
	return refused, r.closeBatch()
}

// closeBatch syncs what the batch changed, and only then records its outcome.
func (r *run) closeBatch() error {
	for i := range r.batch {
		from, to := r.ends(&r.batch[i])
		r.touchFolder(from.Folder())
		r.touchFolder(to.Folder())
		if from.Dir != to.Dir && r.staged[to.Dir] != nil {
			r.touch(to.Folder())
		}
	}
	if err := r.sync(nil); err != nil {
		return err
	}
	r.add(outcomeRecord)
	return nil
}

// groups cuts the batch, never inside a chain, into parts that can run side by side.
func (r *run) groups(workers int) (groups [][]hop) {
	start, last := 0, plan.Dir{}
	for i := 0; i < len(r.batch) && workers > 1; i++ {
		h := &r.batch[i]
		if dir := r.ops[h.op].subjectPath().Dir; h.link == alone && dir != last {
			if last = dir; i-start >= 256 { // Fewer are not worth a thread.
				groups, start = append(groups, r.batch[start:i]), i
			}
		}
	}
	return append(groups, r.batch[start:])
}

func (r *run) makeHops(ctx context.Context, c cursor, hops []hop) (refused []refusal) {
	finished := 0
	for i := range hops {
		h := &hops[i]
		if h.done || h.link != alone && !hops[i-1].done || h.link != follows && ctx.Err() != nil {
			continue
		}
		if err := r.makeHop(c, h); err != nil {
			refused = append(refused, refusal{h, err})
			continue
		}
		if r.markDone(h); r.ops[h.op].complete() && !h.back {
			finished++
		}
		if finished == 256 {
			r.advance(finished)
			finished = 0
		}
	}
	r.advance(finished)
	return refused
}

func (r *run) makeHop(c cursor, h *hop) error {
	from, to := r.ends(h)
	if err := r.lastLook(h); err != nil {
		return err
	}
	if h.kind == swapHop {
		return r.state.disk.Overwrite(from.String(), to.String())
	}
	return r.state.rename(c, from, to)
}

// lastLook checks, just before a hop that gives up some content, that the content is what it was.
func (r *run) lastLook(h *hop) error {
	i := int(h.op)
	switch o := &r.ops[i]; {
	case h.back && h.kind == publishHop:
		return r.state.expect(o.to(), o.needExtra().fresh)
	case h.back || h.kind == rescueHop || h.kind == parkHop && o.progress == 0:
		return nil
	case o.Kind == plan.Trash:
		if err := r.lookAtKeeper(i); err != nil {
			return err
		}
		return r.lookAtOriginal(i)
	case o.Kind == plan.Replace || o.copying:
		return r.lookAtOriginal(i)
	}
	return nil
}

func (r *run) lookAtOriginal(i int) error {
	o, path := &r.ops[i], r.current(i)
	if inUse := r.state.options.InUse; inUse != nil && o.was.Mode.IsRegular() && inUse(path) {
		return errInUse
	}
	if err := r.state.expect(path, r.original(i)); err != nil || !o.copying || !o.was.Mode.IsDir() {
		return err
	}
	outline, err := r.state.outline(path)
	if err == nil && outline != o.needExtra().outline {
		return errChanged
	}
	return err
}

// expect returns errChanged if the content at path is no longer what was stamped.
func (s *State) expect(path string, was plan.Stamp) error {
	now, err := s.disk.Lstat(path)
	if err == nil && !alike(was, now) {
		return errChanged
	}
	return err
}
