package tree

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"strings"

	"filemill/pipeline/facts"
	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
	"filemill/rules/value"
)

// Folder is a folder that exists, or that the plan may make.
type Folder struct {
	Path   string   // absolute, with no symlink in it
	asDir  plan.Dir // made on first use, by the goroutine that plans
	tree   *Tree
	parent *Folder
	was    *Folder // in a snapshot: the same folder in the tree before
	exists bool
	apart  bool  // it is in no tree: see Apart
	err    error // why it cannot be a folder

	listing  facts.Lazy[[]fsys.Entry]
	folds    facts.Lazy[bool]
	allowed  facts.Lazy[struct{}]
	sidecars facts.Lazy[map[string]*Source]
	records  facts.Lazy[map[string][]string]
	view     folderView
}

// Apart returns an empty folder that has the path of name in d, but is no part
// of the tree. It holds files whose real folder is chosen later.
func (d *Folder) Apart(name string) *Folder {
	return &Folder{Path: d.Join(name), tree: d.tree, parent: d, apart: true}
}

// IsApart reports whether d was made by Apart.
func (d *Folder) IsApart() bool { return d.apart }

// Child returns the subfolder that d's listing shows under name.
func (d *Folder) Child(name string) *Folder {
	path := d.Join(name)
	d.tree.mu.Lock()
	defer d.tree.mu.Unlock()
	if d.tree.folders[path] == nil {
		d.tree.folders[path] = &Folder{Path: path, tree: d.tree, parent: d, exists: true, was: d.earlierChild(name)}
	}
	return d.tree.folders[path]
}

// Parent returns the folder above d, or nil.
func (d *Folder) Parent() *Folder { return d.parent }

// Exists reports whether d is there before the run.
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

// IsIn reports whether d is root or lies below it.
func (d *Folder) IsIn(root *Folder) bool { _, inside := d.Below(root); return inside }

// Rel returns the path that Below gives, with forward slashes.
func (d *Folder) Rel(root *Folder) string {
	rel, _ := d.Below(root)
	return filepath.ToSlash(rel)
}

// Compare orders folders as a scan meets them: by name, each before those in it.
func (d *Folder) Compare(other *Folder) int {
	if d == other {
		return 0
	}
	a, b := d.Path, other.Path
	for a != "" && b != "" {
		var x, y string
		x, a, _ = strings.Cut(a, string(filepath.Separator))
		y, b, _ = strings.Cut(b, string(filepath.Separator))
		if x != y {
			return value.CompareText(x, y)
		}
	}
	return cmp.Compare(len(a), len(b))
}

// Listing returns d's entries before the run. The first caller may sort them.
func (d *Folder) Listing() ([]fsys.Entry, error) {
	return d.listing.Get(func() ([]fsys.Entry, error) {
		switch {
		case !d.exists:
			return nil, nil
		case d.was != nil:
			return d.tree.before.list(d.was)
		default:
			return fsys.List(d.Path)
		}
	})
}

// modeOf returns the type of the entry name in d, which exists.
func (d *Folder) modeOf(name string) (fs.FileMode, error) {
	if d.was != nil {
		return d.tree.before.modeOf(d.was, name)
	}
	stamp, err := fsys.Lstat(d.Join(name))
	return stamp.Mode, err
}

// FoldsCase reports whether names in d are the same whatever their case.
func (d *Folder) FoldsCase() bool { return d.foldsCase(nil) }

func (d *Folder) foldsCase(listing []fsys.Entry) bool {
	folds, _ := d.folds.Get(func() (bool, error) {
		switch {
		case !d.exists:
			return d.parent.FoldsCase(), nil
		case d.was != nil:
			return d.was.FoldsCase(), nil
		default:
			return fsys.FoldsCase(d.Path, listing...), nil
		}
	})
	return folds
}

// Key returns what two names have in common if they are one name in d.
func (d *Folder) Key(name string) string { return keyOf(name, d.FoldsCase()) }

func keyOf(name string, foldsCase bool) string {
	if foldsCase {
		return naming.Fold(name)
	}
	return name
}

// spelling returns name as the disk spells it.
func (d *Folder) spelling(name string) string {
	if d.FoldsCase() {
		entries, _ := d.Listing() // A folder that cannot be listed can still be passed through.
		for _, e := range entries {
			if d.Key(e.Name) == d.Key(name) {
				return e.Name
			}
		}
	}
	return name
}
