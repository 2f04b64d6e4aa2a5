package codec

import (
	"slices"
	"strings"

	"filemill/rules/value"
)

// nameFilter rules out, by its first byte and its length, nearly every cell that is
// not one of the header's names. It lets through what starts with a space or a byte order mark.
type nameFilter [256]uint64

func newNameFilter(headings [][]string) *nameFilter {
	var f nameFilter
	for c := range ' ' + 1 {
		f[c] = ^uint64(0)
	}
	f["\ufeff"[0]] = ^uint64(0)
	for _, name := range slices.Concat(headings...) {
		if name != "" {
			f[name[0]] |= 1 << (len(name) & 63)
		}
	}
	return &f
}

func (f *nameFilter) rulesOut(cell string) bool {
	return cell != "" && f[cell[0]]>>(len(cell)&63)&1 == 0
}

// repeats reports whether a row holds just these names.
func repeats(cells []value.Value, names []string) bool {
	return slices.EqualFunc(cells[:extent(cells)], names, func(cell value.Value, name string) bool {
		text, marked := strings.CutPrefix(cell.String(), "\ufeff")
		return text == name || marked && text == `"`+name+`"`
	})
}

// skipRepeat leaves out a row that repeats the header. Past the sampled rows,
// a title above it has become a record by now.
func (s *shaper) skipRepeat(line int) error {
	if s.titled && line > s.sampled {
		return atLine(line, "the header is repeated here, and a title above it cannot be told from a row; split the file, or set header: %s to read all else as rows", s.stated)
	}
	s.file.warnPerCause("header_unsure", "line %d repeats the header, so it is left out, as is any other that does; header: false keeps them", line)
	return nil
}

// reorders reports whether a row is the header again with some name in another column. It may have a new name or two.
func (s *shaper) reorders(cells []value.Value, names []string) bool {
	words, others, moved := 0, 0, false
	for i, cell := range cells {
		text := strings.TrimPrefix(cell.String(), "\ufeff")
		switch {
		case text == "":
		case s.names.rulesOut(text) || !slices.Contains(names, text):
			if others++; others > 2 || !startsAsWord(text) {
				return false
			}
		case slices.Contains(texts(cells[:i]), text):
			return false
		default:
			moved = moved || i >= len(names) || names[i] != text
			if startsAsWord(text) {
				words++
			}
		}
	}
	return moved && words > others && (words > 1 || extent(cells) == len(names))
}

// refuseReordered fails the file, or only warns if the header is stated, since the row may be data after all.
func (s *shaper) refuseReordered(line int) error {
	const cause = "the header is repeated here with its columns in another order, so the rows below would be shifted; split the file, or set header: %d to read from here"
	if !s.file.Header.Stated() {
		return atLine(line, cause+", or header: %s if this row is data", line, s.stated)
	}
	s.file.warnPerCause("header_unsure", "line %d has the header's names in another order, but is read as data; if it is a header, the rows below are shifted: split the file there", line)
	return nil
}
