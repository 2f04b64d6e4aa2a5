package doc

import (
	"strings"

	"golang.org/x/net/html"

	"filemill/rules/ascii"
)

// script is the digits and signs of text that stands above or below its line.
type script string

const (
	onLine  script = "0123456789+-−=()"
	raised  script = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾"
	lowered script = "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎"
)

func (s script) char(c rune) rune {
	for i, plain := range []rune(onLine) {
		if plain == c {
			return []rune(s)[i]
		}
	}
	return c
}

// spell keeps text from joining a number beside it: 10 and a raised 3 are 10³.
// The "st" of "1st", and a mark such as "[1]", cannot join one and stay.
func (s script) spell(text string) string {
	bare := strings.TrimSpace(text)
	if bare == "" || !ascii.IsDigit(bare[0]) && !ascii.IsDigit(bare[len(bare)-1]) && strings.Trim(bare, string(onLine)) != "" {
		return text
	}
	return strings.Map(s.char, text)
}

// respell spells all the text in n.
func (s script) respell(n *html.Node) {
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			inner.Data = s.spell(inner.Data)
		}
	}
}
