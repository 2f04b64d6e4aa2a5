package invoice

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"filemill/rules/content/page"
	"filemill/rules/value"
)

// longestCell is the most of a cell's bytes that is looked at. No label or value is longer.
const longestCell = 400

// sheet is a document's text as cells in rows, from the top of its first page.
type sheet struct {
	rows    [][]*cell
	cells   []*cell
	scanned bool   // OCR read one of its pages or more
	text    string // all the cells, each on a line
	// hasThreeDecimals reports whether the text names a currency that has three. Many figures ask, so it looks once.
	hasThreeDecimals func() bool
}

// cell is text with no wide gap in it.
type cell struct {
	page.Piece
	words             string // Text, folded
	page, row, column int    // from 0; row counts through all the pages
	line              int    // on its page, from 1
}

func newSheet(pages []page.Page) *sheet {
	s := &sheet{}
	for _, p := range pages {
		s.scanned = s.scanned || p.Scanned
	}
	var text strings.Builder
	for n, p := range pages {
		for line, pieces := range p.Rows() {
			var row []*cell
			for _, piece := range pieces {
				if piece.Text = hyphenateDates(plain(piece.Text)); p.Scanned {
					piece.Text = numeroSign().ReplaceAllString(piece.Text, "$1°$2")
				}
				if last := len(row) - 1; last >= 0 && (piece.Text == ":" || isSpreadLabel(row[last].Text, piece.Text)) {
					row[last].Text, row[last].Right = row[last].Text+piece.Text, piece.Right
				} else if last >= 0 && p.Scanned && isWideSpace(row[last].Piece, piece) {
					row[last].Text, row[last].Right = row[last].Text+" "+piece.Text, piece.Right
					row[last].Doubtful = slices.Concat(row[last].Doubtful, piece.Doubtful)
				} else if piece.Text != "" {
					row = append(row, &cell{Piece: piece, page: n, row: len(s.rows), column: len(row), line: line + 1})
				}
			}
			for _, c := range row {
				c.words = s.fold(c.Text)
				text.WriteString(c.Text + "\n")
			}
			if len(row) > 0 {
				s.rows, s.cells = append(s.rows, row), append(s.cells, row...)
			}
		}
	}
	s.text = text.String()
	s.hasThreeDecimals = sync.OnceValue(func() bool { return threeDecimalCode().MatchString(s.text) })
	return s
}

