package encode

import (
	"math"
	"strings"

	"github.com/mattn/go-runewidth"

	"filemill/rules/records/encode/display"
	"filemill/rules/value"
)

// A cell widens its column up to usualWidth, or to twice the width of the
// column's median cell, but never past maxWidth. A wider one overflows its own row.
const (
	usualWidth = 48
	maxWidth   = 100
)

// anyLocale measures as a terminal outside East Asia does, whatever the environment says.
var anyLocale = &runewidth.Condition{StrictEmojiNeutral: true}

func widthOf(text string) int {
	if display.IsPlain(text) {
		return len(text)
	}
	return anyLocale.StringWidth(text)
}

// measure is what the cells of one column have been, blank ones aside.
type measure struct {
	cells           int64
	widths          []int64 // how many cells have each width up to maxWidth
	whole, fraction int     // the widest parts of its numbers
	largest         float64
	textual         bool // some cell is no number
	uncountable     bool // some cell is no whole number
}

func (m *measure) add(cell string) {
	if cell == "" {
		return
	}
	m.cells++
	if width := widthOf(cell); width <= maxWidth {
		m.widths = append(m.widths, make([]int64, max(0, width+1-len(m.widths)))...)
		m.widths[width]++
	}
	n, ok := numberIn(cell)
	m.textual = m.textual || !ok
	m.uncountable = m.uncountable || !ok || n < 0 || n != math.Trunc(n)
	m.largest = max(m.largest, n)
	if whole, fraction := cutPoint(cell); ok && len(cell) <= usualWidth {
		m.whole, m.fraction = max(m.whole, len(whole)), max(m.fraction, len(fraction))
	}
}

// numberIn returns a cell's number, or 0: Float gives an infinity for one that is too large.
func numberIn(cell string) (float64, bool) {
	if n, ok := value.OfText(cell).Float(); ok {
		return n, true
	}
	return 0, false
}

// cutPoint splits a number before its decimal point, or else its exponent.
func cutPoint(number string) (whole, fraction string) {
	number = strings.TrimSpace(number)
	if at := strings.IndexAny(number, ".eE"); at >= 0 {
		return number[:at], number[at:]
	}
	return number, ""
}

// textWidth returns the width of the widest cell that does not overflow.
func (m *measure) textWidth() (widest int) {
	limit, narrower := maxWidth, int64(0)
	for width, cells := range m.widths {
		if cells > 0 && width <= limit {
			widest = width
		}
		if narrower += cells; 2*narrower >= m.cells {
			limit = min(limit, max(usualWidth, 2*width))
		}
	}
	return widest
}

// column returns the column that holds these cells under title.
func (m *measure) column(title string, start int) column {
	c := column{title: title, start: start, width: m.textWidth()}
	if m.cells > 0 && !m.textual {
		c.numeric, c.fraction, c.width = true, m.fraction, m.whole+m.fraction
	}
	c.width = max(c.width, min(widthOf(title), maxWidth), 1)
	return c
}
