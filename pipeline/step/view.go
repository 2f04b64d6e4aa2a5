package step

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"filemill/pipeline/fsys"
	"filemill/rules/lang"
)

// view is a folder's entries as this pass has planned them so far. It is built
// on first use, and only one goroutine at a time may use a folder's view.
type view struct {
	run     *Run
	files   []*File // of the pass, as they started
	entries *names
	made    bool // the plan makes the folder
}

func (r *Run) viewOf(d *Folder) *view {
	if d.view.run != r {
		d.view = view{run: r}
	}
	return &d.view
}

// Load readies d for the methods that look into it. Different folders may be
// loaded by different goroutines at once.
func (r *Run) Load(d *Folder) error {
	v := r.viewOf(d)
	if v.entries != nil {
		return nil
	}
	listing, err := d.Listing()
	if err != nil {
		return err
	}
	v.entries = newNames(d.foldsCase(listing), len(listing))
	for _, f := range v.files {
		v.entries.add(f)
	}
	if len(v.files) < len(listing) {
		r.addOthers(d, listing)
	}
	return nil
}

// addOthers fills d's view with the entries that the job did not take.
func (r *Run) addOthers(d *Folder, listing []fsys.Entry) {
	names := map[bool][]string{}
	for _, e := range listing {
		if !r.Taken(d, e.Name) {
			names[e.Type == fs.ModeDir] = append(names[e.Type == fs.ModeDir], e.Name)
		}
	}
	for isDir, names := range names {
		sources, files := r.Sources(d, d, isDir, names...), make([]File, len(names))
		for i, name := range names {
			files[i] = File{Source: &sources[i], Dir: d, Name: name, state: foreign}
			r.occupy(&files[i])
		}
	}
}

// LoadAll loads the folders of files, several at once. Load tells of any that fail.
func (r *Run) LoadAll(files []*File) error {
	var folders []*Folder
	seen := map[*Folder]bool{}
	for i, f := range files {
		if (i == 0 || f.Dir != files[i-1].Dir) && !seen[f.Dir] && f.Source.OnDisk() {
			seen[f.Dir], folders = true, append(folders, f.Dir)
		}
	}
	return r.Parallel(len(folders), func(_ *lang.Machine, i int) { _ = r.Load(folders[i]) })
}

// Taken reports whether anything has name in d, which must be loaded.
func (r *Run) Taken(d *Folder, name string) bool { return r.Occupant(d, name) != nil }

// Occupant returns what has name in d, which must be loaded, or nil. It may be
// a file of the run, one that the job did not take, or one that is planned.
func (r *Run) Occupant(d *Folder, name string) *File { return d.view.entries.find(name) }

// Names returns the names in d, which must be loaded, in byte order.
func (r *Run) Names(d *Folder) []string {
	names := make([]string, 0, d.view.entries.count)
	for f := range d.view.entries.all {
		names = append(names, f.Name)
	}
	slices.Sort(names)
	return names
}

// Locate returns the loaded folder of an absolute path, and the path's last part.
func (r *Run) Locate(path string) (*Folder, string, error) {
	d, err := r.Tree.FolderOf(path)
	if err == nil {
		err = r.Load(d)
	}
	return d, filepath.Base(path), err
}

// Reserve loads d and, if it does not exist, takes its name in the folder above.
func (r *Run) Reserve(d *Folder) error {
	if err := r.Load(d); err != nil || d.exists || d.view.made {
		return err
	}
	if err := r.Reserve(d.parent); err != nil {
		return err
	}
	name := filepath.Base(d.Path)
	if r.Taken(d.parent, name) {
		return notFolder(d.Path)
	}
	r.occupy(&File{Source: r.entry(d.parent, name, true), Dir: d.parent, Name: name, state: planned})
	d.view.made = true
	return nil
}

func (r *Run) occupy(f *File) {
	f.Dir.view.entries.add(f)
	f.state &^= lifted
}

// Lift frees f's name, so that chains and swaps can be planned. f's folder must
// be loaded, and f must then be put somewhere or trashed. Goroutines may lift the
// job's own files from different folders at once, and then put them in different ones.
func (r *Run) Lift(f *File) {
	if f.state&lifted == 0 {
		if f.state&(foreign|drawnIn) == foreign {
			r.others, f.state = append(r.others, f), f.state|drawnIn
		}
		f.Dir.view.entries.remove(f)
		f.state |= lifted | touched
	}
}

// Put plans that f, which was lifted, has a name that is not taken in d, which was reserved.
func (r *Run) Put(f *File, d *Folder, name string) {
	f.Dir, f.Name = d, name
	r.occupy(f)
}

// OnDisk returns what name holds in d before the run, whatever has been planned for it. It may be nothing.
func (r *Run) OnDisk(d *Folder, name string) *Source {
	return r.entry(d, name, false)
}

// Below returns all but the folders in and below d, as planned so far. Hidden
// entries are left out, symlinks are not followed, and a subfolder that cannot
// be read gives a warning.
func (r *Run) Below(d *Folder) ([]*File, error) {
	if err := r.Load(d); err != nil {
		return nil, err
	}
	var files []*File
	for _, name := range r.Names(d) {
		switch f := r.Occupant(d, name); {
		case strings.HasPrefix(name, "."):
		case !f.IsDir():
			files = append(files, f)
		default:
			files = append(files, r.belowIfReadable(f)...)
		}
	}
	return files, nil
}

func (r *Run) belowIfReadable(folder *File) (files []*File) {
	d, err := r.Tree.Folder(folder.Path())
	if err == nil {
		files, err = r.Below(d)
	}
	if err != nil {
		r.Warn(folder, "unreadable", "is not searched: "+err.Error())
	}
	return files
}
