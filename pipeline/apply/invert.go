package apply

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"filemill/pipeline/plan"
)

// inversion works out the plan that takes a run back. Its lists have the same indexes as the run's ops.
type inversion struct {
	state    *State
	run      *journal
	now      time.Time
	ops      []op // only their names, stamps and failures; kind is 0 where there is nothing to do
	contents []*plan.Content
	mover    map[int]int // for a Replace, the op that then moved the file
	// In a partial undo, wants says which files are taken back, and stays which ops are not.
	wants func(path string) bool
	stays []bool
}

var (
	errOutputGone = errors.New("it has been deleted or moved since")
	errLastCopy   = errors.New("is gone, so this may be the only copy; delete it yourself if you do not want it")
	errEdited     = errors.New("it has been changed since; move it away, and undo again")
)

func (s *State) invert(j *journal, only Only) *plan.Plan {
	v := &inversion{state: s, run: j, now: s.options.Now(), ops: make([]op, len(j.ops)), contents: make([]*plan.Content, len(j.ops)), mover: map[int]int{}}
	for i := range j.ops {
		if o := &j.ops[i]; o.rewrite != none && o.changed() && !o.undone {
			v.mover[int(o.rewrite)] = i
		}
	}
	v.choose(only)
	taken := make([]bool, len(j.ops))
	s.each(len(j.ops), 512, func(c cursor, i int) { taken[i] = v.invertOp(c, i) })
	v.whyTaken(s.findBlockers(v.ops, taken))
	v.spreadConflicts()
	v.keepLastCopies()
	return v.plan()
}

// whereNow returns the path at which op i left its file.
func (v *inversion) whereNow(i int) string {
	if mover, ok := v.mover[i]; ok {
		i = mover
	}
	if v.run.ops[i].progress&rescued != 0 {
		return v.run.rescuePath(i)
	}
	return v.run.ops[i].to
}

// invertOp sets the inverse of op i, and reports whether the name that it wants is taken.
func (v *inversion) invertOp(c cursor, i int) (taken bool) {
	first, o := &v.run.ops[i], &v.ops[i]
	*o = op{blocker: none, taker: none}
	if !first.changed() || first.undone || v.isPartial() && v.stays[i] {
		return false
	}
	path := v.whereNow(i)
	o.was, o.failed = c.Lstat(path)
	switch {
	case first.leaves():
		o.kind, o.from, o.to = plan.Move, path, first.from
		v.checkMove(i)
		if o.failed == nil {
			_, err := c.Lstat(o.to)
			return err == nil
		}
	case first.kind == plan.Replace:
		o.kind, o.to = plan.Replace, path
		v.checkReplace(i)
	default:
		o.kind, o.from = plan.Trash, path
		if isAbsent(o.failed) {
			o.failed = errOutputGone
		} else if o.failed == nil {
			o.failed = v.checkOutput(i, path)
		}
	}
	return false
}

// checkMove lets a file that was edited in place go back with its edits, but no other file of its name.
func (v *inversion) checkMove(i int) {
	first, o := &v.run.ops[i], &v.ops[i]
	left := v.run.original(i)
	if first.movedByCopy() {
		left, o.pack = first.needExtra().fresh, first.pack
	}
	restored := first.rewrite != none && v.run.ops[first.rewrite].undone
	switch {
	case first.deletes && first.complete() && (first.forGood() || isAbsent(o.failed)):
		o.failed, o.was = v.whyGone(i), plan.Stamp{}
	case isAbsent(o.failed) && first.held:
		o.failed = errors.New("it has been purged")
	case isAbsent(o.failed) && first.kind == plan.Trash:
		o.failed = errors.New("it is no longer in the trash")
	case isAbsent(o.failed):
		o.failed = fmt.Errorf("it is no longer at %s; put it back there, and undo again", o.from)
	case o.failed != nil, alike(left, o.was), restored && alike(first.was, o.was):
	case o.pack != plan.Plain || !sameInode(left, o.was) || v.bornAfter(o.from, left):
		o.failed = fmt.Errorf("%s has been changed or replaced since; rename it by hand if you want it back", o.from)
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
	if moved && v.run.ops[mover].pack != plan.Plain && v.run.ops[mover].complete() {
		o.failed = errLater
		return
	}
	source := v.state.heldPath(v.run, i)
	if first.appends {
		source = o.to
	}
	switch {
	case isAbsent(o.failed) && !first.appends && !moved:
		o.kind, o.failed = plan.Create, nil
	case isAbsent(o.failed):
		o.failed = errors.New("it has been deleted or moved since; put it back, and undo again")
	case o.failed == nil:
		if o.failed = v.checkOutput(i, o.to); errors.Is(o.failed, errEdited) && (first.appends || moved) {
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
	if !first.appends {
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
	v.contents[i], v.ops[i].failed = content, err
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
		for i := range v.ops {
			for o := &v.ops[i]; o.failed != nil && o.taker != none && v.ops[o.taker].failed == nil; {
				o, again = &v.ops[o.taker], true
				o.failed = fmt.Errorf("%s is taken by a file that cannot be put back", o.to)
			}
		}
	}
}

// keepLastCopies leaves a copy or an output whose source is gone and does not come back.
func (v *inversion) keepLastCopies() {
	returns := map[string]bool{}
	for i := range v.ops {
		if o := &v.ops[i]; o.kind == plan.Move {
			returns[o.to] = o.failed == nil || o.was != (plan.Stamp{}) // One that cannot return may still be there.
		}
	}
	for i := range v.ops {
		o, source := &v.ops[i], v.run.ops[i].from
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

func (v *inversion) plan() *plan.Plan {
	j := v.run
	p := &plan.Plan{Job: j.job, Inputs: j.inputs, Made: v.now, Undoes: j.id, Ops: make([]plan.Op, 0, len(v.ops))}
	for i := range v.ops {
		switch o := &v.ops[i]; {
		case o.kind == 0:
		case o.failed == nil:
			o.was = v.state.withContents(o)
			p.Ops = append(p.Ops, plan.Op{
				Kind: o.kind, From: plan.PathOf(o.from), To: plan.PathOf(o.to), Was: &o.was, Content: v.contents[i],
				Pack: o.pack, Unpack: o.pack != plan.Plain, Hold: o.kind == plan.Trash, Reverts: i,
			})
		case errors.Is(o.failed, errOutputGone):
			p.Notes = append(p.Notes, plan.Note{Level: plan.Skipped, Code: codeGone, Path: o.from, Message: "nothing to remove: " + o.failed.Error()})
		case errors.Is(o.failed, errLastCopy):
			p.Notes = append(p.Notes, plan.Note{Level: plan.Skipped, Code: codeLastCopy, Path: o.from, Message: "not removed: " + o.failed.Error()})
		case errors.Is(o.failed, errForGood):
			p.Notes = append(p.Notes, plan.Note{Level: plan.Failed, Code: codeForGood, Path: o.to, Message: o.failed.Error()})
		default:
			p.Notes = append(p.Notes, plan.Note{Level: plan.Failed, Code: codeConflict, Path: j.ops[i].subject(), Message: "not undone: " + cause(o.failed).Error()})
		}
	}
	v.planBooks(p)
	if len(p.Ops) > 0 || !j.undoEnded {
		v.planFolders(p)
	}
	return p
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
