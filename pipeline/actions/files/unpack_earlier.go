package files

import (
	"cmp"
	"hash/crc32"
	"io"
	"path/filepath"
	"slices"

	"filemill/pipeline/facts"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/content/archive"
)

// numberGap is how many free numbers are looked past, since a user may have removed some folders.
const numberGap = 10

// entryAt is an entry with its path below the archive's folder.
type entryAt struct {
	path   string
	body   *facts.Content
	member *archive.File // nil if a step has changed its bytes
}

// link returns the target of an entry that is a symlink, or "".
func (e entryAt) link() string {
	if e.member == nil {
		return ""
	}
	return e.member.Link
}

// findEarlier looks for a folder that an earlier run unpacked entries into, and
// takes its files out of this run. It needs no saved state. With exact, a file
// that was edited since does not count: the archive is about to be trashed.
func (a *unpacking) findEarlier(c *step.Context, entries []entryAt, exact bool) {
	for nth, free := 1, 0; free < numberGap; nth++ {
		switch other := c.Occupant(a.parent, a.name.Numbered(nth)); {
		case other == nil:
			free++
		case other.IsDir() && !other.Planned():
			if dir, err := c.Folder(other.Path()); err == nil {
				if found := a.foundIn(c, dir, entries, exact); found != nil {
					ownBelow(c, dir)
					a.earlier = cmp.Or(a.earlier, found)
				}
			}
		}
	}
}

// foundIn returns the folder that has entries, or nil: dir, or the top folder in it, where an older filemill put them.
func (a *unpacking) foundIn(c *step.Context, dir *tree.Folder, entries []entryAt, exact bool) *tree.Folder {
	if a.isIn(c, dir, entries, exact) {
		return dir
	}
	if a.unwraps() {
		if inner, err := c.Folder(dir.Join(a.Top)); err == nil && inner.Parent() == dir && a.isIn(c, inner, entries, exact) {
			return inner
		}
	}
	return nil
}

func ownBelow(c *step.Context, d *tree.Folder) {
	for _, f := range c.StartingIn(d) {
		c.Own(f)
	}
	entries, _ := d.Listing() // The scan has reported a folder that cannot be listed.
	for _, e := range entries {
		if e.Type.IsDir() {
			ownBelow(c, d.Child(e.Name))
		}
	}
}

// isIn reports whether dir has all of entries.
func (a *unpacking) isIn(c *step.Context, dir *tree.Folder, entries []entryAt, exact bool) bool {
	if a.file.Outermost().Dir.IsIn(dir) {
		return false
	}
	if len(entries) == 0 {
		listing, err := dir.Listing()
		return err == nil && len(a.Files) == 0 && (len(listing) == 0) == (len(a.Folders) == 0)
	}
	// An older filemill left some links out. They are missed only if the archive is to go.
	needsLinks := exact || !slices.ContainsFunc(entries, func(entry entryAt) bool { return entry.link() == "" })
	return !slices.ContainsFunc(entries, func(entry entryAt) bool {
		if entry.link() != "" && !needsLinks {
			return false
		}
		path := filepath.Join(dir.Path, entry.path)
		d, err := c.FolderOf(path)
		return err != nil || !a.standsFor(c.Entry(d, filepath.Base(path)), entry, exact)
	})
}

// standsFor reports whether have, which may be nil, is an entry as it was
// unpacked or, unless exact, as it was edited since the archive came. A file that
// differs and is older than the archive is from another, such as last week's.
func (a *unpacking) standsFor(have *tree.Source, entry entryAt, exact bool) bool {
	if have == nil {
		return false
	}
	content := have.Content()
	switch stamp, err := content.Stat(); {
	case content == entry.body:
		return true
	case entry.link() != "" && content.Link() == entry.link():
		return true
	case err != nil || !stamp.Mode.IsRegular(), entry.link() != "" && entry.member.Content == archive.NoContent:
		return false
	case !exact && stamp.Modified > a.arrived.UnixNano():
		return true
	case entry.member == nil:
		same, _ := content.Same(entry.body) // What cannot be read stands for nothing.
		return same
	case stamp.Size != entry.member.Size:
		return false
	}
	sum, err := facts.Read(content, func(r *io.SectionReader) (uint32, error) {
		h := crc32.NewIEEE()
		_, err := io.Copy(h, r)
		return h.Sum32(), err
	})
	return err == nil && sum == entry.member.CRC
}
