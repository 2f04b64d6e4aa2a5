package tree

import (
	"io/fs"
	"iter"
	"maps"
	"path/filepath"
	"slices"
)

// EntriesOf yields the name of each file and folder in d as the pass has left it so far, and whether it is
// a folder. Files that the run writes are left out, except, with unpacked, those that come out of archives.
// It does not load d. Goroutines may call it for different folders at once.
func (v *View) EntriesOf(d *Folder, unpacked bool) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		if in := v.of(d); in.entries != nil {
			for f := range in.entries.all {
				if f.Source.Type&^fs.ModeDir == 0 && (!f.Planned() || unpacked && f.IsEntry()) && !yield(f.Name, f.IsDir()) {
					return
				}
			}
			return
		}
		listing, _ := d.Listing() // Load reports a folder that cannot be listed.
		for _, e := range listing {
			if e.Type&^fs.ModeDir == 0 && !yield(e.Name, e.Type.IsDir()) {
				return
			}
		}
	}
}

// GoWith notes that what happens to f is for the sake of lead, a file of its set.
func (f *File) GoWith(lead *File) { f.grow().lead = lead }

// Answerable returns the file of the run that must be left if f cannot be dealt with:
// the archive that f comes out of, the file that it only goes along with, or else f.
func (f *File) Answerable() *File {
	if f = f.Outermost(); !f.Taken() && f.peek().lead != nil {
		return f.more.lead.Answerable()
	}
	return f
}

// Opened returns the Folder that holds the entries of f, a folder. If the pass moves f,
// the view still has those entries under its old path.
func (f *File) Opened() *Folder {
	if f.Planned() {
		return f.Source.tree.Known(f.Path())
	}
	return f.Source.Dir.Child(f.Source.name)
}

// contents returns all but the folders in and below the folder f, hidden or not, by their paths from it.
func (v *View) contents(f *File) (map[string]*File, error) {
	d, all := f.Opened(), map[string]*File{}
	if err := v.Load(d); err != nil {
		return nil, err
	}
	for inner := range d.view.entries.all {
		if err := v.Permit(inner.Path()); err != nil {
			return nil, err
		}
		if !inner.IsDir() {
			all[inner.Name] = inner
			continue
		}
		below, err := v.contents(inner)
		if err != nil {
			return nil, err
		}
		for path, file := range below {
			all[filepath.Join(inner.Name, path)] = file
		}
	}
	return all, nil
}

// Same reports whether two files have the same bytes, or two folders the same files.
// It is false if other is nil, or if either cannot be read.
func (v *View) Same(f, other *File) bool {
	if other == nil || f.IsDir() != other.IsDir() {
		return false
	}
	if !f.IsDir() {
		return f.SameBytes(other)
	}
	ours, err := v.contents(f)
	theirs, otherErr := v.contents(other)
	return err == nil && otherErr == nil && maps.EqualFunc(ours, theirs, v.Same)
}

// copyFolder is Copy for a folder, which is moved or trashed only once all its files are copied.
func (v *View) copyFolder(f *File, d *Folder, name string) error {
	files, err := v.contents(f)
	if err == nil && len(files) == 0 {
		return v.MakeFolder(v.Known(d.Join(name)), f.Answerable())
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		inner := files[path]
		if !inner.Source.Type.IsRegular() || inner.Planned() {
			return Failf("not_regular", "%s, which goes with it, cannot be copied", inner.Path())
		}
		into, base, err := v.Locate(filepath.Join(d.Path, name, path))
		inner.GoWith(f)
		if err == nil {
			err = v.Copy(inner, into, base)
		}
		if err != nil {
			return err
		}
		f.grow().needs = append(f.grow().needs, len(v.ops)-1)
	}
	return err
}
