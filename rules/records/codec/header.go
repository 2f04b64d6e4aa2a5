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
	start int  // in a CSV file, its offset
	end   int  // and that of the next row
}

func (r row) firstFilled() int { return slices.IndexFunc(r.cells, isFilled) }

// width is the number of cells from the row's first filled one to its last.
func (r row) width() int { return extent(r.cells) - r.firstFilled() }

// filled is the number of cells that are not empty.
func (r row) filled() int { return count(r.cells, isFilled) }

// at returns a cell's text without its outer spaces, and "" past the row's end.
func (r row) at(column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return strings.TrimSpace(r.cells[column].String())
}

// isOverData reports whether the row below rows[i] holds data, not names.
func isOverData(rows []row, i int) bool { return i+1 < len(rows) && !readsAsNames(rows[i+1]) }

// headerIndex picks the first row that is as wide as the table. Narrower rows
// above it are a title, unless one of them reads better as a short header.
func headerIndex(rows []row) int {
	usual := usualExtent(rows)
	first := slices.IndexFunc(rows, func(r row) bool { return extent(r.cells) >= usual && (r.width() > 1 || !isTitle(r, rows)) })
	if first <= 0 {
		return 0
	}
	top, names := blockStart(rows, first), readsAsNames(rows[first])
	likelyNotes, sureNotes := hasNotes(rows, top, first)
	if heads := names && isOverData(rows, first) && isOverData(rows, first+1); sureNotes && !heads {
		return top
	}
	if names && (isOverData(rows, first) || rows[first].apart) {
		return first
	}
	if above := rows[first-1]; above.width() > 1 && (readsAsNames(above) || !rows[first].apart) {
		return slices.IndexFunc(rows, func(r row) bool { return extent(r.cells) >= extent(above.cells) && r.width() > 1 })
	}
	if likelyNotes {
		return top
	}
	if corner := rows[first].cells[0]; names || rows[first].apart || usual > 2 && (isWord(corner) || !isFilled(corner)) {
		return first
	}
	return 0
}

// blockStart returns the first of the rows that lead up to rows[i] without a gap.
func blockStart(rows []row, i int) int {
	for i > 0 && !rows[i].apart {
		i--
	}
	return i
}

// hasNotes reports whether the narrow rows from top are a table already, and rows[noted] is wider only
// because of a note beside it. That is sure if narrow rows lie both above and below it.
func hasNotes(rows []row, top, noted int) (likely, sure bool) {
	narrow := extent(rows[top].cells)
	isNarrow := func(r row) bool { return extent(r.cells) == narrow }
	if top == noted || !every(rows[top:noted], isNarrow) {
		return false, false
	}
	long, goesOn := noted-top >= 3, slices.ContainsFunc(rows[noted:], isNarrow)
	padded := len(rows[top].cells) >= len(rows[noted].cells)
	likely = padded && rows[noted].width() == 2 && (long || goesOn)
	sure = goesOn && (long || padded && noted-top == 2 && narrow > 1)
	return likely, sure
}

// isTitle reports whether a row of one cell stands over a table of several
// columns, as a centred title does.
func isTitle(r row, rows []row) bool {
	return extent(r.cells) > 2 && slices.ContainsFunc(rows, func(r row) bool { return r.width() > 2 })
}

// usualExtent returns the table's likely width: the extent whose rows hold the most cells in all.
// An extent above 1 that several rows have beats any other.
func usualExtent(rows []row) int {
	counts := map[int]int{}
	for _, r := range rows {
		counts[extent(r.cells)]++
	}
	best, bestScore := 0, 0
	for n, times := range counts {
		score := n * times
		if times > 1 && n > 1 {
			score += 1 << 30
		}
		if score > bestScore || score == bestScore && n > best {
			best, bestScore = n, score
		}
	}
	return best
}

// readsAsNames reports whether r could be a header: it has no number, amount or date.
func readsAsNames(r row) bool {
	cells := r.cells[r.firstFilled():extent(r.cells)]
	if len(cells) == 2 && strings.HasPrefix(cells[1].String(), " ") {
		return false // more likely one cell of prose: "Smith, John"
	}
	return !slices.ContainsFunc(cells, isData)
}

func isData(v value.Value) bool { return isFilled(v) && !isWord(v) }

// isWord reports whether a cell starts as no number, amount or date does.
func isWord(v value.Value) bool { return startsAsWord(v.String()) }

func startsAsWord(cell string) bool {
	s := strings.TrimLeft(cell, " +-.($€£¥")
	return s != "" && (s[0] < '0' || s[0] > '9')
}
