package tree

import (
	"slices"
	"time"

	"filemill/pipeline/facts"
	"filemill/pipeline/plan"
)

// Create plans a file under a name that is not taken in d. The files that it
// is made from are moved or trashed only once it has been written.
func (v *View) Create(d *Folder, name string, content *plan.Content, from ...*File) error {
	return v.add(plan.Op{Kind: plan.Create, Content: content}, d, name, facts.Staged(content, time.Now()), from)
}

// Copy plans a copy of f under a name that is not taken in d.
func (v *View) Copy(f *File, d *Folder, name string) (err error) {
	op := plan.Op{Kind: plan.Create}
	switch {
	case f.IsDir():
		return v.copyFolder(f, d, name)
	case f.Source.OnDisk() && !f.Rewritten():
		op = plan.Op{Kind: plan.Copy, From: f.Source.at()}
	case !f.IsText():
		op.Content, err = f.Body().Bytes(f.Source.Content())
	default:
		err = f.changeable()
	}
	if err == nil {
		err = v.add(op, d, name, f.Body().Copy(f.Source.Content()), []*File{f})
	}
	if err == nil {
		v.Occupant(d, name).state |= isCopy
		f.Final().state |= copied
	}
	return err
}

func (s *Source) at() plan.Path { return s.Dir.at(s.name) }

func (v *View) add(op plan.Op, d *Folder, name string, body *facts.Content, from []*File) error {
	if err := v.Reserve(d); err != nil {
		return err
	}
	if v.Taken(d, name) {
		return Failf("conflict", "%s is taken", d.Join(name))
	}
	v.write(op, v.plannedFile(d, name, body), from)
	return nil
}

func (v *View) plannedFile(d *Folder, name string, body *facts.Content) *File {
	f := &File{Source: v.Staged(d, name, body), Dir: d, Name: name, state: planned, more: &more{}}
	v.occupy(f)
	return f
}

// write adds the op that gives f, a planned file, its bytes.
func (v *View) write(op plan.Op, f *File, from []*File) {
	op.To = f.Dir.at(f.Name)
	// An op whose bytes come from one file on the disk names that file.
	if op.Kind == plan.Create && (len(from) == 1 || f.IsEntry()) {
		if only := from[0].Members(); len(only) == 1 && only[0].Outermost().Source.OnDisk() {
			op.From = only[0].Outermost().Source.at()
		}
	}
	f.more.op = len(v.ops)
	v.ops, v.written = append(v.ops, op), append(v.written, f)
	v.depend(f, from)
}

// depend makes the files that f is made from wait for its op.
func (v *View) depend(f *File, from []*File) {
	for _, part := range from {
		for _, member := range part.Members() {
			member.Touch()
			if !f.IsEntry() {
				f.more.from = append(f.more.from, member)
			}
			v.await(member.Outermost(), f)
		}
	}
}

// await plans that source is moved or trashed only once f has been written.
func (v *View) await(source, f *File) {
	source.Touch()
	// An output that takes its source's old name has to come after the move.
	takesName := source.Source.OnDisk() && source.Source.at() == v.ops[f.more.op].To
	if needs := source.grow().needs; !takesName && (len(needs) == 0 || needs[len(needs)-1] != f.more.op) {
		source.more.needs = append(source.more.needs, f.more.op)
	}
}

// Replace plans that old, an output, gets content: in place of its bytes, or
// with extend, after them. old may be one that an earlier step has planned.
func (v *View) Replace(old *File, content *plan.Content, extend bool, from ...*File) (err error) {
	body := facts.Staged(content, time.Now())
	if extend {
		body = old.Body().Extended(v.Stage, content)
	}
	if !old.Planned() {
		op := plan.Op{Kind: plan.Replace, Was: old.Source.Content().Stamped(), Content: content, Append: extend}
		written := v.plannedFile(old.Dir, old.Name, body)
		written.more.backup = old
		v.write(op, written, from)
		return nil
	}
	op := &v.ops[old.more.op]
	if extend {
		if content, err = plan.Join(op.Content, content); err != nil {
			return err
		}
	}
	op.Content, op.Append, old.more.body = content, op.Append && extend, body
	v.depend(old, from)
	return nil
}

// Replaced returns the file on the disk whose bytes a written one takes the place of, or nil.
func (v *View) Replaced(written *File) *File {
	if v.ops[written.more.op].Kind != plan.Replace {
		return nil
	}
	return written.more.backup
}

// OpsOf returns the op that writes output, and those that write what is made of source. Either may be nil.
func (v *View) OpsOf(output, source *File) (ops []int) {
	if output != nil && v.IsOutput(output) {
		ops = append(ops, output.more.op)
	}
	if source == nil {
		return ops
	}
	for _, op := range source.peek().needs {
		if v.ops[op].Content != nil { // A plain copy has none.
			ops = append(ops, op)
		}
	}
	return ops
}

// IsOutput reports whether f is planned with bytes of its own, which Replace can add to.
func (v *View) IsOutput(f *File) bool {
	return f.Planned() && !f.IsEntry() && !f.IsDir() && v.ops[f.more.op].Content != nil
}

// MakeFolder plans d, for from's sake, although no file may land in it.
func (v *View) MakeFolder(d *Folder, from *File) error {
	if err := v.Reserve(d); err != nil || d.exists {
		return err
	}
	from.Final().Touch()
	d.view.wanted = true
	v.folders = append(v.folders, madeFolder{d, from.Final()})
	return nil
}

// Unpack returns the file for an entry of archive, under its own name in d, a
// folder that is Apart. Steps may take it like any other file. It is written
// only by Deliver. volumes are the archive's other files.
func (v *View) Unpack(archive *File, entry *Source, d *Folder, volumes ...*File) *File {
	f := &File{Source: entry, Dir: d, Name: entry.Name(), state: planned | touched, more: &more{from: append([]*File{archive.Final()}, volumes...)}}
	_ = v.Load(d) // It has no listing that could fail.
	v.occupy(f)
	v.entries = append(v.entries, f)
	archive.Final().Touch()
	return f
}

// Deliver plans that an entry is written where it now is.
func (v *View) Deliver(entry *File) error {
	like := entry.Source.Content()
	if entry.Rewritten() && entry.more.pack == plan.Plain {
		like = nil
	}
	content, err := entry.Body().Bytes(like)
	if err == nil {
		v.write(plan.Op{Kind: plan.Create, Content: content}, entry, slices.Clone(entry.more.from))
	}
	return err
}

// Shadow plans that an entry is not written, because name in d has its bytes
// already. Later steps and outputs see it there.
func (v *View) Shadow(entry *File, d *Folder, name string) {
	v.Lift(entry)
	entry.place(d, name)
}

// IsShadow reports whether f is an entry that needs no writing where it now is.
func (f *File) IsShadow() bool { return f.IsEntry() && f.is(lifted) && !f.is(trashed) }

// SameAs notes that an entry which is not written is, to the outputs, the same file as kept.
func (f *File) SameAs(kept *File) { f.grow().keeper = kept }
