package tree

import (
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"filemill/pipeline/facts"
	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

// View is a tree as one pass has planned it so far. Unless a method says
// otherwise, only the goroutine that plans may use it.
type View struct {
	*Tree
	files   []*File // of the sources that were still in the run when the pass began
	out     []*File // of the others
	others  []*File // not taken by the job, but moved or trashed
	entries []*File // that come out of archives
	written []*File // planned, in the order of their ops
	ops     []plan.Op
	folders []madeFolder
	void    atomic.Bool
	trial   bool // it only finds out what the job trashes, and is void from the start
}

type madeFolder struct {
	dir  *Folder
	from *File
}

// folderView is one folder's entries in a View. It is built on first use, and
// only one goroutine at a time may change it.
type folderView struct {
	of      *View
	files   []*File // of the pass, as they started
	entries *names
	made    bool // the plan makes the folder, if anything lands in it
	wanted  bool // and also if nothing does
}

// NewView starts a pass over sources. It ends the tree's earlier views.
func (t *Tree) NewView(sources []*Source) *View {
	v := &View{Tree: t, files: make([]*File, 0, len(sources)), trial: t.trialNext}
	t.trialNext = false
	v.void.Store(v.trial)
	files := make([]File, len(sources))
	for i, src := range sources {
		f := &files[i]
		f.Source, f.Dir, f.Name = src, src.Dir, src.name
		if !src.OnDisk() {
			f.Dir = src.Root
		}
		if src.Standing() != In {
			v.out = append(v.out, f)
		} else {
			v.files = append(v.files, f)
		}
	}
	v.index(v.files)
	v.index(v.out)
	return v
}

// index tells each folder which files start in it.
func (v *View) index(files []*File) {
	for len(files) > 0 {
		dir, n := files[0].Source.Dir, 1
		for n < len(files) && files[n].Source.Dir == dir {
			n++
		}
		if dir != nil {
			if in := v.of(dir); in.files == nil {
				in.files = files[:n:n]
			} else {
				in.files = append(in.files, files[:n]...)
			}
		}
		files = files[n:]
	}
}

// Files returns the files that were in the run when the pass began. The slice must not be changed.
func (v *View) Files() []*File { return v.files }

// All yields those, the files that were out of the run by then, and the entries of archives.
func (v *View) All(yield func(*File) bool) {
	for _, files := range [][]*File{v.out, v.files, v.entries} {
		for _, f := range files {
			if !yield(f) {
				return
			}
		}
	}
}

// Abandon makes the pass void: what it has learned calls for another. Any goroutine may call it.
func (v *View) Abandon() { v.void.Store(true) }

// Abandoned reports whether the pass is void.
func (v *View) Abandoned() bool { return v.void.Load() }

func (v *View) of(d *Folder) *folderView {
	if d.view.of != v {
		d.view = folderView{of: v}
	}
	return &d.view
}

// StartingIn returns the job's files that start in d.
func (v *View) StartingIn(d *Folder) []*File { return v.of(d).files }

// Load readies d for the methods that look into it. Different folders may be
// loaded by different goroutines at once.
func (v *View) Load(d *Folder) error {
	in := v.of(d)
	if in.entries != nil {
		return nil
	}
	listing, err := d.Listing()
	if err != nil {
		return err
	}
	in.entries = newNames(d.foldsCase(listing), len(listing))
	for _, f := range in.files {
		in.entries.add(f)
	}
	if len(in.files) < len(listing) {
		v.addOthers(d, listing)
	}
	return nil
}

// addOthers fills d with the entries that the job did not take.
func (v *View) addOthers(d *Folder, listing []fsys.Entry) {
	names := map[fs.FileMode][]string{}
	for _, e := range listing {
		if !v.Taken(d, e.Name) {
			names[e.Type] = append(names[e.Type], e.Name)
		}
	}
	for kind, names := range names {
		sources, files := v.Sources(Origin{Root: d, Dir: d, Type: kind}, names...), make([]File, len(names))
		for i, name := range names {
			files[i] = File{Source: &sources[i], Dir: d, Name: name, state: foreign}
			v.occupy(&files[i])
		}
	}
}

// Taken reports whether anything has name in d, which must be loaded.
func (v *View) Taken(d *Folder, name string) bool { return v.Occupant(d, name) != nil }

// Occupant returns what has name in d, which must be loaded, or nil. It may be
// a file of the run, one that the job did not take, or one that is planned.
func (v *View) Occupant(d *Folder, name string) *File { return d.view.entries.find(name) }

// Names returns the names in d, which must be loaded, in byte order.
func (v *View) Names(d *Folder) []string {
	names := make([]string, 0, d.view.entries.count)
	for f := range d.view.entries.all {
		names = append(names, f.Name)
	}
	slices.Sort(names)
	return names
}

// Occupants yields what is in d, which must be loaded, in no order.
func (v *View) Occupants(d *Folder) iter.Seq[*File] { return d.view.entries.all }

// Locate returns the loaded folder of an absolute path, and the path's last part.
func (v *View) Locate(path string) (*Folder, string, error) {
	d, err := v.FolderOf(path)
	if err == nil {
		err = v.Load(d)
	}
	return d, filepath.Base(path), err
}

// Reserve loads d and, if it does not exist, takes its name in the folder above.
func (v *View) Reserve(d *Folder) error {
	if err := v.Load(d); err != nil || d.exists || d.view.made || d.IsApart() {
		return err
	}
	if err := v.Reserve(d.parent); err != nil {
		return err
	}
	name := filepath.Base(d.Path)
	if v.Taken(d.parent, name) {
		return notFolder(d.Path)
	}
	source := v.Staged(d.parent, name, facts.NewFolder())
	source.Type = fs.ModeDir
	v.occupy(&File{Source: source, Dir: d.parent, Name: name, state: planned})
	d.view.made = true
	return nil
}

// Makes reports whether the pass has planned to put something in d, which does not exist.
func (v *View) Makes(d *Folder) bool { return v.of(d).made }

func (v *View) occupy(f *File) {
	f.Dir.view.entries.add(f)
	f.state &^= lifted
}

// Below returns all but the folders in and below d, as planned so far. Hidden
// entries are left out and symlinks are not followed. unread is told of each
// subfolder that cannot be read.
func (v *View) Below(d *Folder, unread func(*File, error)) ([]*File, error) {
	if err := v.Load(d); err != nil {
		return nil, err
	}
	var files []*File
	for _, name := range v.Names(d) {
		switch f := v.Occupant(d, name); {
		case strings.HasPrefix(name, "."):
		case !f.IsDir():
			files = append(files, f)
		default:
			var below []*File
			sub, err := v.Folder(f.Path())
			if err == nil {
				below, err = v.Below(sub, unread)
			}
			files = append(files, below...)
			if err != nil {
				unread(f, err)
			}
		}
	}
	return files, nil
}
