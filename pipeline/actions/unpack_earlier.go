package actions

import (
	"hash/crc32"
	"io"
	"slices"

	"filemill/pipeline/step"
	"filemill/rules/content/archive"
)

// numberGap is how many free numbers are looked past, since a user may have removed some folders.
const numberGap = 10

// findEarlier looks for a folder that an earlier run unpacked the archive into,
// and takes its files out of this run. It needs no saved state.
func (p *parcel) findEarlier(run *step.Run) {
	for nth, free := 1, 0; free < numberGap; nth++ {
		switch other := run.Occupant(p.parent, p.name.Numbered(nth)); {
		case other == nil:
			free++
		case other.IsDir() && !other.Planned():
			dir, err := run.Tree.Folder(other.Path())
			if err == nil && p.isIn(run, dir) {
				p.unpacked = true
				run.DisownBelow(dir)
			}
		}
	}
}

// isIn reports whether dir has every file of the archive, each as it was packed
// or as it was edited since the archive came. A file that differs and is older
// than the archive is from another one, such as last week's of the same name.
func (p *parcel) isIn(run *step.Run, dir *step.Folder) bool {
	if _, holdsArchive := p.file.Dir.Below(dir); holdsArchive {
		return false
	}
	if len(p.Files) == 0 {
		entries, err := dir.Listing()
		return err == nil && (len(entries) == 0) == (len(p.Folders) == 0)
	}
	return !slices.ContainsFunc(p.Files, func(member archive.File) bool {
		d, name, err := placeOf(run, dir.Path, member.Path)
		return err != nil || !p.accounts(run.OnDisk(d, name), member, run.Effects().Trashes)
	})
}

// accounts takes no edited file for the member if exact: the archive may be about to be trashed.
func (p *parcel) accounts(have *step.Source, member archive.File, exact bool) bool {
	stamp, err := have.Stat()
	switch {
	case err != nil || !stamp.Mode.IsRegular():
		return false
	case !exact && stamp.Modified > p.arrived.UnixNano():
		return true
	case stamp.Size != member.Size:
		return false
	}
	sum, err := step.Read(have, func(r *io.SectionReader) (uint32, error) {
		h := crc32.NewIEEE()
		_, err := io.Copy(h, r)
		return h.Sum32(), err
	})
	return err == nil && sum == member.CRC
}
