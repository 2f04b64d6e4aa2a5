package lookup

import (
	"cmp"
	"slices"
)

// Key is the text under which a table has a row, and the line on which that starts.
type Key struct {
	Text string
	Line int
}

// Keys returns those of all the rows, in the order of the file.
func (t *Table) Keys() (keys []Key) {
	if t == nil {
		return nil
	}
	for text, row := range t.byText {
		keys = append(keys, Key{text, row.Line})
	}
	slices.SortFunc(keys, func(a, b Key) int { return cmp.Or(a.Line-b.Line, cmp.Compare(a.Text, b.Text)) })
	return keys
}
