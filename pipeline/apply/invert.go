package apply

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"filemill/pipeline/plan"
)

// inversion works out the plan that takes a run back. Its lists have the same indexes as the run's ops.
type inversion struct {
	state  *State
	run    *journal
	now    time.Time
	ops    []inverse
	takers map[int32]int32   // for an inverse, the one that waits for its name
	mover  map[int]int       // for a Replace, the op that then moved the file
	moved  map[int]plan.Path // and where to
	// In a partial undo, wants says which files are taken back, and stays which ops are not.
	wants func(path string) bool
	stays []bool
}

// inverse is what takes back one op. Its names follow from that op's.
type inverse struct {
	kind    plan.Kind // 0 if there is nothing to do
	pack    plan.Packing
	isThere bool // there is a file where the op left its own
	content *plan.Content
	failed  error
}

var (
	errOutputGone = errors.New("it has been deleted or moved since")
	errLastCopy   = errors.New("is gone, so this may be the only copy; delete it yourself if you do not want it")
	errEdited     = errors.New("it has been changed since; move it away, and undo again")
)

// invert uses j up: the plan is made in the memory of its ops and their stamps, which halves what a large undo needs.
func (s *State) invert(j *journal, only Only) *plan.Plan {
	free := s.findVacancies(j.planned, func(o *plan.Op) plan.Dir { return o.From.Dir })
	plan.MakeRoom(len(j.ops))
	v := &inversion{state: s, run: j, now: s.options.Now(), ops: make([]inverse, len(j.ops)), mover: map[int]int{}, moved: map[int]plan.Path{}}
	for i := range j.ops {
		if o := &j.ops[i]; o.rewrite != none && o.changed() && !o.undone {
			v.mover[int(o.rewrite)], v.moved[int(o.rewrite)] = i, v.whereNow(i)
		}
	}
	v.choose(only)
	taken := make([]bool, len(j.ops))
	s.each(len(j.ops), 512, func(c cursor, i int) { taken[i] = v.invertOp(c, i, free) })
	var stuck []int
	v.takers, stuck = s.findTakers(taken, func(i int) (plan.Path, bool) {
		return v.whereNow(i), v.ops[i].kind == plan.Move || v.ops[i].kind == plan.Trash
	}, v.oldName)
	v.whyTaken(stuck)
	v.spreadConflicts()
	v.keepLastCopies()
	return v.plan()
}

// whereNow returns the path at which op i left its file.
func (v *inversion) whereNow(i int) plan.Path {
	if path, ok := v.moved[i]; ok {
		return path
	}
	if v.run.ops[i].progress&rescued != 0 {
		return v.run.rescuePath(i)
	}
	return v.run.ops[i].To
}

// oldName returns the path that op i took its file from.
func (v *inversion) oldName(i int) plan.Path { return v.run.ops[i].From }

// invertOp sets the inverse of op i, and reports whether the name that it wants is taken.
// The op's stamp becomes that of the file as it is now.
func (v *inversion) invertOp(c cursor, i int, free *vacancies) (taken bool) {
	first, o := &v.run.ops[i], &v.ops[i]
	if !first.changed() || first.undone || v.isPartial() && v.stays[i] {
		return false
	}
	now, err := c.Lstat(v.whereNow(i))
	o.isThere, o.failed = err == nil, err
	switch {
	case first.leaves():
		o.kind = plan.Move
		if v.checkMove(i, now); o.failed == nil && !free.has(first.From) {
			_, err := c.Lstat(first.From)
			taken = err == nil
		}
	case first.Kind == plan.Replace:
		o.kind = plan.Replace
		v.checkReplace(i)
	case isAbsent(err):
		o.kind, o.failed = plan.Trash, errOutputGone
	default:
		if o.kind = plan.Trash; err == nil {
			o.failed = v.checkOutput(i, v.whereNow(i).String())
		}
	}
	*first.was = now
	return taken
}

