package step

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

// Tree knows the folders that a session meets. One folder has one Folder,
// whatever symlinks or spellings lead to it. It is safe for many goroutines.
type Tree struct {
	settings *Settings
	mu       sync.RWMutex
	folders  map[string]*Folder // by each path that was asked for
}

func newTree(settings *Settings) *Tree {
	return &Tree{settings: settings, folders: map[string]*Folder{}}
}

// Folder is a folder that exists, or that the plan may make.
type Folder struct {
	Path   string   // absolute, with no symlink in it
	asDir  plan.Dir // made on first use, by the goroutine that plans
	tree   *Tree
	parent *Folder
	exists bool
	err    error // why it cannot be a folder

	listing lazy[[]fsys.Entry]
	folds   lazy[bool]
	allowed lazy[struct{}]
	view    view
}

// Folder returns the folder at an absolute, clean path, for a step to read or fill.
func (t *Tree) Folder(path string) (*Folder, error) {
	d := t.Known(path)
	if _, err := d.allowed.get(func() (struct{}, error) { return struct{}{}, t.settings.Permit(d.Path) }); err != nil {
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
	if t.folders[path] == nil {
		if above := filepath.Dir(path); above == path {
			t.folders[path] = &Folder{Path: path, tree: t, exists: true}
		} else {
			t.folders[path] = t.enter(t.find(above), filepath.Base(path))
		}
	}
	return t.folders[path]
}

// enter looks at what name is in parent.
func (t *Tree) enter(parent *Folder, name string) *Folder {
	path := parent.Join(parent.spelling(name))
	if d := t.folders[path]; d != nil {
		return d
	}
	d := &Folder{Path: path, tree: t, parent: parent, err: parent.err}
	t.folders[path] = d
	if !parent.exists {
		return t.unborn(d)
	}
	switch stamp, err := fsys.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return t.unborn(d)
	case err != nil:
		d.err = err
	case stamp.Mode&fs.ModeSymlink != 0:
		target, err := filepath.EvalSymlinks(path)
		if err == nil {
			t.folders[path] = t.find(target)
			return t.folders[path]
		}
		d.err = &Problem{Code: "conflict", Message: fmt.Sprintf("%s is a link that leads nowhere", path)}
	case !stamp.Mode.IsDir():
		d.err = notFolder(path)
	default:
		d.exists = true
	}
	return d
}

func notFolder(path string) error {
	return &Problem{Code: "conflict", Message: fmt.Sprintf("%s is a file, so it cannot be a folder: rename it, or choose another folder", path)}
}

// unborn returns d, unless the disk ignores case and d is planned under another spelling.
func (t *Tree) unborn(d *Folder) *Folder {
	key := d.parent.Path + "\x00" + d.parent.key(filepath.Base(d.Path))
	if t.folders[key] == nil {
		t.folders[key] = d
	}
	t.folders[d.Path] = t.folders[key]
	return t.folders[key]
}

// forget drops the listings and views, once nothing more will be planned.
func (t *Tree) forget() {
	for _, d := range t.folders {
		d.listing.value, d.view = nil, view{}
	}
}

// Child returns the subfolder that d's listing shows under name.
func (d *Folder) Child(name string) *Folder {
	path := d.Join(name)
	d.tree.mu.Lock()
	defer d.tree.mu.Unlock()
	if d.tree.folders[path] == nil {
		d.tree.folders[path] = &Folder{Path: path, tree: d.tree, parent: d, exists: true}
	}
	return d.tree.folders[path]
}

// Parent returns the folder above d, or nil.
func (d *Folder) Parent() *Folder { return d.parent }

// Exists reports whether d is on the disk before the run.
func (d *Folder) Exists() bool { return d.exists }

// Join returns the path of name in d.
func (d *Folder) Join(name string) string {
	if d.parent == nil {
		return d.Path + name
	}
	return d.Path + string(filepath.Separator) + name
}

// at returns the path of name in d, for an op.
func (d *Folder) at(name string) plan.Path {
	if d.asDir == (plan.Dir{}) {
		d.asDir = plan.DirOf(d.Path)
	}
	return plan.Path{Dir: d.asDir, Name: name}
}

// Below returns d's path from root, "" for root itself. For a folder outside
// root, it returns the absolute path and false.
func (d *Folder) Below(root *Folder) (string, bool) {
	for above := d; above != nil; above = above.parent {
		if above == root {
			return strings.TrimPrefix(d.Path[len(root.Path):], string(filepath.Separator)), true
		}
	}
	return d.Path, false
}

// Listing returns d's entries before the run. The first caller may sort them.
func (d *Folder) Listing() ([]fsys.Entry, error) {
	return d.listing.get(func() ([]fsys.Entry, error) {
		if !d.exists {
			return nil, nil
		}
		return fsys.List(d.Path)
	})
}

// FoldsCase reports whether names in d are the same whatever their case.
func (d *Folder) FoldsCase() bool { return d.foldsCase(nil) }

func (d *Folder) foldsCase(listing []fsys.Entry) bool {
	folds, _ := d.folds.get(func() (bool, error) {
		if !d.exists {
			return d.parent.FoldsCase(), nil
		}
		return fsys.FoldsCase(d.Path, listing...), nil
	})
	return folds
}

// key returns what two names have in common if they are one name in d.
func (d *Folder) key(name string) string {
	return keyOf(name, d.FoldsCase())
}

func keyOf(name string, foldsCase bool) string {
	if foldsCase {
		return strings.ToLower(norm.NFC.String(name))
	}
	return name
}

// spelling returns name as the disk spells it.
func (d *Folder) spelling(name string) string {
	if d.FoldsCase() {
		entries, _ := d.Listing() // A folder that cannot be listed can still be passed through.
		for _, e := range entries {
			if d.key(e.Name) == d.key(name) {
				return e.Name
			}
		}
	}
	return name
}
