package tree

import (
	"errors"
	"time"

	"filemill/pipeline/facts"
	"filemill/pipeline/plan"
)

// changeable returns why a plan cannot change f, or nil.
func (f *File) changeable() error {
	switch {
	case f.Source.Link != "":
		return &Problem{Code: "not_regular", Skip: true, Path: f.Source.Link, Message: "a symlink, and no file is changed through one"}
	case f.IsText():
		return Failf("not_a_file", "this step works on files, and this is text: give a path")
	default:
		return nil
	}
}

// Movable returns why f cannot be moved or trashed, or nil. It loads f's folder.
func (v *View) Movable(f *File) error {
	if err := f.changeable(); err != nil {
		return err
	}
	return v.Load(f.Dir)
}

// Lift frees f's name, so that chains and swaps can be planned. f's folder must
// be loaded, and f must then be put somewhere or trashed. Goroutines may lift the
// job's own files from different folders at once, and then put them in different ones.
func (v *View) Lift(f *File) {
	if f.is(lifted) {
		return
	}
	if f.is(foreign) && !f.is(listed) {
		v.others, f.state = append(v.others, f), f.state|listed
	}
	f.Dir.view.entries.remove(f)
	f.state |= lifted | touched
}

// Put plans that f, which was lifted, has a name that is not taken in d, which was reserved.
func (v *View) Put(f *File, d *Folder, name string) {
	f.place(d, name)
	v.occupy(f)
}

// TrashDuplicate plans that f goes to the trash. kept, if not nil, is the file
// with the same bytes that stays: apply makes sure of it at the last moment.
func (v *View) TrashDuplicate(f, kept *File) error {
	if err := v.Movable(f); err != nil {
		return err
	}
	if f.IsDir() { // The plan will hold only as long as nothing in it changes.
		if _, err := f.Body().Survey(); err != nil {
			return err
		}
	}
	v.Lift(f)
	f.state = f.state&^deleted | trashed
	if kept != nil && !f.IsDir() {
		f.grow().keeper = kept
		kept.state |= touched | keeper
	}
	return nil
}

// Trash plans that f goes to the trash, and not as a duplicate. If duplicates were
// trashed in its favour, the run is planned again: first in a trial pass with no
// deduplication, to learn all the files that the job trashes, and then with keepers that stay.
func (v *View) Trash(f *File) error {
	if f.Source.learned&willBeTrashed == 0 {
		f.Source.learned |= willBeTrashed
		if f.is(keeper) && !f.is(foreign) {
			v.Abandon()
			v.trialNext = true
		}
	}
	return v.TrashDuplicate(f, nil)
}

// Delete is Trash for a file that is held for grace and then expires, or with 0 is removed at once.
func (v *View) Delete(f *File, grace time.Duration) error {
	err := v.Trash(f)
	if err == nil {
		f.state, f.grow().grace = f.state|deleted, grace
	}
	return err
}

// MayDedupe reports whether f may be a duplicate or a keeper. See Trash.
func (v *View) MayDedupe(f *File) bool { return !v.trial && f.Source.learned&willBeTrashed == 0 }

// Displace plans that a regular file gives up its name, and is held for undo.
func (v *View) Displace(f *File) error {
	stamp, err := f.Source.Content().Stat()
	switch {
	case f.Planned():
		return Failf("conflict", "%s is written by this run already", f.Path())
	case err != nil:
		return err
	case !stamp.Mode.IsRegular():
		return Failf("conflict", "%s is not a regular file, so it is not replaced", f.Path())
	case f.is(isBackup):
		return Failf("conflict", "%s is the copy of another file, so it is not replaced: tell them apart in the pattern, as with {dir}", f.Path())
	case f.is(stays):
		return Failf("conflict", "%s is kept by an earlier step, so it is not replaced", f.Path())
	case f.Dropped() && f.Source.Standing() != Own:
		return Failf("conflict", "%s is left alone in this run, so it is not replaced", f.Path())
	}
	f.state |= held
	return v.Trash(f)
}

// Pack plans that f is replaced by its compressed form, under a name that is not taken in its folder.
func (v *View) Pack(f *File, how plan.Packing, name string) error {
	if err := v.Movable(f); err != nil {
		return err
	}
	packed := f.Body().Packed(v.Stage, how, f.Source.Content())
	if f.Rewritten() { // What apply would pack is not on the disk.
		content, err := packed.Bytes(packed)
		if err != nil {
			return err
		}
		f.more.content = content
	}
	f.grow().pack, f.more.body = how, packed
	v.Lift(f)
	v.Put(f, f.Dir, name)
	return nil
}

// Rewrite plans that f gets new content, which later steps then read. The same
// bytes are no change. Goroutines may call it for different files at once.
func (v *View) Rewrite(f *File, content *plan.Content) error {
	f = f.Final()
	if f.grow().pack != plan.Plain {
		return Failf("conflict", "it is compressed by an earlier step, so it cannot be rewritten: put compress last")
	}
	body := facts.Staged(content, time.Now())
	same, err := f.Source.Content().Same(body)
	f.more.body, f.more.content = nil, nil // This takes the place of any earlier rewrite.
	if same {
		return err
	}
	if err = errors.Join(err, f.changeable()); err == nil {
		f.more.body, f.more.content = body, content
		f.state |= touched
	}
	return err
}

// BackedUp notes that f needs no copy, because an earlier run made one, or this run copies its twin.
// f is trashed only if that copy is there, and nothing takes the copy's place.
func (v *View) BackedUp(f, copied *File) {
	copied.state |= isBackup
	if f = f.Final(); !f.Rewritten() && !f.IsDir() && !copied.Planned() {
		f.grow().backup = copied
	} else if copied.IsCopy() {
		v.await(f.Outermost(), copied)
	}
}