// checkMove lets a file that was edited in place go back with its edits, but no other file of its name.
func (v *inversion) checkMove(i int, now plan.Stamp) {
	first, o := &v.run.ops[i], &v.ops[i]
	left := v.run.original(i)
	if first.movedByCopy() {
		left, o.pack = first.needExtra().fresh, first.Pack
	}
	restored := first.rewrite != none && v.run.ops[first.rewrite].undone
	switch {
	case first.Delete && first.complete() && (first.ForGood() || isAbsent(o.failed)):
		o.failed, o.isThere = v.whyGone(i), false
	case isAbsent(o.failed) && first.Hold:
		o.failed = errors.New("it has been purged")
	case isAbsent(o.failed) && first.Kind == plan.Trash:
		o.failed = errors.New("it is no longer in the trash")
	case isAbsent(o.failed):
		o.failed = fmt.Errorf("it is no longer at %s; put it back there, and undo again", v.whereNow(i))
	case o.failed != nil, alike(left, now), restored && alike(*first.was, now):
	case o.pack != plan.Plain || !sameInode(left, now) || v.bornAfter(v.whereNow(i).String(), left):
		o.failed = fmt.Errorf("%s has been changed or replaced since; rename it by hand if you want it back", v.whereNow(i))
	}
}

// bornAfter reports whether the file at path is newer than the one that the run left, and has merely been given its inode number.
func (v *inversion) bornAfter(path string, left plan.Stamp) bool {
	born, known := v.state.disk.Born(path)
	return known && born.UnixNano() > left.Changed
}

func (v *inversion) checkOutput(i int, path string) error {
	sum, err := v.state.digest(context.Background(), path)
	if err != nil || sum == v.run.ops[i].needExtra().sum {
		return err
	}
	if written, ours := v.state.Wrote(path); ours && written.Sum == sum {
		return fmt.Errorf("a later run of %s has written to it; undo that first, and then this run again", written.Job)
	}
	return errEdited
}

func (v *inversion) checkReplace(i int) {
	first, o := &v.run.ops[i], &v.ops[i]
	mover, moved := v.mover[i]
	if moved && v.run.ops[mover].Pack != plan.Plain && v.run.ops[mover].complete() {
		o.failed = errLater
		return
	}
	path, source := v.whereNow(i).String(), v.state.heldPath(v.run, i)
	if first.Append {
		source = path
	}
	switch {
	case isAbsent(o.failed) && !first.Append && !moved:
		o.kind, o.failed = plan.Create, nil
	case isAbsent(o.failed):
		o.failed = errors.New("it has been deleted or moved since; put it back, and undo again")
	case o.failed == nil:
		if o.failed = v.checkOutput(i, path); errors.Is(o.failed, errEdited) && (first.Append || moved) {
			o.failed = errors.New("it has been changed since; take those changes back, and undo again")
		}
	}
	if o.failed == nil {
		v.setEarlierContent(i, fileAt{v.state.disk, source})
	}
}

// errLater is for a file that was rewritten and then packed, which takes two undos.
var errLater = errors.New("it is unpacked first; undo again to put its earlier content back")

// setEarlierContent sets the content that the inverse of Replace i writes.
func (v *inversion) setEarlierContent(i int, source io.ReaderAt) {
	first := &v.run.ops[i]
	if !first.Append {
		if held, err := v.state.disk.Lstat(v.state.heldPath(v.run, i)); isAbsent(err) {
			v.ops[i].failed = errors.New("its earlier content is no longer held")
			return
		} else if err == nil {
			first.was.Size = held.Size // A writer that had it open may have added to it.
		}
	}
	content, err := plan.ContentAt(source, first.was.Size)
	content.Modified = time.Unix(0, first.was.Modified)
	if v.ops[i].kind == plan.Create || first.extra.fresh.Mode != first.was.Mode {
		content.Mode = first.was.Mode
	}
	v.ops[i].content, v.ops[i].failed = content, err
}

// spreadConflicts fails the ops that wait for the name of one that cannot be
// undone, and keeps the two halves of a rewritten and moved file together.
func (v *inversion) spreadConflicts() {
	for again := true; again; {
		again = false
		for rewrite, mover := range v.mover {
			a, b := &v.ops[rewrite], &v.ops[mover]
			if a.kind != 0 && (a.failed == nil) != (b.failed == nil) && !errors.Is(a.failed, errLater) {
				a.failed, b.failed, again = errors.Join(a.failed, b.failed), errors.Join(a.failed, b.failed), true
			}
		}
		for first := range v.takers {
			for i := first; v.ops[i].failed != nil; {
				taker, waits := v.takers[i]
				if !waits || v.ops[taker].failed != nil {
					break
				}
				v.ops[taker].failed = fmt.Errorf("%s is taken by a file that cannot be put back", v.oldName(int(taker)))
				i, again = taker, true
			}
		}
	}
}

