package page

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

// Row is the pieces of one line.
type Row []Piece

// takes reports whether p is on r's line and covers none of it.
func (r Row) takes(p Piece) bool {
	slack := p.Height() / 4
	return r[0].IsLevelWith(p.Box) && !slices.ContainsFunc(r, func(q Piece) bool { return p.Left+slack < q.Right && q.Left+slack < p.Right })
}

// Text writes a page's pieces in the order in which they were drawn, which
// keeps columns of prose apart. But forms are often drawn labels first, so a
// value drawn later joins the row of its label.
func (page Page) Text() string {
	var rows []Row
	for _, p := range page.Pieces {
		if i := rowFor(rows, p); i >= 0 {
			rows[i] = append(rows[i], p)
		} else {
			rows = append(rows, Row{p})
		}
	}
	var out strings.Builder
	for i, r := range rows {
		if i > 0 {
			out.WriteString(between(rows[i-1], r))
		}
		slices.SortStableFunc(r, func(a, b Piece) int { return cmp.Compare(a.Left, b.Left) })
		for j, p := range r {
			if j > 0 {
				out.WriteString(r[j-1].SpaceBefore(p.Box))
			}
			out.WriteString(p.Text)
		}
	}
	return out.String()
}

// rowFor returns the row that p belongs to, or -1.
func rowFor(rows []Row, p Piece) int {
	for i := len(rows) - 1; i >= max(0, len(rows)-lookBack); i-- {
		if r := rows[i]; len(r) < lookBack && r.takes(p) && (i == len(rows)-1 || isPair(r[len(r)-1], p)) {
			return i
		}
	}
	return -1
}

// isPair reports whether two pieces on one line are a label and its value, or cells of a table.
func isPair(a, b Piece) bool {
	if b.Left < a.Left {
		a, b = b, a
	}
	if utf8.RuneCountInString(a.Text) > longestCell {
		return isFigure(b.Text) && b.Left-a.Right < 40*a.Height() && utf8.RuneCountInString(b.Text) < longestCell/2
	}
	return strings.HasSuffix(a.Text, ":") || strings.HasSuffix(a.Text, "：") || isFigure(b.Text)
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
func between(above, below Row) string {
	a, b := above[len(above)-1], below[len(below)-1] // The first may be a bullet.
	small, large := math.Min(a.Height(), b.Height()), math.Max(a.Height(), b.Height())
	inTable := len(above) > 1 && len(below) > 1
	inParagraph := math.Abs(a.Bottom-b.Top) < 0.6*small && large < 1.4*small
	if inTable || inParagraph {
		return "\n"
	}
	return "\n\n"
}
