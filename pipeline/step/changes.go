package step

import (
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
	r.Lift(f)
	f.state |= trashed
	if keeper != nil {
		f.grow().keeper = keeper
		keeper.state |= touched
	}
	return nil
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
	case f.Dropped() && !f.Source.verdict.own:
		return Failf("conflict", "%s is left alone in this run, so it is not replaced", f.Path())
	}
	if r.rehearsal { // f may be no file of the rehearsal's, and must stay as the run planned it.
		r.Lift(f)
		return nil
	}
	f.state |= held
	return r.Trash(f, nil)
}

// Pack plans that f is replaced by its compressed form, under a name that is not taken in its folder.
func (r *Run) Pack(f *File, how plan.Packing, name string) error {
	if err := r.Movable(f); err != nil {
		return err
	}
	f.grow().pack, f.more.unpacked = how, f.Name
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
	body := r.Staged(f.Root(), f.Name, content)
	same, err := f.Source.Same(body)
	if err != nil {
		return err
	}
	if f.grow().body = nil; !same {
		f.more.body = body
		f.state |= touched
	}
	return nil
}

// Create plans a file under a name that is not taken in d. The files that it
// is made from are moved or trashed only once it has been written.
func (r *Run) Create(d *Folder, name string, content *plan.Content, from ...*File) error {
	return r.add(plan.Op{Kind: plan.Create, Content: content}, d, name, r.Staged(d, name, content), from)
}

// Copy plans a copy of f under a name that is not taken in d.
func (r *Run) Copy(f *File, d *Folder, name string) error {
	if staged := made(&f.Body().read).staged; staged != nil {
		return r.Create(d, name, staged, f)
	}
	return r.add(plan.Op{Kind: plan.Copy, From: f.Source.Path()}, d, name, f.Source, []*File{f})
}

func (r *Run) add(op plan.Op, d *Folder, name string, bytes *Source, from []*File) error {
	if err := r.Reserve(d); err != nil {
		return err
	}
	if op.To = d.Join(name); r.Taken(d, name) {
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
		if f.Source.Path() != op.To {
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

// DisownBelow takes the job's files in and below d out of the run, as its own output.
func (r *Run) DisownBelow(d *Folder) {
	for _, f := range r.viewOf(d).files {
		r.Disown(f)
	}
	entries, _ := d.Listing() // The scan has reported a folder that cannot be listed.
	for _, e := range entries {
		if e.Type.IsDir() {
			r.DisownBelow(d.Child(e.Name))
		}
	}
}
