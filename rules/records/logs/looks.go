package logs

import (
	"strings"

	"filemill/rules/level"
)

// looks is a set of kinds of word that a message may begin with. A later line may lack
// a field that the first lines had, and its message must not lose a word to that field:
// where the loggers were shop.db and shop.cart, the "disk" of "disk full" is no logger.
type looks uint8

const (
	likeWord     looks = 1 << iota // or the name of a document
	likeSentence                   // a word with a capital
	likeLevel
	likeNumber
	likePair
	likePhrase
	likeCode
)

// fit reports whether s has one of the looks.
func (l looks) fit(s string) bool {
	return (l != likeLevel || level.OfWord(strings.TrimSuffix(s, ":")) != "") && l&looksOf(s) != 0
}

// looksOf returns no looks for what is a field wherever it stands.
func looksOf(s string) looks {
	word := strings.TrimRight(s, ",.:!?")
	end := nameEnd(word, 0)
	switch {
	case s == "" || s == "-" || s == "root" || s == "main" || s == "app":
		return 0
	case end == len(word) && end > 0:
		if level.OfWord(word) != "" && !isLower(word[0]) || word == "error" || word == "warning" {
			return likeLevel
		}
		if isLower(word[0]) {
			return likeWord
		}
		if isPlainWord(word) || isCapitals(word) || !isUpper(word[0]) {
			return likeSentence
		}
	case isProcess(s):
		return likeNumber
	case peek(s, end) == '=':
		return likePair
	case peek(s, end) == '.' && isDataFile(s):
		return likeWord
	case strings.IndexByte(s, ' ') >= 0 && isProse(s):
		return likePhrase
	}
	return likeCode
}

// guard makes each of d.parts[first:] refuse the looks that it had in none of the sample's lines.
func (d *draft) guard(first int) {
	seen, sole := make([]looks, len(d.parts)), make([]string, len(d.parts))
	varied := make([]bool, len(d.parts))
	for _, r := range d.rows {
		at := blanksEnd(r.line, 0)
		for i := range d.parts {
			if found, end := d.parts[i].scan(r.line, at); end >= 0 {
				text := found.of(r.line)
				varied[i], sole[i] = varied[i] || sole[i] != "" && sole[i] != text, text
				seen[i], at = seen[i]|looksOf(text), blanksEnd(r.line, end)
			}
		}
	}
	for i := first; i < len(d.parts); i++ {
		switch p := &d.parts[i]; {
		case p.kind == aWord && p.mark == ' ' && (seen[i] == likeNumber || seen[i] == likePair):
			p.refuses = ^seen[i]
		case p.kind == aWord && p.mark == ' ':
			p.refuses = ^(seen[i] | likeCode)
		case p.kind == aName && p.text == ":" && d.parts[i-1].kind != aGroup && d.parts[i-1].kind != aMark:
			if p.refuses = likeSentence | likeLevel; !varied[i] {
				p.refuses |= likeWord
			}
			p.refuses &^= seen[i]
		case p.kind == aCell || p.kind == aWord:
			p.refuses = likePhrase &^ seen[i]
		}
	}
}
