package logs

import "strings"

// looks is a set of the ways in which a message may begin. What the first lines
// have after their level need not be a field of every line: where they had only
// shop.db and shop.cart, the "disk" of "disk full" is no logger.
type looks uint8

const (
	likeWord looks = 1 << iota
	likeSentence
	likeNumber
	likePhrase
	likeCode
)

func looksOf(s string) looks {
	switch word := strings.TrimRight(s, ",.:!?"); {
	case s == "" || s == "-" || s == "root" || s == "main" || s == "app":
		return 0
	case nameEnd(word, 0) == len(word) && word != "":
		if isLower(word[0]) {
			return likeWord
		}
		if isPlainWord(word) || isShouted(word) || !isUpper(word[0]) {
			return likeSentence
		}
	case isProcess(s):
		return likeNumber
	case strings.IndexByte(s, ' ') >= 0 && isProse(s):
		return likePhrase
	}
	return likeCode
}

// guard has the parts from the first'th on refuse what the lines did not show there.
func (d *draft) guard(first int) {
	seen := make([]looks, len(d.parts))
	for _, r := range d.rows {
		at := blanksEnd(r.line, 0)
		for i := range d.parts {
			if found, end := d.parts[i].scan(r.line, at); end >= 0 {
				seen[i], at = seen[i]|looksOf(found.of(r.line)), blanksEnd(r.line, end)
			}
		}
	}
	for i := first; i < len(d.parts); i++ {
		switch p := &d.parts[i]; {
		case p.kind == aWord && p.mark == ' ' && seen[i] == likeNumber:
			p.refuses = ^likeNumber
		case p.kind == aWord && p.mark == ' ' && !p.unproven:
			p.refuses = ^(seen[i] | likeCode)
		case p.kind == aName && p.text == ":" && seen[i]&(likeWord|likeCode) != 0 && d.parts[i-1].isLevel():
			p.refuses = likeSentence &^ seen[i]
		case p.kind == aCell && p.text == " - ":
			p.refuses = likePhrase &^ seen[i]
		}
	}
}
