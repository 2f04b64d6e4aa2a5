package invoice

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"filemill/rules/slip"
)

// fold returns text as labels are compared: words in lower case and without
// accents, with one space between them and one at each end.
func fold(text string) string {
	var out []rune
	gap := true
	for _, c := range norm.NFD.String(strings.ReplaceAll(strings.ToLower(text), "ß", "ss")) {
		switch last := len(out) - 1; {
		case unicode.IsMark(c):
		case c == '°' && !gap:
			out, gap = append(out, 'o'), true
		case c == '#':
			out, gap = append(out, ' ', c), true
		case !unicode.IsLetter(c) && !unicode.IsDigit(c):
			gap = true
		case last < 0 || isHan(c) != isHan(out[last]) || gap && !isHan(c):
			out, gap = append(out, ' ', c), false
		default:
			out, gap = append(out, c), false
		}
	}
	words := string(out) + " "
	if len(out) >= 10 && strings.Count(words, " ") == len(out)/2+1 && !hasDigit(words) { // I N V O I C E
		return " " + squeeze(words) + " "
	}
	return words
}

func squeeze(words string) string { return strings.ReplaceAll(words, " ", "") }

// mend puts right the words of labels in which OCR has got one letter wrong.
func mend(words string) string {
	known := []string{"total", "subtotal", "invoice", "receipt", "change", "rounding", "rounded", "amount", "inclusive", "including", "excluding",
		"payable", "discount", "summe", "gesamt", "rechnung", "facture", "factura", "fattura", "fatura", "factuur", "totale", "totaal", "datum", "charge"}
	all := strings.Split(words, " ")
	for i, word := range all {
		if short, ok := map[string]string{"6st": "gst", "tota": "total"}[word]; ok {
			all[i] = short
		}
		if len(word) < 5 || len(word) > 10 || slices.Contains(known, word) {
			continue
		}
		if at := slices.IndexFunc(known, func(k string) bool { return slip.Distance([]rune(word), []rune(k)) == 1 }); at >= 0 {
			all[i] = known[at]
		}
	}
	return strings.Join(all, " ")
}

// terms is a list of words and phrases, folded, with commas between them. A star
// stands for the rest of a compound word, and Chinese matches anywhere.
type terms string

// each calls try with each term as it is looked for in folded text, until try is content.
func (t terms) each(try func(needle string) bool) bool {
	var buffer [64]byte
	for term := range strings.SplitSeq(string(t), ",") {
		term = strings.TrimSpace(term)
		needle, open := buffer[:0], term[0] >= 0x80
		if !open && term[0] != '*' {
			needle = append(needle, ' ')
		}
		if needle = append(needle, strings.Trim(term, "*")...); !open && term[len(term)-1] != '*' {
			needle = append(needle, ' ')
		}
		if try(string(needle)) {
			return true
		}
	}
	return false
}

// in reports whether folded text has one of the terms.
func (t terms) in(words string) bool {
	return t.each(func(needle string) bool { return strings.Contains(words, needle) })
}

// count returns how many of the terms folded text has.
func (t terms) count(words string) (n int) {
	t.each(func(needle string) bool {
		if strings.Contains(words, needle) {
			n++
		}
		return false
	})
	return n
}

// cutEnd returns what stands before the longest term that folded text ends with.
func (t terms) cutEnd(words string) (before string, found bool) {
	before = words
	t.each(func(needle string) bool {
		at := strings.LastIndex(words, needle)
		if at < 0 {
			return false
		}
		rest := words[at+len(needle):]
		if isOpen := !strings.HasSuffix(needle, " ") && needle[0] < 0x80; rest != "" && rest != " " && (!isOpen || strings.Count(rest, " ") > 1) {
			return false
		}
		if cut := strings.TrimRight(words[:at], " ") + " "; !found || len(cut) < len(before) {
			before, found = cut, true
		}
		return false
	})
	return before, found
}

// ends reports whether folded text ends with one of the terms.
func (t terms) ends(words string) bool {
	_, found := t.cutEnd(words)
	return found
}

// starts reports whether folded text starts with one of the terms.
func (t terms) starts(words string) bool {
	first := firstWord(words)
	return t.each(func(needle string) bool {
		return strings.HasPrefix(words, needle) || needle[0] != ' ' && strings.Contains(first, needle)
	})
}

func firstWord(words string) string {
	first, _, _ := strings.Cut(strings.TrimLeft(words, " "), " ")
	return " " + first + " "
}

// is reports whether folded text is one of the terms, and no more.
func (t terms) is(words string) bool {
	before, found := t.cutEnd(words)
	return found && before == " "
}
