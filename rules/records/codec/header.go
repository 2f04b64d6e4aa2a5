package codec

import (
	"slices"
	"strings"

	"filemill/rules/value"
)

// sampleRows is how many of a table's first rows are used to find its header.
const sampleRows = 60

// row is one of a table's first rows that are not empty.
type row struct {
	cells []value.Value
	line  int
	apart bool // an empty row lies above it
	end   int  // in a CSV file, the offset of the next row
}

// width is the number of cells from the row's first filled one to its last.
func (r row) width() int { return extent(r.cells) - slices.IndexFunc(r.cells, isFilled) }

// findHeader returns the index of the row that names the columns. Where what
// lies above it may be more than a title, it warns.
func (f *file) findHeader(rows []row) int {
	header := headerIndex(rows)
	if !isPlainTitle(rows, header) {
		f.warn("header_unsure", "line %d is read as the header, and the lines above it are left out as a title", rows[header].line)
	}
	if cells := rows[header].cells; isFilled(cells[0]) && !slices.ContainsFunc(cells, isWord) || startsWithDate(cells) {
		f.warn("header_unsure", "line %d is read as the header, but looks like data; add a row of column names above it", rows[header].line)
	}
	return header
}

// startsWithDate knows the first booking of a bank's export that has no header.
func startsWithDate(cells []value.Value) bool {
	return !isWord(cells[0]) && len(value.FindDates(cells[0].String())) > 0
}

// isPlainTitle reports whether the rows above the header are surely not data:
// a line or two of heading and labels, told apart by a gap, by the separators
// that a spreadsheet pads them with, or by the numbers below the header.
func isPlainTitle(rows []row, header int) bool {
	labels := 0
	for _, r := range rows[:header] {
		if r.width() == 1 {
			continue
		}
		if labels++; labels > 2 || r.width() > 2 || !isWord(r.cells[extent(r.cells)-2]) {
			return false
		}
	}
	if header == 0 || rows[header].apart {
		return true
	}
	return labels == 0 && (len(rows[header-1].cells) > 1 || isOverData(rows, header))
}

func isOverData(rows []row, i int) bool { return i+1 < len(rows) && !readsAsNames(rows[i+1]) }

// headerIndex picks the first row that is as wide as the table. Narrower rows
// above it are a title, unless one of them reads better as a short header.
func headerIndex(rows []row) int {
	usual := usualExtent(rows)
	first := slices.IndexFunc(rows, func(r row) bool { return extent(r.cells) >= usual && (r.width() > 1 || !isTitle(r, rows)) })
	if first <= 0 {
		return 0
	}
	names := readsAsNames(rows[first])
	if names && (isOverData(rows, first) || rows[first].apart) {
		return first
	}
	if above := rows[first-1]; above.width() > 1 && (readsAsNames(above) || !rows[first].apart) {
		return slices.IndexFunc(rows, func(r row) bool { return extent(r.cells) >= extent(above.cells) && r.width() > 1 })
	}
	if corner := rows[first].cells[0]; names || rows[first].apart || usual > 2 && (isWord(corner) || !isFilled(corner)) {
		return first
	}
	return 0
}

// isTitle reports whether a row of one cell stands over a table of several
// columns, as a centred title does.
func isTitle(r row, rows []row) bool {
	return extent(r.cells) > 2 && slices.ContainsFunc(rows, func(r row) bool { return r.width() > 2 })
}

// usualExtent returns the extent that covers the most cells, of those that
// more than one row has if there are any.
func usualExtent(rows []row) int {
	counts := map[int]int{}
	for _, r := range rows {
		counts[extent(r.cells)]++
	}
	best, bestScore := 0, 0
	for n, count := range counts {
		score := n * count
		if count > 1 && n > 1 {
			score += 1 << 30
		}
		if score > bestScore || score == bestScore && n > best {
			best, bestScore = n, score
		}
	}
	return best
}

func readsAsNames(r row) bool {
	cells := r.cells[slices.IndexFunc(r.cells, isFilled):extent(r.cells)]
	if len(cells) == 2 && strings.HasPrefix(cells[1].String(), " ") {
		return false // more likely one cell of prose: "Smith, John"
	}
	return !slices.ContainsFunc(cells, func(v value.Value) bool { return isFilled(v) && !isWord(v) })
}

// isWord reports whether a cell starts as no number, amount or date does.
func isWord(v value.Value) bool {
	s := strings.TrimLeft(v.String(), " +-.($€£¥")
	return s != "" && (s[0] < '0' || s[0] > '9')
}
