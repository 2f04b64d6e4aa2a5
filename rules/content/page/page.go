// Package page holds text with its place on a page, as a PDF or OCR gives it.
package page

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Page is the text of one page.
type Page struct {
	Pieces []Piece // in the order in which they were drawn or read
	// Scanned says that OCR read them, so that any character may be wrong.
	Scanned bool
}

// Piece is text with no wide gap in it: a line of prose, or a cell.
type Piece struct {
	Text string
	Box
	// Doubtful has the words in Text that OCR was not sure of.
	Doubtful []string
}

// Box is a place on a page. Heights grow upwards.
type Box struct{ Left, Right, Bottom, Top float64 }

// Height is about the size of the letters in b.
func (b Box) Height() float64 { return b.Top - b.Bottom }

// IsLevelWith reports whether b and c stand on one line.
func (b Box) IsLevelWith(c Box) bool {
	return math.Min(b.Top, c.Top)-math.Max(b.Bottom, c.Bottom) > math.Min(b.Height(), c.Height())/2
}

// Through returns the box of a text that starts at b and ends at c, which may be on its left.
func (b Box) Through(c Box) Box {
	if c.Height() > b.Height() && b.IsLevelWith(c) {
		b.Bottom, b.Top = c.Bottom, c.Top
	}
	b.Left, b.Right = math.Min(b.Left, c.Left), math.Max(b.Right, c.Right)
	return b
}

// SpaceBefore returns what stands for the room between b and c, on its right: a tab, a space or nothing.
func (b Box) SpaceBefore(c Box) string {
	switch room := (c.Left - b.Right) / math.Max(b.Height(), c.Height()); {
	case room > 0.8:
		return "\t"
	case room > 0.15:
		return " "
	}
	return ""
}

// Size returns the length of the page's text in bytes.
func (page Page) Size() (size int) {
	for _, p := range page.Pieces {
		size += len(p.Text) + 1
	}
	return size
}

// Text returns the text of pages, with an empty line after each.
func Text(pages []Page) string {
	var out strings.Builder
	for _, page := range pages {
		if text := page.Text(); text != "" {
			out.WriteString(text)
			out.WriteString("\n\n")
		}
	}
	return out.String()
}

// Rows returns the page as the eye meets it: line by line from the top, each from
// the left, with the pieces joined that no more than a space parts.
func (page Page) Rows() []Row {
	pieces := slices.Clone(page.Pieces)
	slices.SortStableFunc(pieces, func(a, b Piece) int { return cmp.Compare(b.Top+b.Bottom, a.Top+a.Bottom) })
	var rows []Row
	for _, p := range pieces {
		if last := len(rows) - 1; last >= 0 && len(rows[last]) < lookBack && rows[last].takes(p) {
			rows[last] = append(rows[last], p)
		} else {
			rows = append(rows, Row{p})
		}
	}
	for i, r := range rows {
		slices.SortStableFunc(r, func(a, b Piece) int { return cmp.Compare(a.Left, b.Left) })
		rows[i] = r[:1]
		for _, p := range r[1:] {
			last := &rows[i][len(rows[i])-1]
			if space := last.SpaceBefore(p.Box); space != "\t" {
				last.Text, last.Box = last.Text+space+p.Text, last.Through(p.Box)
				last.Doubtful = slices.Concat(last.Doubtful, p.Doubtful)
			} else {
				rows[i] = append(rows[i], p)
			}
		}
	}
	return rows
}
