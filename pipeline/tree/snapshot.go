package tree

import (
	"io/fs"

	"filemill/pipeline/fsys"
)

// snapshot makes a finished view stand in for the disk.
type snapshot struct {
	view *View
	// loaded has the folders that the pass looked into. No other has changed.
	loaded map[*Folder]bool
}

// After returns the tree that the next run will find if the view's plan is
// carried out. The view must not be changed afterwards.
func (v *View) After() *Tree {
	next := New(v.Setup)
	next.before = &snapshot{view: v, loaded: map[*Folder]bool{}}
	for _, d := range v.Tree.folders {
		if d.view.of == v && d.view.entries != nil {
			next.before.loaded[d] = true
		}
	}
	return next
}

// list returns what the view leaves in d.
func (s *snapshot) list(d *Folder) ([]fsys.Entry, error) {
	if err := s.view.Load(d); err != nil {
		return nil, err
	}
	entries := make([]fsys.Entry, 0, d.view.entries.count)
	if !s.loaded[d] {
		listing, err := d.Listing() // It may be sorted already.
		return append(entries, listing...), err
	}
	listing, _ := d.Listing() // Load has read it.
	hidden := map[string]bool{}
	for _, e := range listing {
		if e.Hidden {
			hidden[e.Name] = true
		}
	}
	for f := range d.view.entries.all {
		if s.view.lasts(f) {
			entries = append(entries, fsys.Entry{Name: f.Name, Type: f.Source.Type, Hidden: f.Source.Dir == d && hidden[f.Source.name]})
		}
	}
	return entries, nil
}

func (s *snapshot) modeOf(d *Folder, name string) (fs.FileMode, error) {
	if !s.loaded[d] {
		return d.modeOf(name)
	}
	if f := s.view.Occupant(d, name); f != nil && s.view.lasts(f) {
		return f.Source.Type, nil
	}
	return 0, fs.ErrNotExist
}

// earlierChild returns, in a snapshot, the folder that has become d's subfolder name.
func (d *Folder) earlierChild(name string) *Folder {
	if d.was == nil {
		return nil
	}
	if before := d.tree.before; before.loaded[d.was] {
		return before.view.Occupant(d.was, name).Opened()
	}
	return d.was.Child(name)
}

// Earlier returns, in a snapshot, the file of the run before that has become s. Otherwise it returns nil.
func (s *Source) Earlier() *File {
	if !s.OnDisk() || s.Dir.was == nil {
		return nil
	}
	if _, err := s.Dir.Listing(); err != nil { // That has loaded the earlier folder.
		return nil
	}
	return s.tree.before.view.Occupant(s.Dir.was, s.name)
}

// Entry returns the source for name in d, or nil if there is none before the run.
func (t *Tree) Entry(d *Folder, name string) *Source {
	if !d.exists {
		return nil
	}
	mode, err := d.modeOf(name)
	if err != nil {
		return nil
	}
	return &t.Sources(Origin{Root: d, Dir: d, Type: mode.Type()}, name)[0]
}
