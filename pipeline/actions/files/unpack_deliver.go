package files

import (
	"path/filepath"
	"slices"
	"strings"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
)

// deliverAll plans the writing of the entries, once no step will move them any more.
func (u *unpacker) deliverAll(c *step.Context, all []*unpacking) error {
	var fresh []*unpacking
	for _, a := range all {
		c.AsNextRunFinds(a.file)
		if !a.file.Dropped() {
			c.Drop(a.file, u.address(c, a))
		}
		if a.file.Dropped() {
			continue
		}
		if staying := a.staying(); !a.attached && (len(staying) > 0 || u.isWhole()) {
			a.findEarlier(c, staying, c.Fate(a.file).Trashed)
		}
		if a.earlier == nil {
			fresh = append(fresh, a)
		}
	}
	c.Begin(len(fresh))
	err := c.Parallel(len(fresh), func(_ *lang.Machine, i int) {
		c.Drop(fresh[i].file, step.Guarded(func() error { _, err := fresh[i].stage(); return err }))
	})
	arrived := arrivals{}
	for _, a := range all {
		if err == nil && !a.file.Dropped() {
			c.Drop(a.file, u.deliver(c, a, arrived))
		}
	}
	return err
}

// isWhole reports whether the step unpacks an archive as it is, with its empty folders.
func (u *unpacker) isWhole() bool { return u.then == nil && len(u.entries) == 0 }

func isWanted(entry *tree.File) bool { return !entry.Dropped() && !entry.Trashed() }

// pathOf returns where an entry is below the archive's folder, unless a step has moved it out of that.
func (a *unpacking) pathOf(entry *tree.File) (string, bool) {
	if a.attached {
		return entry.Name, entry.Dir.IsApart()
	}
	dir, ok := entry.Dir.Below(a.top)
	return a.unwrapped(filepath.Join(dir, entry.Name)), ok
}

// unwraps reports whether the archive's one top folder has the name of the new folder, and so is that folder.
func (a *unpacking) unwraps() bool {
	return a.Top != "" && naming.Fold(a.Top) == naming.Fold(a.name.Head)
}

// unwrapped returns where a path in the archive is below the archive's folder.
func (a *unpacking) unwrapped(path string) string {
	if top, rest, _ := strings.Cut(filepath.ToSlash(path), "/"); top == a.Top && a.unwraps() {
		return filepath.Clean(rest)
	}
	return path
}

// staying returns the entries that end in the archive's folder.
func (a *unpacking) staying() (members []entryAt) {
	for i, entry := range a.entries {
		if path, ok := a.pathOf(entry); ok && isWanted(entry) {
			at := entryAt{path: path, body: entry.Body()}
			if !entry.Rewritten() {
				at.member = &a.chosen[i]
			}
			members = append(members, at)
		}
	}
	return members
}

// folder returns the path of the archive's folder: an earlier run's, or if one is needed, the first with a free number.
func (a *unpacking) folder(c *step.Context, needed bool) string {
	if a.earlier != nil {
		return a.earlier.Path
	}
	if !needed {
		return a.parent.Join(a.name.Numbered(1))
	}
	return a.parent.Join(freeName(c, a.parent, a.name))
}

func (u *unpacker) deliver(c *step.Context, a *unpacking, arrived arrivals) error {
	top, writes := a.folder(c, !a.attached && (u.isWhole() || len(a.staying()) > 0)), false
	if a.attached {
		if err := a.gather(c, top); err != nil {
			return err
		}
	}
	for _, entry := range a.entries {
		path, stays := a.pathOf(entry)
		var err error
		switch {
		case stays && (a.earlier != nil || !isWanted(entry)):
			path = filepath.Join(top, path)
			c.Shadow(entry, c.Known(filepath.Dir(path)), filepath.Base(path))
		case stays:
			err = moveInto(c, entry, filepath.Join(top, path))
		case isWanted(entry):
			err = arrived.settle(c, entry)
		}
		if err == nil && isWanted(entry) && !entry.IsShadow() {
			writes, err = true, c.Deliver(entry)
		}
		if err != nil {
			return err
		}
	}
	if u.isWhole() && a.earlier == nil {
		if err := a.makeEmptyFolders(c, top); err != nil {
			return err
		}
		writes = true
	}
	if writes {
		a.warn(c)
	}
	return nil
}

// warn says what is wrong with the archive's entries.
func (a *unpacking) warn(c *step.Context) {
	for _, note := range a.Notes {
		c.Warn(a.file, "archive_entry", note)
	}
}

func moveInto(c *step.Context, entry *tree.File, path string) error {
	dir, name, err := c.Locate(path)
	if err == nil {
		err = c.Reserve(dir)
	}
	if err == nil && c.Taken(dir, name) {
		err = tree.Failf("conflict", "%s is taken", path)
	}
	if err == nil {
		c.Lift(entry)
		c.Put(entry, dir, name)
	}
	return err
}

func (a *unpacking) makeEmptyFolders(c *step.Context, top string) error {
	for _, folder := range append(slices.Clip(a.Folders), ".") {
		if !filepath.IsLocal(folder) {
			return tree.Failf("bad_content", "the archive is refused: %q cannot be a name on this system", folder)
		}
		dir, _, err := c.Locate(filepath.Join(top, a.unwrapped(folder), "_"))
		if err == nil && len(c.Names(dir)) == 0 {
			err = c.MakeFolder(dir, a.file)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
