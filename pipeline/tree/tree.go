// Package tree is the filesystem as a run plans it. A Tree is the folders as
// the run finds them, and a View is what one pass of the steps makes of them.
// A View gives the plan's changes, and the Tree that the next run would find.
// Nothing here changes a file.
package tree

import (
	"errors"
	"io/fs"
	"path/filepath"
	"sync"

	"filemill/pipeline/facts"
	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/rules/value"
)

// Getter gives the value of one variable for a file.
type Getter func(*File) (value.Value, error)

// Setup is what all the trees of one job have in common.
type Setup struct {
	*facts.Opener
	Stage *plan.Stage
	// Permit returns why a path must be neither read nor written, or nil.
	Permit func(path string) error
	// Getters has one for each variable of the job, by its Slot.
	Getters []Getter
	// Stamper must be closed when planning ends.
	Stamper fsys.Stamper
}

// Tree knows the folders that a run meets. One folder has one Folder, whatever
// symlinks or spellings lead to it. It is safe for many goroutines.
type Tree struct {
	*Setup
	// First is the first input, where shared outputs start.
	First *Folder
	// Top is the folder that holds all the input folders, if there are several.
	Top *Folder

	mu        sync.RWMutex
	folders   map[string]*Folder // by each path that was asked for
	before    *snapshot          // nil if the tree is the disk itself
	trialNext bool               // the next pass is a trial: see View.Trash
}

// New returns the tree that is on the disk.
func New(setup *Setup) *Tree { return &Tree{Setup: setup, folders: map[string]*Folder{}} }

// Folder returns the folder at an absolute, clean path, for a step to read or fill.
func (t *Tree) Folder(path string) (*Folder, error) {
	d := t.Known(path)
	if _, err := d.allowed.Get(func() (struct{}, error) { return struct{}{}, t.Permit(d.Path) }); err != nil {
		return nil, err
	}
	return d, d.err
}

// FolderOf returns the folder that holds the file at path.
func (t *Tree) FolderOf(path string) (*Folder, error) { return t.Folder(filepath.Dir(path)) }

// Known returns the folder at path without asking whether it may be used.
func (t *Tree) Known(path string) *Folder {
	t.mu.RLock()
	d := t.folders[path]
	t.mu.RUnlock()
	if d != nil {
		return d
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.find(path)
}

func (t *Tree) find(path string) *Folder {
	if t.folders[path] != nil {
		return t.folders[path]
	}
	if above := filepath.Dir(path); above != path {
		t.folders[path] = t.enter(t.find(above), filepath.Base(path))
		return t.folders[path]
	}
	root := &Folder{Path: path, tree: t, exists: true}
	if t.before != nil {
		root.was = t.before.view.Known(path)
	}
	t.folders[path] = root
	return root
}

// enter looks at what name is in parent.
func (t *Tree) enter(parent *Folder, name string) *Folder {
	name = parent.spelling(name)
	path := parent.Join(name)
	if d := t.folders[path]; d != nil {
		return d
	}
	d := &Folder{Path: path, tree: t, parent: parent, err: parent.err}
	t.folders[path] = d
	if !parent.exists {
		return t.missing(d)
	}
	switch mode, err := parent.modeOf(name); {
	case errors.Is(err, fs.ErrNotExist):
		return t.missing(d)
	case err != nil:
		d.err = err
	case mode&fs.ModeSymlink != 0:
		target, err := filepath.EvalSymlinks(path)
		if err == nil {
			t.folders[path] = t.find(target)
			return t.folders[path]
		}
		d.err = Failf("conflict", "%s is a link that leads nowhere", path)
	case !mode.IsDir():
		d.err = notFolder(path)
	default:
		d.exists, d.was = true, parent.earlierChild(name)
	}
	return d
}

func notFolder(path string) error {
	return Failf("conflict", "%s is a file, so it cannot be a folder: rename it, or choose another folder", path)
}

// missing returns the one Folder for d, which does not exist. On a disk that ignores
// case, that is the first that was asked for, under whatever spelling.
func (t *Tree) missing(d *Folder) *Folder {
	key := d.parent.Path + "\x00" + d.parent.Key(filepath.Base(d.Path))
	if t.folders[key] == nil {
		t.folders[key] = d
	}
	t.folders[d.Path] = t.folders[key]
	return t.folders[key]
}

// forget drops the listings and views, once nothing more will be planned.
func (t *Tree) forget() {
	for _, d := range t.folders {
		d.listing, d.view = facts.Lazy[[]fsys.Entry]{}, folderView{}
	}
}
