package files

import (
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

// findEarlier looks for a folder that an earlier run unpacked entries into, and
// takes its files out of this run. It needs no saved state. With exact, a file
// that was edited since does not count: the archive is about to be trashed.
func (a *unpacking) findEarlier(c *step.Context, entries []entryAt, exact bool) {
	for nth, free := 1, 0; free < numberGap; nth++ {
		switch other := c.Occupant(a.parent, a.name.Numbered(nth)); {
		case other == nil:
			free++
		case other.IsDir() && !other.Planned():
			if dir, err := c.Folder(other.Path()); err == nil && a.isIn(c, dir, entries, exact) {
				if ownBelow(c, dir); a.earlier == nil {
					a.earlier = dir
				}
			}
		}
	}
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
	if _, holdsArchive := a.file.Outermost().Dir.Below(dir); holdsArchive {
		return false
	}
	if len(entries) == 0 {
		listing, err := dir.Listing()
		return err == nil && len(a.Files) == 0 && (len(listing) == 0) == (len(a.Folders) == 0)
	}
	return !slices.ContainsFunc(entries, func(entry entryAt) bool {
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
	case err != nil || !stamp.Mode.IsRegular():
		return false
	case content == entry.body, !exact && stamp.Modified > a.arrived.UnixNano():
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
