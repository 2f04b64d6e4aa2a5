package unique

import (
	"sort"

	"filemill/rules/records/table/fingerprint"
)

// chooser decides which records the files lose.
type chooser struct {
	files []file
	last  bool
	kept  map[fingerprint.Sum]keptRecord // of one part
}

type keptRecord struct {
	row int64
	note
}

// choose keeps one record for each key in part, and drops the others.
func (c *chooser) choose(part list) error {
	clear(c.kept)
	err := part.Each(func(e *entry) {
		if c.files[c.fileOf(e.Row)].Err != nil {
			return
		}
		if kept, seen := c.kept[e.Sum]; seen && !c.last {
			c.drop(e, kept)
		} else {
			c.kept[e.Sum] = keptRecord{e.Row, e.Note}
		}
	})
	if err != nil || !c.last {
		return err
	}
	// The last record of a key is known only now.
	return part.Each(func(e *entry) {
		if kept := c.kept[e.Sum]; kept.row != e.Row && c.files[c.fileOf(e.Row)].Err == nil {
			c.drop(e, kept)
		}
	})
}

func (c *chooser) fileOf(row int64) int {
	return sort.Search(len(c.files), func(i int) bool { return c.files[i].start > row }) - 1
}

func (c *chooser) drop(e *entry, kept keptRecord) {
	f := &c.files[c.fileOf(e.Row)]
	if f.byLine {
		f.dropped.Add(int64(e.Note.line))
	} else {
		f.dropped.Add(e.Row - f.start)
	}
	if e.Note.content == kept.content {
		return
	}
	f.Differing++
	if f.Differing == 1 || e.Row < f.firstDiffering { // The parts do not come in the records' order.
		f.firstDiffering, f.Line = e.Row, e.Note.line
		f.KeptIn, f.KeptLine = c.fileOf(kept.row), kept.line
	}
}