// keepLastCopies leaves a copy or an output whose source is gone and does not come back.
func (v *inversion) keepLastCopies() {
	if !slices.ContainsFunc(v.ops, func(o inverse) bool { return o.kind == plan.Trash }) {
		return
	}
	returns := map[string]bool{}
	for i := range v.ops {
		if o := &v.ops[i]; o.kind == plan.Move {
			returns[v.oldName(i).String()] = o.failed == nil || o.isThere // One that cannot return may still be there.
		}
	}
	for i := range v.ops {
		o, source := &v.ops[i], v.run.ops[i].from()
		if o.kind != plan.Trash || o.failed != nil || source == "" || isOrLiesIn(source, returns) {
			continue
		}
		if _, err := v.state.disk.Lstat(source); isAbsent(err) {
			o.failed = fmt.Errorf("%s %w", source, errLastCopy)
		}
	}
	v.spreadConflicts()
}

// isOrLiesIn reports whether path, or a folder above it, is among paths.
func isOrLiesIn(path string, paths map[string]bool) bool {
	return paths[path] || filepath.Dir(path) != path && isOrLiesIn(filepath.Dir(path), paths)
}

// goes reports whether the inverse is part of the plan.
func (o inverse) goes() bool { return o.kind != 0 && o.failed == nil }

func (v *inversion) plan() *plan.Plan {
	j := v.run
	p := &plan.Plan{Job: j.job, Inputs: j.inputs, Made: v.now, Undoes: j.id}
	for i, o := range v.ops {
		if o.kind != 0 && o.failed != nil {
			p.Notes = append(p.Notes, v.noteOf(i, o.failed))
		}
	}
	v.planBooks(p)
	if slices.ContainsFunc(v.ops, inverse.goes) || !j.undoEnded {
		v.planFolders(p)
	}
	// This comes last, since each op is written over one of the run's that has had its turn.
	p.Ops = j.planned[:0]
	for i, o := range v.ops {
		if o.goes() {
			p.Ops = append(p.Ops, v.planOp(i))
		}
	}
	return p
}

func (v *inversion) planOp(i int) plan.Op {
	o := &v.ops[i]
	back := plan.Op{Kind: o.kind, Was: v.run.ops[i].was, Content: o.content, Pack: o.pack, Unpack: o.pack != plan.Plain, Reverts: i}
	switch o.kind {
	case plan.Move:
		back.From, back.To = v.whereNow(i), v.oldName(i)
	case plan.Trash:
		back.From, back.Hold = v.whereNow(i), true
	default:
		back.To = v.whereNow(i)
	}
	*back.Was = v.state.withContents(&back, *back.Was)
	return back
}

// noteOf says why op i is not taken back.
func (v *inversion) noteOf(i int, err error) plan.Note {
	switch {
	case errors.Is(err, errOutputGone):
		return plan.Note{Level: plan.Skipped, Code: codeGone, Path: v.whereNow(i).String(), Message: "nothing to remove: " + err.Error()}
	case errors.Is(err, errLastCopy):
		return plan.Note{Level: plan.Skipped, Code: codeLastCopy, Path: v.whereNow(i).String(), Message: "not removed: " + err.Error()}
	case errors.Is(err, errForGood):
		return plan.Note{Level: plan.Failed, Code: codeForGood, Path: v.oldName(i).String(), Message: err.Error()}
	default:
		return plan.Note{Level: plan.Failed, Code: codeConflict, Path: v.run.ops[i].subject(), Message: "not undone: " + cause(err).Error()}
	}
}

// fileAt reads a file without keeping it open, as a plan may hold thousands.
type fileAt struct {
	disk reader
	path string
}

func (f fileAt) ReadAt(p []byte, offset int64) (int, error) {
	file, err := f.disk.Open(f.path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.ReadAt(p, offset)
}
