package page

import (
	"strings"

	"github.com/mattn/go-runewidth"
)

// Typed returns text as a typewriter would put it on a page. Two spaces end a
// piece, and the cells that tabs part stand below each other, however long they are.
func Typed(text string) Page {
	const lineHeight, cellWidth = 1.6, 1000
	var page Page
	top := 0.0
	for line := range strings.Lines(text) {
		for column, cell := range strings.Split(strings.TrimRight(line, "\r\n"), "\t") {
			left := float64(column * cellWidth)
			for part := range strings.SplitSeq(cell, "  ") {
				right := left + float64(runewidth.StringWidth(part))
				if part = strings.TrimSpace(part); part != "" {
					page.Pieces = append(page.Pieces, Piece{Text: part, Box: Box{left, right, top - lineHeight, top}})
				}
				left = right + 2
			}
		}
		top -= lineHeight
	}
	return page
}
