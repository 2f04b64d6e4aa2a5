package value

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
	"golang.org/x/text/width"

	"filemill/rules/ascii"
)

// written is a number as a person wrote it, with its sign and currency taken off.
type written struct {
	negative bool
	digits   string // with their marks
	exponent string
}

// splitNumber finds the digits in text, and checks that only a sign and a
// currency stand around them.
func splitNumber(text string) (written, bool) {
	s := plainForms(text)
	from := strings.IndexAny(s, "0123456789")
	if from < 0 {
		return written{}, false
	}
	to := strings.LastIndexAny(s, "0123456789") + 1
	if from > 0 && isMark(s[from-1]) && !endsInLetter(s[:from-1]) {
		from-- // ".5", but not "Rs.5"
	}
	digits, exponent, ok := cutExponent(s[from:to])
	if !ok {
		return written{}, false
	}
	before, after := s[:from], s[to:]
	if rest, sign, found := cutCreditOrDebit(before, digits, after); found {
		before, after = sign+before, rest
	}
	negative, ok := readAffixes(before, after)
	return written{negative, digits, exponent}, ok
}

// plainForms turns full-width characters and the typographer's minus, space
// and apostrophe into ASCII, and drops direction marks.
func plainForms(s string) string {
	if ascii.All(s) {
		return s
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '−' || r == '–' || r == '‐' || r == '‑':
			return '-'
		case r == '’' || r == 'ʼ':
			return '\''
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, width.Fold.String(s))
}

// readAffixes reads the sign from the text around a number's digits: a minus or
// brackets. It reports false if there is more than a sign and a currency.
func readAffixes(before, after string) (negative, ok bool) {
	for _, noCents := range [...]string{",--", ".--", ",-", ".-"} {
		after = strings.TrimPrefix(after, noCents)
	}
	opens, closes := strings.Count(before, "("), strings.Count(after, ")")
	minuses := opens + strings.Count(before, "-") + strings.Count(after, "-")
	if opens != closes || minuses+strings.Count(before, "+") > 1 {
		return false, false
	}
	return minuses == 1, isCurrency(strings.Trim(before, " \t\r\n(+-")) && isCurrency(strings.Trim(after, " \t\r\n)-."))
}

// isCurrency reports whether s is empty or a currency's sign, code or name.
func isCurrency(s string) bool {
	name := strings.TrimFunc(s, func(r rune) bool { return r == ' ' || r == '.' || r == '(' || unicode.Is(unicode.Sc, r) })
	if name == "" {
		return !strings.Contains(s, ".")
	}
	if len(name) > len("人民币") {
		return false
	}
	if len(name) <= 2 && name == strings.ToUpper(name) && strings.HasPrefix(s, name+"$") {
		return true // US$, R$
	}
	switch strings.ToLower(name) {
	case "eur", "usd", "gbp", "chf", "euro", "euros", "dollar", "dollars", "rmb", "cn", "kr", "fr", "sfr", "rs", "rp",
		"zł", "kč", "ft", "lei", "руб", "元", "円", "圆", "원", "人民币":
		return name != "ft" // Ft is forints, but ft is feet.
	}
	if len(name) != 3 || name != strings.ToUpper(name) {
		return false
	}
	_, err := currency.ParseISO(name)
	return err == nil
}

// mark returns the decimal mark that the digits themselves prove, or 0. They
// are ambiguous when they read well with either, as 1.234 does.
func (w written) mark() (mark byte, ambiguous bool) {
	point, comma := w.fits('.'), w.fits(',')
	switch {
	case point && comma:
		return 0, strings.ContainsAny(w.digits, ".,")
	case point:
		return '.', false
	case comma:
		return ',', false
	default:
		return 0, false
	}
}

// fits reports whether the digits are a number with the given decimal mark.
func (w written) fits(mark byte) bool {
	whole, fraction := w.cut(mark)
	return ascii.AllDigits(fraction) && (ascii.AllDigits(whole) || w.exponent == "" && isGrouped(whole))
}

func (w written) cut(mark byte) (whole, fraction string) {
	if at := strings.IndexByte(w.digits, mark); at >= 0 {
		return w.digits[:at], w.digits[at+1:]
	}
	return w.digits, ""
}

// isGrouped reports whether s is digits in thousands, or in India's lakhs.
func isGrouped(s string) bool {
	first := strings.IndexAny(s, ".,' ")
	if first < 1 || first > 3 || s[0] == '0' || !ascii.AllDigits(s[:first]) {
		return false
	}
	separator, rest := s[first:first+1], s[first+1:]
	size := 3
	if separator == "," && first < 3 && strings.Index(rest, separator) == 2 {
		size = 2
	}
	for {
		group, later, more := strings.Cut(rest, separator)
		if !more {
			return len(group) == 3 && ascii.AllDigits(group)
		}
		if len(group) != size || !ascii.AllDigits(group) {
			return false
		}
		rest = later
	}
}

// literal spells digits that fit mark in JSON's grammar, keeping every decimal.
func (w written) literal(mark byte) string {
	whole, fraction := w.cut(mark)
	whole = strings.TrimLeft(strings.Map(onlyDigits, whole), "0")
	if whole == "" {
		whole = "0"
	}
	sign, point := "", ""
	if w.negative {
		sign = "-"
	}
	if fraction != "" {
		point = "."
	}
	return sign + whole + point + fraction + w.exponent
}

func onlyDigits(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}

func isMark(c byte) bool { return c == '.' || c == ',' }

func endsInLetter(s string) bool {
	r, _ := utf8.DecodeLastRuneInString(s)
	return unicode.IsLetter(r)
}

// outcome says how reading a number or a date went.
type outcome uint8

const (
	unreadable outcome = iota
	unsettled          // it has two readings
	impossible         // it has the shape of a date, but the calendar lacks it
	settled
)

// readNumber reads text, using habit as the decimal mark only where the text
// leaves it open.
func readNumber(text string, habit byte) (Value, outcome) {
	w, ok := splitNumber(text)
	if !ok {
		return Value{}, unreadable
	}
	mark, ambiguous := w.mark()
	switch {
	case ambiguous && habit == 0:
		return Value{}, unsettled
	case ambiguous:
		mark = habit
	case mark == 0:
		mark = '.'
	}
	if !w.fits(mark) {
		return Value{}, unreadable
	}
	return OfNumber(w.literal(mark)), settled
}
