package codec

import (
	"slices"
	"strings"

	"filemill/rules/ascii"
	"filemill/rules/value"
)

// fit returns how many rows agree on a number of cells above one, less the
// cells that broke the quoting, and that number.
func (s sample) fit() (rows, cells int) {
	counts := map[int]int{}
	for _, r := range s.rows {
		n := len(r.cells)
		if counts[n]++; n > 1 && counts[n] > rows {
			rows, cells = counts[n], n
		}
	}
	return rows - s.strays, cells
}

// usualCells returns the number of cells that most rows below the first have, counting empty ones at their end.
func (s sample) usualCells() int {
	_, cells := sample{rows: s.rows[1:]}.fit()
	return cells
}

func (s sample) fitsBetterThan(other sample) bool {
	rows, cells := s.fit()
	otherRows, otherCells := other.fit()
	if otherRows <= 0 { // a list of one column may hold the odd separator
		return rows > 0 && (2*rows > len(s.rows) || len(s.rows[0].cells) == cells || cells > 2)
	}
	if other.comma == ',' && rows > 1 && s.hasNames(cells) && !other.hasNames(otherCells) {
		return true
	}
	// Decimal commas can make every row of a semicolon file agree by chance.
	return rows > otherRows || rows == otherRows && (cells > otherCells || cells == otherCells && other.comma == ',')
}

// hasNames reports whether some row is n column names, none with a comma.
func (s sample) hasNames(n int) bool {
	return slices.ContainsFunc(s.rows, func(r row) bool {
		return len(r.cells) == n && readsAsNames(r) &&
			!slices.ContainsFunc(r.cells, func(v value.Value) bool { return strings.Contains(v.String(), ",") })
	})
}

// isRegular reports whether nearly all of the rows from rows[first] have as many cells as that one, and more than one.
func (s sample) isRegular(first int) bool {
	rows := s.rows[first:]
	odd := count(rows, func(r row) bool { return len(r.cells) != len(rows[0].cells) })
	return len(rows) > 1 && len(rows[0].cells) > 1 && odd*5 <= len(rows)
}

// noSeparator is a byte that UTF-8 never has, so each line is one cell.
const noSeparator = 0xff

// asOneColumn samples a file again with no separator if it is a list, whose commas are part of its items.
func (f *file) asOneColumn(s sample) (sample, error) {
	if s.stated || len(s.rows) == 0 || !f.isList(s) {
		return s, nil
	}
	if i := slices.IndexFunc(s.rows, func(r row) bool { return len(r.cells) > 1 }); i >= 0 && !f.Header.Stated() {
		f.warnPerCause("header_unsure", "line %d has one cell, so the %q in line %d is read as text; if it separates cells, set header to the row of names, or to a list of them",
			s.rows[0].line, string(rune(s.comma)), s.rows[i].line)
	}
	s.comma = noSeparator
	list := f.sampleRows(s.dialect, s.rows[0].start, true, sampleRows)
	if len(list.rows) == 0 {
		return s, list.err
	}
	return list, nil
}

// isList reports whether the file has one column, though some of its rows hold the separator.
func (f *file) isList(s sample) bool {
	if f.Header.Names != nil {
		return len(f.Header.Names) == 1 && (f.holdsOnlyProse(s) || s.holdsOnlyNumbers())
	}
	if len(s.rows[0].cells) > 1 {
		return false
	}
	h := headerIndex(s.rows)
	titled := h > 0 && (s.rows[h].apart || isOverData(s.rows, h) && !slices.ContainsFunc(s.rows[h].cells, isData))
	if f.holdsOnlyProse(s) || s.holdsOnlyNumbers() {
		return f.Header.Line > 0 || !titled || !s.isRegular(h)
	}
	return h > 0 && !titled && !s.isRegular(h) && slices.ContainsFunc(s.rows[h:], func(r row) bool { return len(r.cells) > len(s.rows[h].cells) })
}

// holdsOnlyProse reports whether a space follows each separator in the head.
func (f *file) holdsOnlyProse(s sample) bool {
	text := f.head.text[s.rows[0].start:]
	comma := string(rune(s.comma))
	return strings.Count(strings.TrimSuffix(text, comma), comma) == strings.Count(text, comma+" ")
}

// holdsOnlyNumbers reports whether some rows have commas, and each of those is one number, as 1,5 and 1,200,000 are.
func (s sample) holdsOnlyNumbers() (some bool) {
	for _, r := range s.rows {
		for i := 1; i < len(r.cells); i++ {
			digits, _, _ := strings.Cut(r.cells[i].String(), ".")
			first := kindOf(r.at(0))
			isGroup := digits != "" && ascii.AllDigits(digits) && (len(r.cells) == 2 || len(digits) == 3)
			if s.comma != ',' || first != number && first != year || !isGroup {
				return false
			}
			some = true
		}
	}
	return some
}
