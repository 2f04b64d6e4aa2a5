package apply

import (
	"context"
	"path/filepath"
	"slices"

	"filemill/pipeline/plan"
)

// keptVersions is how many replaced versions of a generated file are held.
const keptVersions = 10

// consultIndex copies into the ops what the index says of their files, so
// that the index after the run follows from the journal alone.
func (r *run) consultIndex() error {
	folders := map[string]int{}
	var known []int
	var entries page
	var lastDir plan.Dir
	for i := range r.ops {
		o := &r.ops[i]
		if o.Kind == plan.Create || o.Kind == plan.Copy {
			continue
		}
		if o.was.Mode.IsDir() {
			folders[o.from()] = i
		}
		if dir := o.subjectPath().Dir; dir != lastDir {
			var err error
			if entries, err = r.state.page(pageOf(o.subject())); err != nil {
				return err
			}
			lastDir = dir
		}
		if len(entries) == 0 {
			continue
		}
		if e, ok := entries[o.subject()]; ok && o.was.Mode.IsRegular() {
			e.path = ""
			o.needExtra().carried = []entry{e}
			known = append(known, i)
		}
	}
	r.state.each(len(known), 16, func(_ cursor, n int) { r.recognize(&r.ops[known[n]]) })
	err := r.carryBelow(folders)
	r.recallIndex()
	return err
}

// carryBelow gives the op of each folder the index's entries inside it.
func (r *run) carryBelow(folders map[string]int) error {
	if len(folders) == 0 {
		return nil
	}
	return r.state.allEntries(func(e entry) {
		for _, dir := range above(folderOf(e.path)) {
			if i, ok := folders[dir]; ok {
				e.path = e.path[len(dir):]
				r.ops[i].needExtra().carried = append(r.ops[i].carried(), e)
				return
			}
		}
	})
}

// recognize finds out whether a file to be replaced is as filemill wrote it.
func (r *run) recognize(o *op) {
	if e := o.extra.carried[0]; o.Kind == plan.Replace {
		sum, err := r.state.digest(context.Background(), o.subject())
		// What another job rewrote in place may be a document of the user's.
		// What an undo takes away may be all that is left of its sources.
		o.ours = err == nil && sum == e.Sum && e.Generated && !o.InPlace && r.undoes == "" && e.Job == r.job
	}
}

// recallIndex gives what an undo brings back the entries that it had.
func (r *run) recallIndex() {
	for i := 0; i < len(r.ops) && r.origin != nil; i++ {
		o := &r.ops[i]
		if first := &r.origin.ops[o.Reverts]; first.Kind == plan.Replace || first.Kind == plan.Trash || o.Unpack {
			o.needExtra().carried = first.carried()
		}
	}
}

// updateIndex enters what the run wrote and moved, and lets old versions go.
func (r *run) updateIndex() error {
	edit := r.state.editIndex()
	// In this order, a name that changes hands ends with its last holder's entry.
	for _, step := range []func(*indexEdit, int){r.enterReplace, r.enterLeaving, r.enterArrival} {
		for i := range r.ops {
			if o := &r.ops[i]; o.complete() && (o.extra != nil || o.rewrite != none) { // The index knows nothing of the others.
				step(edit, i)
			}
		}
	}
	r.enterTakesAway(edit)
	if len(edit.pages) == 0 {
		return nil
	}
	err := edit.save(r.sync)
	r.touchIndex()
	return r.state.unwritable(err)
}

// touchIndex has the next sync make the index's pages and its folder durable.
func (r *run) touchIndex() {
	r.touch(r.state.pagePath(0))
	r.touch(r.state.path(indexDir))
}

func (r *run) enterReplace(edit *indexEdit, i int) {
	o := &r.ops[i]
	if o.Kind != plan.Replace {
		return
	}
	edit.forget(o.to())
	edit.set(o.to(), r.entriesAfter(i))
	if versions := r.versions(i); len(versions) > keptVersions {
		oldest := r.state.path(heldDir, versions[0])
		_ = r.state.disk.Remove(oldest) // If it stays, it expires with time.
		_ = r.state.disk.Rmdir(folderOf(oldest))
	}
}

func (r *run) enterLeaving(edit *indexEdit, i int) {
	if o := &r.ops[i]; o.leaves() {
		edit.remove(o.from(), o.carried())
		edit.remove(o.from(), r.entriesAfter(i))
	}
}

func (r *run) enterArrival(edit *indexEdit, i int) {
	if o := &r.ops[i]; o.Kind != plan.Replace && o.Kind != plan.Trash && (o.Pack == plan.Plain || o.Unpack) {
		edit.set(o.to(), r.entriesAfter(i))
	}
}

// entriesAfter returns the entries for what op i leaves at its To.
func (r *run) entriesAfter(i int) []entry {
	o := &r.ops[i]
	if o.rewrite != none {
		i, o = int(o.rewrite), &r.ops[o.rewrite]
	}
	if o.leaves() || r.undoes != "" {
		return o.carried()
	}
	versions := r.versions(i)
	generated := o.Kind != plan.Copy && !o.InPlace && (!o.Append || o.ours)
	return []entry{{
		Written:  Written{Sum: o.needExtra().sum, Job: r.job, Generated: generated},
		versions: versions[max(0, len(versions)-keptVersions):],
	}}
}

// versions returns the held versions of the file that op i replaces, with the one that it adds.
func (r *run) versions(i int) (versions []string) {
	o := &r.ops[i]
	if len(o.carried()) > 0 {
		versions = slices.Clone(o.carried()[0].versions)
	}
	if o.ours && !o.Append {
		versions = append(versions, filepath.Join(r.id, shortName(i, o.to())))
	}
	return versions
}
