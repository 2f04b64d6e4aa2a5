package doc

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	longestCell = 40  // characters; longer text beside other text is a column of prose
	lookBack    = 200 // rows searched for the one that a cell belongs to
)

// box is a place on a page. Heights grow upwards.
type box struct{ left, right, bottom, top float64 }

func (b box) height() float64 { return b.top - b.bottom }

// level reports whether b and c stand on one line.
func (b box) level(c box) bool {
	return math.Min(b.top, c.top)-math.Max(b.bottom, c.bottom) > math.Min(b.height(), c.height())/2
}

// through returns the box of a text that starts at b and ends at c, which may be on its left.
func (b box) through(c box) box {
	if c.height() > b.height() && b.level(c) {
		b.bottom, b.top = c.bottom, c.top
	}
	b.left, b.right = math.Min(b.left, c.left), math.Max(b.right, c.right)
	return b
}

// spaceBefore returns what stands for the room between b and c, on its right.
func (b box) spaceBefore(c box) string {
	switch room := (c.left - b.right) / math.Max(b.height(), c.height()); {
	case room > 0.8:
		return "\t"
	case room > 0.15:
		return " "
	}
	return ""
}

// piece is text with no wide gap in it: a line of prose, or a cell.
type piece struct {
	text string
	box
}

// row is the pieces of one line of the result.
type row []piece

// takes reports whether p is on r's line and covers none of it.
func (r row) takes(p piece) bool {
	slack := p.height() / 4
	return r[0].level(p.box) && !slices.ContainsFunc(r, func(q piece) bool { return p.left+slack < q.right && q.left+slack < p.right })
}

// arrange writes a page's pieces in the order in which they were drawn, which
// keeps columns of prose apart. But forms are often drawn labels first, so a
// value drawn later joins the row of its label.
func arrange(pieces []piece) string {
	var rows []row
	for _, p := range pieces {
		if i := home(rows, p); i >= 0 {
			rows[i] = append(rows[i], p)
		} else {
			rows = append(rows, row{p})
		}
	}
	var out strings.Builder
	for i, r := range rows {
		if i > 0 {
			out.WriteString(between(rows[i-1], r))
		}
		slices.SortStableFunc(r, func(a, b piece) int { return cmp.Compare(a.left, b.left) })
		for j, p := range r {
			if j > 0 {
				out.WriteString(r[j-1].spaceBefore(p.box))
			}
			out.WriteString(p.text)
		}
	}
	return out.String()
}

// home returns the row that p belongs to, or -1.
func home(rows []row, p piece) int {
	for i := len(rows) - 1; i >= max(0, len(rows)-lookBack); i-- {
		if r := rows[i]; len(r) < lookBack && r.takes(p) && (i == len(rows)-1 || isPair(r[len(r)-1], p)) {
			return i
		}
	}
	return -1
}

// isPair reports whether two pieces on one line are a label and its value, or cells of a table.
func isPair(a, b piece) bool {
	if b.left < a.left {
		a, b = b, a
	}
	if utf8.RuneCountInString(a.text) > longestCell {
		return isFigure(b.text) && b.left-a.right < 40*a.height() && utf8.RuneCountInString(b.text) < longestCell/2
	}
	return strings.HasSuffix(a.text, ":") || strings.HasSuffix(a.text, "：") || isFigure(b.text)
}

// isFigure reports whether text is an amount, a date or a code rather than words.
func isFigure(text string) bool {
	digits, letters := 0, 0
	for _, c := range text {
		if unicode.IsDigit(c) {
			digits++
		} else if unicode.IsLetter(c) {
			letters++
		}
	}
	return digits > 0 && letters <= 2*digits && digits+letters <= longestCell/2
}

// between returns a line end, or an empty line where the page has room for one.
func between(above, below row) string {
	a, b := above[len(above)-1], below[len(below)-1] // The first may be a bullet.
	small, large := math.Min(a.height(), b.height()), math.Max(a.height(), b.height())
	if len(above) > 1 && len(below) > 1 || math.Abs(a.bottom-b.top) < 0.6*small && large < 1.4*small {
		return "\n"
	}
	return "\n\n"
}
