package tree

import (
	"cmp"
	"path/filepath"
	"slices"

	"filemill/pipeline/plan"
)

// Changed yields the files on the disk that the pass moves, rewrites or trashes.
func (v *View) Changed(yield func(*File) bool) {
	for _, files := range [][]*File{v.files, v.out, v.others} {
		for _, f := range files {
			if f.Changes() && !yield(f) {
				return
			}
		}
	}
}

// Written returns the files that the pass writes. The slice must not be changed.
func (v *View) Written() []*File { return v.written }

// FoldersFor returns the files for whose sake MakeFolder was called.
func (v *View) FoldersFor() (files []*File) {
	for _, made := range v.folders {
		files = append(files, made.from)
	}
	return files
}

// Empty reports whether the pass has planned no change so far.
func (v *View) Empty() bool {
	for range v.Changed {
		return false
	}
	return len(v.ops)+len(v.folders) == 0
}

// Plan returns the pass's changes. Nothing more can be planned on the tree afterwards.
func (v *View) Plan() *plan.Plan {
	p, changed := &plan.Plan{}, 0
	for _, made := range v.folders {
		p.Folders = append(p.Folders, made.dir.Path)
	}
	for range v.Changed {
		changed++
	}
	for f := range v.All {
		if f.is(stays) && !f.is(trashed) {
			kept := plan.Kept{Path: f.Path(), Why: f.more.why}
			if f.Source.OnDisk() && !f.Changes() {
				kept.Was, _ = f.Source.Content().Stat() // keep has read it.
			}
			p.Kept = append(p.Kept, kept)
		}
	}
	v.forget()
	plan.MakeRoom(changed)
	p.Ops = append(make([]plan.Op, 0, len(v.ops)+changed), v.ops...)
	for f := range v.Changed {
		p.Ops = f.appendOps(p.Ops)
	}
	return p
}

// appendOps adds the ops that trash, rewrite or move f.
func (f *File) appendOps(ops []plan.Op) []plan.Op {
	m := f.peek()
	op := plan.Op{From: f.Source.at(), Was: f.Source.content.Load().Stamped(), Needs: m.needs, Fed: f.is(fed)}
	if f.is(trashed) {
		op.Kind, op.Hold, op.Keeper = plan.Trash, f.is(held), m.backup.keptAt()
		if f.is(deleted) {
			op.Delete, op.Grace = true, m.grace
		}
		if !f.Rewritten() { // Otherwise it equals its keeper only as a step would have changed it.
			op.Keeper = cmp.Or(m.keeper.keptAt(), op.Keeper)
		}
		if f.IsDir() {
			inside, _ := f.Source.Content().Survey() // TrashDuplicate has made it.
			op.Was = new(*op.Was)
			op.Was.Changed = max(op.Was.Changed, inside.Changed)
		}
		return append(ops, op)
	}
	if m.content != nil {
		write := plan.Op{Kind: plan.Replace, To: op.From, Was: op.Was, Content: m.content, Needs: m.needs, InPlace: true}
		op.Needs = append(slices.Clip(m.needs), len(ops))
		if m.pack != plan.Plain { // The original is held, so that one undo brings it back.
			write.Kind, write.To, write.Was, write.InPlace = plan.Create, f.Dir.at(f.Name), nil, false
			op.Kind, op.Hold = plan.Trash, true
			return append(ops, write, op)
		}
		ops = append(ops, write)
	}
	if f.Moved() {
		op.Kind, op.To, op.Pack = plan.Move, f.Dir.at(f.Name), m.pack
		ops = append(ops, op)
	}
	return ops
}

// keptAt returns where a duplicate's keeper ends, or "" if the job itself goes
// on to trash or change it.
func (f *File) keptAt() string {
	switch {
	case f == nil:
		return ""
	case f.is(trashed):
		return f.Keeper().keptAt()
	case f.Rewritten():
		return ""
	default:
		return f.Path()
	}
}

// Prune plans that the folders below the inputs which the pass leaves empty are
// removed. It returns them, each before the one above it.
func (v *View) Prune() (emptied []string) {
	gone := map[*Folder]bool{}
	for f := range v.All {
		if !f.Source.OnDisk() || !f.is(trashed) && f.Dir == f.Source.Dir {
			continue
		}
		for d := f.Source.Dir; d != f.Root() && !gone[d]; d = d.parent {
			if v.Load(d) != nil || v.holdsAnything(d) || v.Load(d.parent) != nil {
				break
			}
			gone[d], emptied = true, append(emptied, d.Path)
			if entry := v.Occupant(d.parent, filepath.Base(d.Path)); entry != nil {
				d.parent.view.entries.remove(entry)
			}
		}
	}
	return emptied
}

// holdsAnything reports whether d, which is loaded, has an entry once the plan is carried out.
func (v *View) holdsAnything(d *Folder) bool {
	for f := range d.view.entries.all {
		if v.lasts(f) {
			return true
		}
	}
	return false
}

// lasts is false of a folder that was reserved for files which then went elsewhere.
func (v *View) lasts(f *File) bool {
	if !f.is(planned) || !f.IsDir() {
		return true
	}
	d := v.Known(f.Path())
	return d.view.wanted || v.holdsAnything(d)
}
