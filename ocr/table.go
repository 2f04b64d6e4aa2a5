package ocr

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"filemill/rules/content/page"
)

// sureConfidence is the confidence, out of 100, from which a word is seldom wrong.
const sureConfidence = 75

// reading is what tesseract made of one picture.
type reading struct {
	pieces []page.Piece
	// letters counts the letters and digits, and sure those in the longer words that tesseract is sure of.
	letters, sure int
}

// isUpright holds for most pages that stand the right way up, and for none that do not.
func (r reading) isUpright() bool { return r.sure > 0 && 10*r.sure >= 4*r.letters }

// isText is false for the stray letters that are seen in a photo of something else.
func (r reading) isText() bool { return r.isUpright() || r.sure >= 40 }

// letterHeight is that of the usual line.
func (r reading) letterHeight() float64 {
	return median(r.pieces, page.Box.Height) / fontToInk
}

// fontToInk is how much taller the box of a font, as a PDF has it, is than that of a word's ink.
const fontToInk = 1.4

func median(pieces []page.Piece, of func(page.Box) float64) float64 {
	all := make([]float64, len(pieces))
	for i, p := range pieces {
		all[i] = of(p.Box)
	}
	slices.Sort(all)
	return all[len(all)/2]
}

// readTable reads tesseract's TSV: a row for each word, with its line, box and confidence.
func readTable(table string) (r reading) {
	const left, top, width, height, confidence, text = 6, 7, 8, 9, 10, 11
	var words []page.Piece
	for row := range strings.Lines(table) {
		cells := strings.Split(strings.TrimRight(row, "\r\n"), "\t")
		if len(cells) <= text || cells[0] != "5" { // Level 5 is a word. Any other row starts a line, paragraph or block.
			r.pieces, words = append(r.pieces, joinWords(words)...), nil
			continue
		}
		number := func(column int) float64 {
			n, _ := strconv.ParseFloat(cells[column], 64)
			return n
		}
		word := strings.TrimSpace(strings.ToValidUTF8(cells[text], ""))
		letters := len(slices.DeleteFunc([]rune(word), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }))
		isSure := number(confidence) >= sureConfidence
		r.letters += letters
		if isSure && len(word) >= 3 {
			r.sure += letters
		}
		isStroke := letters == 0 && strings.ContainsAny(word, "|_‘'\"`~") // Dirt, or the rest of a ruled line.
		if word == "" || isStroke {
			continue
		}
		x, y := number(left), -number(top) // On a page, heights grow upwards.
		w := page.Piece{Text: word, Box: page.Box{Left: x, Right: x + number(width), Bottom: y - number(height), Top: y}}
		if !isSure {
			w.Doubtful = []string{word}
		}
		words = append(words, w)
	}
	r.pieces = append(r.pieces, joinWords(words)...)
	return r
}

// joinWords makes pieces of one line's words. All get the line's usual height and place, so they stay on one line where the paper is bent.
func joinWords(words []page.Piece) (pieces []page.Piece) {
	if len(words) == 0 {
		return nil
	}
	middle := median(words, func(b page.Box) float64 { return (b.Top + b.Bottom) / 2 })
	half := median(words, page.Box.Height) * fontToInk / 2
	for _, w := range words {
		w.Bottom, w.Top = middle-half, middle+half
		last := len(pieces) - 1
		if last < 0 || pieces[last].SpaceBefore(w.Box) == "\t" {
			pieces = append(pieces, w)
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(pieces[last].Text)
		if first, _ := utf8.DecodeRuneInString(w.Text); !isUnspaced(before) || !isUnspaced(first) {
			pieces[last].Text += " "
		}
		pieces[last].Text, pieces[last].Right = pieces[last].Text+w.Text, w.Right
		pieces[last].Doubtful = append(pieces[last].Doubtful, w.Doubtful...)
	}
	return pieces
}

// isUnspaced reports whether c is of a script that puts no space between words.
func isUnspaced(c rune) bool { return unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana) }
