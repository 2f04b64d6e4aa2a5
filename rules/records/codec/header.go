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

// width is the number of cells from the row's first filled one to its last.
func (r row) width() int { return extent(r.cells) - slices.IndexFunc(r.cells, isFilled) }

// filled is the number of cells that are not empty.
func (r row) filled() (n int) {
	for _, cell := range r.cells {
		if isFilled(cell) {
			n++
		}
	}
	return n
}

// at returns a cell's text without its outer spaces, and "" past the row's end.
func (r row) at(column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return strings.TrimSpace(r.cells[column].String())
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

// hasNotes reports whether the rows from top are a table already, which has notes
// beside some of its rows, the first at rows[noted]. It is sure if narrow rows lie on both sides of that.
func hasNotes(rows []row, top, noted int) (likely, sure bool) {
	narrow := extent(rows[top].cells)
	isNarrow := func(r row) bool { return extent(r.cells) == narrow }
	if top == noted || slices.ContainsFunc(rows[top:noted], func(r row) bool { return !isNarrow(r) }) {
		return false, false
	}
	long, goesOn := noted-top >= 3, slices.ContainsFunc(rows[noted:], isNarrow)
	padded := len(rows[top].cells) >= len(rows[noted].cells)
	return padded && rows[noted].width() == 2 && (long || goesOn), goesOn && (long || padded && noted-top == 2 && narrow > 1)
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
	return !slices.ContainsFunc(cells, isData)
}

func isData(v value.Value) bool { return isFilled(v) && !isWord(v) }

// isWord reports whether a cell starts as no number, amount or date does.
func isWord(v value.Value) bool { return startsAsWord(v.String()) }

func startsAsWord(cell string) bool {
	s := strings.TrimLeft(cell, " +-.($€£¥")
	return s != "" && (s[0] < '0' || s[0] > '9')
}
