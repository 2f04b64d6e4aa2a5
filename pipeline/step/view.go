package step

import (
	"io/fs"
	"path/filepath"
	"slices"

	"filemill/pipeline/fsys"
)

// view is a folder's entries as this pass has planned them so far. It is built
// on first use, and only one goroutine at a time may use a folder's view.
type view struct {
	run     *Run
	files   []*File // of the pass, as they started
	entries map[string]entry
	made    bool // the plan makes the folder
}

// entry is a File, or the index of an entry of the listing that no step has asked about.
type entry struct {
	file   *File
	listed int32
}

func (r *Run) viewOf(d *Folder) *view {
	if d.view.run != r {
		d.view = view{run: r}
	}
	return &d.view
}

// Load readies d for the methods that look into it. Different folders may be
// loaded, looked into, and moved within by different goroutines at once.
func (r *Run) Load(d *Folder) error {
	v := r.viewOf(d)
	if v.entries != nil {
		return nil
	}
	listing, err := d.Listing()
	if err != nil {
		return err
	}
	v.entries = make(map[string]entry, len(listing))
	for _, f := range v.files {
		v.entries[d.key(f.Source.name)] = entry{file: f}
	}
	if len(v.files) < len(listing) {
		v.addUnlisted(d, listing)
	}
	return nil
}

func (v *view) addUnlisted(d *Folder, listing []fsys.Entry) {
	for i, e := range listing {
		key := d.key(e.Name)
		if _, ok := v.entries[key]; !ok {
			v.entries[key] = entry{listed: int32(i)}
		}
	}
}

// Taken reports whether anything has name in d, which must be loaded.
func (r *Run) Taken(d *Folder, name string) bool {
	_, ok := d.view.entries[d.key(name)]
	return ok
}

// Occupant returns what has name in d, which must be loaded, or nil. It may be
// a file of the run, one that the job did not take, or one that is planned.
func (r *Run) Occupant(d *Folder, name string) *File {
	key := d.key(name)
	e, ok := d.view.entries[key]
	if !ok || e.file != nil {
		return e.file
	}
	listed, source := d.listing.value[e.listed], &Source{}
	r.Init(source, d, d, listed.Name, listed.Type == fs.ModeDir)
	f := &File{Source: source, Dir: d, Name: listed.Name, state: foreign}
	d.view.entries[key] = entry{file: f}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.others = append(r.others, f)
	return f
}

// Names returns the names in d, which must be loaded, in byte order.
func (r *Run) Names(d *Folder) []string {
	names := make([]string, 0, len(d.view.entries))
	for _, e := range d.view.entries {
		if e.file != nil {
			names = append(names, e.file.Name)
		} else {
			names = append(names, d.listing.value[e.listed].Name)
		}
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
	source := &Source{}
	r.Init(source, d.parent, d.parent, name, true)
	r.occupy(&File{Source: source, Dir: d.parent, Name: name, state: planned})
	d.view.made = true
	return nil
}

func (r *Run) occupy(f *File) {
	f.Dir.view.entries[f.Dir.key(f.Name)] = entry{file: f}
	f.state &^= lifted
}

// Lift frees f's name, so that chains and swaps can be planned. f's folder must
// be loaded, and f must then be put somewhere or trashed.
func (r *Run) Lift(f *File) {
	if f.state&lifted == 0 {
		delete(f.Dir.view.entries, f.Dir.key(f.Name))
		f.state |= lifted | touched
	}
}

// Put plans that f, which was lifted, has a name that is not taken in d, which was reserved.
func (r *Run) Put(f *File, d *Folder, name string) {
	f.Dir, f.Name = d, name
	r.occupy(f)
}