// numeroSign matches what OCR makes of "n.º", so that its 2 is not taken for the number.
var numeroSign = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b([nN])\.?[29*?®]([ :]|$|[A-Z]{2})`) })

// plain returns text without full-width forms, ligatures, the typographer's dashes and spaces, and the icons before it.
func plain(text string) string {
	text = strings.ToValidUTF8(firstBytes(text, longestCell), "")
	text = strings.Map(func(c rune) rune {
		switch {
		case c == '−' || unicode.Is(unicode.Pd, c):
			return '-'
		case c == '’':
			return '\''
		case c == 'º':
			return '°'
		case unicode.In(c, unicode.Cf, unicode.Co) || c == unicode.ReplacementChar:
			return -1
		}
		return c
	}, text)
	return strings.ReplaceAll(strings.Join(strings.Fields(norm.NFKC.String(text)), " "), " , ", ", ")
}

// isSpreadLabel reports whether two pieces are one Chinese label with its characters spread out, as in 名 称.
func isSpreadLabel(before, after string) bool {
	first := []rune(before)
	return len(first) == 1 && unicode.Is(unicode.Han, first[0]) && strings.IndexFunc(after, isHan) == 0
}

// isWideSpace reports whether two pieces are words in a till's double-width letters, with one such space between them.
func isWideSpace(before, after page.Piece) bool {
	letterWidth := func(p page.Piece) float64 { return (p.Right - p.Left) / float64(utf8.RuneCountInString(p.Text)) }
	isWord := func(p page.Piece) bool { return p.Text == "&" || hasLetters(p.Text) && !hasDigit(p.Text) }
	return isWord(before) && isWord(after) && after.Left-before.Right < 1.7*max(letterWidth(before), letterWidth(after))
}

func isHan(c rune) bool { return c >= utf8.RuneSelf && unicode.Is(unicode.Han, c) }

// fold is the function fold, which in a scan also mends the words that labels are made of.
func (s *sheet) fold(text string) string {
	if s.scanned {
		return mend(fold(text))
	}
	return fold(text)
}

// has reports whether one of the terms is anywhere in the document.
func (s *sheet) has(t terms) bool {
	return slices.ContainsFunc(s.cells, func(c *cell) bool { return t.in(c.words) })
}

// The neighbours of a cell, or nil.
func (s *sheet) left(c *cell) *cell  { return s.at(c.row, c.column-1) }
func (s *sheet) right(c *cell) *cell { return s.at(c.row, c.column+1) }
func (s *sheet) above(c *cell) *cell { return s.inColumn(c, -1, 2) }
func (s *sheet) below(c *cell) *cell { return s.inColumn(c, 1, 2) }

func (s *sheet) at(row, column int) *cell {
	if column < 0 || column >= len(s.rows[row]) {
		return nil
	}
	return s.rows[row][column]
}

// inColumn returns the next cell above c (step -1) or below it (step 1) on its page.
// It returns nil if the gap between them is higher than so many lines, or than six rows.
func (s *sheet) inColumn(c *cell, step int, lines float64) *cell {
	for row := c.row + step; row >= 0 && row < len(s.rows) && (row-c.row)*step <= 6 && s.rows[row][0].page == c.page; row += step {
		var best *cell
		widest := 0.0
		for _, other := range s.rows[row] {
			if overlap := min(c.Right, other.Right) - max(c.Left, other.Left); overlap > widest {
				best, widest = other, overlap
			}
		}
		if best == nil {
			continue
		}
		if gap := max(c.Bottom-best.Top, best.Bottom-c.Top); gap > lines*max(c.Height(), best.Height()) {
			return nil
		}
		return best
	}
	return nil
}

func (s *sheet) hasAmount(row int) bool { return slices.ContainsFunc(s.rows[row], (*cell).hasAmount) }

// hasAmount reports whether c has a figure with cents that is no part of a date, a time or a percentage.
func (c *cell) hasAmount() bool { return hasCents(c.Text) && hasCents(withoutDates(c.Text)) }

// found returns a field whose source is c, quoted with the cell on its left, which is often its label.
func (s *sheet) found(text string, c *cell) Field {
	parts := make([]string, 0, len(s.rows[c.row]))
	for _, other := range s.rows[c.row][max(0, c.column-1) : c.column+1] {
		parts = append(parts, other.Text)
	}
	doubtful := slices.ContainsFunc(c.Doubtful, func(word string) bool { return strings.Contains(text, word) || hasDigit(word) && hasDigit(text) })
	return Field{Text: text, doubtful: doubtful, Source: fmt.Sprintf("page %d, line %d: %s", c.page+1, c.line, value.Quote(strings.Join(parts, "  ")))}
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func hasHan(text string) bool { return strings.ContainsFunc(text, isHan) }

func firstBytes(text string, n int) string { return text[:min(len(text), n)] }

func lastBytes(text string, n int) string { return text[max(0, len(text)-n):] }

// wordCount counts the words of three letters or more in folded text. Two Chinese characters are one.
func wordCount(words string) (n int) {
	for word := range strings.FieldsSeq(words) {
		if letters := []rune(word); isHan(letters[0]) {
			n += (len(letters) + 1) / 2
		} else if len(letters) >= 3 && !hasDigit(word) {
			n++
		}
	}
	return n
}

// firstWords returns the start of folded text.
func firstWords(words string, n int) string {
	all := strings.Fields(words)
	return " " + strings.Join(all[:min(len(all), n)], " ") + " "
}

// lastWords returns the end of folded text, which is where a label in a sentence is.
func lastWords(words string, n int) string {
	all := strings.Fields(words)
	return " " + strings.Join(all[max(0, len(all)-n):], " ") + " "
}
