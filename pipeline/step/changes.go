package step

import (
	"errors"
	"time"

	"filemill/pipeline/plan"
)

var errNotOnDisk = &Problem{Code: "not_a_file", Message: "this step works on files, and this is text: give a path"}

// Movable returns why f cannot be moved, copied or trashed, or nil. It loads f's folder.
func (r *Run) Movable(f *File) error {
	if !f.Source.OnDisk() {
		return errNotOnDisk
	}
	return r.Load(f.Dir)
}

// Trash plans that f goes to the trash. keeper, if not nil, is the file with
// the same bytes that stays: apply makes sure of it at the last moment.
func (r *Run) Trash(f, keeper *File) error {
	if err := r.Movable(f); err != nil {
		return err
	}
	if f.IsDir() { // The plan will hold only as long as nothing in it changes.
		_, errStat := f.Source.Stat()
		if _, err := f.Source.survey(); errors.Join(errStat, err) != nil {
			return errors.Join(errStat, err)
		}
	}
	r.Lift(f)
	f.state |= trashed
	if keeper != nil {
		f.grow().keeper = keeper
		keeper.state |= touched | keeps
	}
	return nil
}

// Discard plans that f goes to the trash on its own account. If duplicates were
// trashed in its favour, the run is planned again, first with no deduplication
// to learn which files the job discards, and then with keepers that stay.
func (r *Run) Discard(f *File) error {
	if read := made(&f.Source.read); !r.rehearsal && !read.doomed {
		read.doomed = true
		if f.state&(keeps|foreign) == keeps {
			r.again, r.probeNext = true, true
		}
	}
	return r.Trash(f, nil)
}

// Dedupes reports whether f may be a duplicate or a keeper. See Discard.
func (r *Run) Dedupes(f *File) bool {
	read := f.Source.read.Load()
	return !r.probing && (read == nil || !read.doomed)
}

// Displace plans that a regular file gives up its name, and is held for undo.
func (r *Run) Displace(f *File) error {
	stamp, err := f.Source.Stat()
	switch {
	case f.Planned():
		return Failf("conflict", "%s is written by this run already", f.Path())
	case err != nil:
		return err
	case !stamp.Mode.IsRegular():
		return Failf("conflict", "%s is not a regular file, so it is not replaced", f.Path())
	case f.state&backsUp != 0:
		return Failf("conflict", "%s is the copy of another file, so it is not replaced: tell them apart in the pattern, as with {dir}", f.Path())
	case f.Dropped() && !f.Source.verdict.own:
		return Failf("conflict", "%s is left alone in this run, so it is not replaced", f.Path())
	}
	if r.rehearsal { // f may be no file of the rehearsal's, and must stay as the run planned it.
		r.Lift(f)
		return nil
	}
	f.state |= held
	return r.Discard(f)
}

// Pack plans that f is replaced by its compressed form, under a name that is not taken in its folder.
func (r *Run) Pack(f *File, how plan.Packing, name string) error {
	if err := r.Movable(f); err != nil {
		return err
	}
	packed := f.Body().packed(how, name)
	if f.Body() != f.Source { // What apply would pack is not on the disk.
		content, err := f.keepingModeAndTime(packed)
		if err != nil {
			return err
		}
		f.more.content = content
	}
	f.grow().pack, f.more.body = how, packed
	r.Lift(f)
	r.Put(f, f.Dir, name)
	return nil
}

// Rewrite plans that f gets new content, which later steps then read. The same
// bytes are no change. Goroutines may call it for different files at once.
func (r *Run) Rewrite(f *File, content *plan.Content) error {
	f = f.Final()
	if !f.Source.OnDisk() {
		return errNotOnDisk
	}
	if f.grow().pack != plan.Plain {
		return Failf("conflict", "it is compressed by an earlier step, so it cannot be rewritten: put compress last")
	}
	body := r.Staged(f.Root(), f.Name, content)
	same, err := f.Source.Same(body)
	if err != nil {
		return err
	}
	if f.more.body, f.more.content = nil, nil; !same {
		f.more.body, f.more.content = body, content
		f.state |= touched
	}
	return nil
}

// keepingModeAndTime returns the content of body, a staged form of f, with f's mode and time.
func (f *File) keepingModeAndTime(body *Source) (*plan.Content, error) {
	stamp, errStat := f.Source.Stat()
	content, err := body.content()
	if err = errors.Join(errStat, err); err != nil {
		return nil, err
	}
	like := *content
	like.Mode, like.Modified = stamp.Mode.Perm(), time.Unix(0, stamp.Modified)
	return &like, nil
}

// BackedUp notes that an earlier run made the copy of f that this one would.
// f is trashed only if that is still there, and nothing takes the copy's place.
func (r *Run) BackedUp(f, copied *File) {
	copied.state |= backsUp
	if f.Body() == f.Source && !copied.Planned() {
		f.grow().backup = copied
	}
}

// Create plans a file under a name that is not taken in d. The files that it
// is made from are moved or trashed only once it has been written.
func (r *Run) Create(d *Folder, name string, content *plan.Content, from ...*File) error {
	op := plan.Op{Kind: plan.Create, Content: content}
	if len(from) == 1 && from[0].Source.OnDisk() {
		op.From = from[0].Source.dir.at(from[0].Source.name)
	}
	return r.add(op, d, name, r.Staged(d, name, content), from)
}

// Copy plans a copy of f under a name that is not taken in d.
func (r *Run) Copy(f *File, d *Folder, name string) error {
	if !f.Body().OnDisk() {
		content, err := f.keepingModeAndTime(f.Body())
		if err != nil {
			return err
		}
		return r.Create(d, name, content, f)
	}
	return r.add(plan.Op{Kind: plan.Copy, From: f.Source.dir.at(f.Source.name)}, d, name, f.Source, []*File{f})
}

func (r *Run) add(op plan.Op, d *Folder, name string, bytes *Source, from []*File) error {
	if err := r.Reserve(d); err != nil {
		return err
	}
	if op.To = d.at(name); r.Taken(d, name) {
		return Failf("conflict", "%s is taken", op.To)
	}
	r.occupy(&File{Source: bytes, Dir: d, Name: name, state: planned})
	r.depend(op, from)
	return nil
}

func (r *Run) depend(op plan.Op, from []*File) {
	for _, f := range from {
		f = f.Final()
		f.state |= touched
		// An output that takes its source's old name has to come after the move.
		if !f.Source.OnDisk() || f.Source.dir.at(f.Source.name) != op.To {
			f.grow().needs = append(f.grow().needs, len(r.ops))
		}
	}
	r.ops = append(r.ops, op)
}

// MakeFolder plans d, for from's sake, although no file may land in it.
func (r *Run) MakeFolder(d *Folder, from *File) error {
	if err := r.Reserve(d); err != nil || d.exists {
		return err
	}
	from.state |= touched
	r.folders = append(r.folders, d.Path)
	return nil
}
