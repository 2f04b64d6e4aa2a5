package codec

import (
	"slices"
	"strings"
)

// joinsRows reports whether a row of several lines is really several rows between two stray quotes: its first
// line, its last and most of all have the separators of a whole row. In two columns, a separator before a space is more likely prose.
func (d dialect) joinsRows(row string, width int) bool {
	comma := string(rune(d.comma))
	if width < 2 || width == 2 && d.comma != '\t' && strings.Contains(row, comma+" ") {
		return false
	}
	lines, whole, isWhole := 0, 0, false
	for line := range strings.SplitSeq(row, string(rune(d.newline))) {
		if isWhole = strings.Count(line, comma) == width-1; isWhole {
			whole++
		} else if lines == 0 {
			return false
		}
		if trimReturns(line) != "" {
			lines++
		}
	}
	return isWhole && lines > 1 && 2*whole > lines
}

// hasBareQuotes reports whether quotes join rows in a file of tabs. Cells seldom hold
// tabs, so that file was written with no quoting, unless it doubles a quote there.
func (f *file) hasBareQuotes(s sample) bool {
	_, width := s.fit()
	return s.comma == '\t' && slices.ContainsFunc(s.rows, func(r row) bool {
		text := strings.TrimRight(f.head.text[r.start:r.end], "\r\n")
		return !strings.Contains(text, `""`) && s.joinsRows(text, width)
	})
}
