package invoice

import (
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"filemill/rules/slip"
)

// fold returns text as labels are compared: words in lower case and without accents, with one space
// between them and one at each end. "N° de Facture:" becomes " no de facture ", and text with no words " ".
func fold(text string) string {
	out := make([]rune, 0, 128)
	gap := true
	for _, c := range norm.NFD.String(strings.ReplaceAll(strings.ToLower(text), "ß", "ss")) {
		switch last := len(out) - 1; {
		case c >= utf8.RuneSelf && unicode.IsMark(c):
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
	isSpacedOut := len(out) >= 10 && strings.Count(words, " ") == len(out)/2+1 // I N V O I C E
	if isSpacedOut && !hasDigit(words) {
		return " " + squeeze(words) + " "
	}
	return words
}

func squeeze(words string) string { return strings.ReplaceAll(words, " ", "") }

// mend puts right the words of labels in which OCR has got one letter wrong.
func mend(words string) string {
	known := []string{"total", "subtotal", "invoice", "receipt", "change", "rounding", "rounded", "amount", "inclusive", "including", "excluding",
		"payable", "discount", "summe", "gesamt", "rechnung", "facture", "factura", "fattura", "fatura", "factuur", "totale", "totaal", "datum", "charge"}
	all := strings.Split(joinTitles(words), " ")
	for i, word := range all {
		switch word { // These are too short for the rule below.
		case "6st":
			all[i] = "gst"
		case "tota":
			all[i] = "total"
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

// joinTitles closes the gaps that OCR finds in the wide letters of a title, as in "c re dit note".
func joinTitles(words string) string {
	const longestTitle = 30
	if len(words) > longestTitle {
		return words
	}
	all := strings.Split(words, " ")
	for from := 1; from < len(all); from++ {
		for to := len(all) - 1; to > from+1; to-- {
			word := strings.Join(all[from:to], "")
			if (invoiceWords + "," + creditWords + "," + otherPapers + ", credit, note, receipt").has(word) {
				all = slices.Replace(all, from, to, word)
				break
			}
		}
	}
	return strings.Join(all, " ")
}

// terms is a list of words and phrases, folded, with commas between them. A star
// stands for the rest of a compound word, and Chinese matches anywhere.
type terms string

// needles are terms as they are looked for in folded text: with a space at each end that has no star.
type needles struct {
	of      terms
	byWord  map[string][]string // by their first word, where that is whole
	lengths [256]uint32         // of those words, as bits, by their first byte: most words need not be looked up
	stems   []string            // those with a star in their first word
	chinese []string
	next    *needles // in the same slot of compiled
}

// compiled has the needles of each list of terms that has been used, by the list's length. To hash a list would take longer than to search it.
var compiled [1024]atomic.Pointer[needles]

func (t terms) needles() *needles {
	slot := &compiled[len(t)%len(compiled)]
	first := slot.Load()
	for n := first; n != nil; n = n.next {
		if n.of == t {
			return n
		}
	}
	n := &needles{of: t, byWord: map[string][]string{}, next: first}
	for term := range strings.SplitSeq(string(t), ",") {
		term = strings.TrimSpace(term)
		needle := strings.NewReplacer(" *", "", "* ", "").Replace(" " + term + " ")
		switch word, _, _ := strings.Cut(term, " "); {
		case term[0] >= utf8.RuneSelf:
			n.chinese = append(n.chinese, term)
		case strings.Contains(word, "*"):
			n.stems = append(n.stems, needle)
		default:
			n.byWord[word] = append(n.byWord[word], needle)
			n.lengths[word[0]] |= 1 << (len(word) % 32)
		}
	}
	slot.CompareAndSwap(first, n) // If another goroutine has come first, a later call stores them.
	return n
}

// each calls try with each needle that folded text may have. It stops, and reports true, when try does.
func (t terms) each(words string, try func(needle string) bool) bool {
	n, start, isASCII := t.needles(), 0, true
	for end := range len(words) + 1 {
		if end < len(words) && words[end] != ' ' {
			isASCII = isASCII && words[end] < utf8.RuneSelf
			continue
		}
		if word := words[start:end]; word != "" && n.lengths[word[0]]>>(len(word)%32)&1 != 0 && slices.ContainsFunc(n.byWord[word], try) {
			return true
		}
		start = end + 1
	}
	return slices.ContainsFunc(n.stems, try) || !isASCII && hasHan(words) && slices.ContainsFunc(n.chinese, try)
}

// in reports whether folded text has one of the terms.
func (t terms) in(words string) bool {
	return t.each(words, func(needle string) bool { return strings.Contains(words, needle) })
}

// has reports whether a word is one of the terms as it stands, with no star.
func (t terms) has(word string) bool { return slices.Contains(t.needles().byWord[word], " "+word+" ") }

// count returns how many of the terms folded text has.
func (t terms) count(words string) int {
	found := map[string]bool{}
	t.each(words, func(needle string) bool {
		if !found[needle] && strings.Contains(words, needle) {
			found[needle] = true
		}
		return false
	})
	return len(found)
}

// cutEnd returns what stands before the longest term that folded text ends with.
func (t terms) cutEnd(words string) (before string, found bool) {
	before = words
	t.each(words, func(needle string) bool {
		at := strings.LastIndex(words, needle)
		if at < 0 {
			return false
		}
		rest := words[at+len(needle):]
		endsInStar := !strings.HasSuffix(needle, " ") && needle[0] < utf8.RuneSelf
		isAtEnd := rest == "" || rest == " " || endsInStar && strings.Count(rest, " ") <= 1
		if !isAtEnd {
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
	return t.each(words, func(needle string) bool {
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
