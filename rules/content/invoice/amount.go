package invoice

import (
	"errors"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"filemill/rules/ascii"
	"filemill/rules/value"
)

// amount is a sum of money on the page.
type amount struct {
	mills    int64 // thousandths, since some currencies have three decimals
	cell     *cell
	from, to int    // in the cell's text
	mark     string // the currency's sign or code beside it
	bare     bool   // it has neither cents nor such a mark
	role     role
	headed   bool // its role comes from the heading of its column
}

// size is the amount without its sign.
func (a *amount) size() int64 { return max(a.mills, -a.mills) }

// spellAmount writes two decimals, and a third if there is one.
func spellAmount(mills int64) string {
	return strings.TrimSuffix(big.NewRat(mills, 1000).FloatString(3), "0")
}

// readMills reads a number, and reports false if it is finer or larger than money is.
func readMills(number value.Value) (int64, bool) {
	exact, ok := number.Rat()
	if !ok {
		return 0, false
	}
	exact = new(big.Rat).Mul(exact, big.NewRat(1000, 1))
	return exact.Num().Int64(), exact.IsInt() && exact.Num().BitLen() < 55
}

var (
	figure = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\d{1,3}(?: \d{3})+(?:,\d\d|\.\d\d)?\b|\d[\d.,']*\d|\d`)
	})
	clock = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\d\d?:\d\d(?::\d\d)?|\d\d?\.\d\d(?: - \d\d?\.\d\d)? Uhr`)
	})
	// brokenCents is a decimal mark that OCR has doubled, put a space beside, or lost.
	brokenCents = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\d)(?:[.,] | [.,]|[.,]{2})(\d\d)\b|^(\D*\d{1,3}) (\d\d)$`)
	})
	percentage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d{1,2}(?:[.,]\d{1,3})?) ?%`) })
)

// hasCents reports whether a figure in text ends with a mark and two digits.
func hasCents(text string) bool {
	for i := 1; i+2 < len(text); i++ {
		if (text[i] == '.' || text[i] == ',') && ascii.IsDigit(text[i-1]) && ascii.DigitsEnd(text, i+1) == i+3 {
			return true
		}
	}
	return false
}

// withoutDates puts spaces in place of dates, times and percentages, which have figures and are no money.
func withoutDates(text string) string {
	blank := func(part string) string { return strings.Repeat(" ", len(part)) }
	for _, date := range value.FindDates(text) {
		text = strings.Replace(text, date, blank(date), 1)
	}
	return percentage().ReplaceAllStringFunc(clock().ReplaceAllStringFunc(text, blank), blank)
}

// findAmounts returns the sums of money, in the order of reading.
func (s *sheet) findAmounts() (all []*amount) {
	var habits value.Habits
	habits.ObserveText(s.text)
	for _, c := range s.cells {
		if !hasDigit(c.Text) {
			continue
		}
		if s.scanned {
			mended := *c // Only the amounts see the mended text.
			mended.Text = brokenCents().ReplaceAllString(c.Text, "$1$3.$2$4")
			c = &mended
		}
		text := withoutDates(c.Text)
		for _, at := range figure().FindAllStringIndex(text, -1) {
			if a := s.amountAt(c, text, at[0], at[1], &habits); a != nil {
				all = append(all, a)
			}
		}
	}
	// Where some amounts have cents, a whole number is a quantity or a code.
	if slices.ContainsFunc(all, func(a *amount) bool { return hasCents(a.cell.Text[a.from:a.to]) }) {
		return slices.DeleteFunc(all, func(a *amount) bool { return a.bare })
	}
	// Elsewhere it is money if it has three digits or more and ends its cell, but never in a scan.
	return slices.DeleteFunc(all, func(a *amount) bool { return a.bare && (s.scanned || a.to-a.from < 3 || a.to < len(a.cell.Text)) })
}

// amountAt reads the figure at text[from:to], and returns nil if it is no money. text is c's, without dates.
func (s *sheet) amountAt(c *cell, text string, from, to int, habits *value.Habits) *amount {
	digits := text[from:to]
	mark, before, after := cutCurrency(text[:from], text[to:])
	hasMark := mark != "" && mark != "R" // An R is seldom the rand.
	hasDashForCents := strings.HasPrefix(after, ",-") || strings.HasPrefix(after, ".-")
	bare := !hasMark && !hasCents(lastBytes(digits, 4)) && !hasDashForCents

	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	// A figure that touches a letter or a slash is part of a code. But OCR also loses the space beside an amount.
	isGlued := func(c rune) bool { return c == '/' || unicode.IsLetter(c) && !isHan(c) && (bare || !s.scanned) }
	isCode := mark == "" && (isGlued(last) || isGlued(next)) || bare && len(digits) > 1 && digits[0] == '0'
	hasLostDigit := s.scanned && len(digits) < 5 && strings.ContainsAny(digits, ".,") && !hasCents(digits) // "12.5"
	if isCode || hasLostDigit {
		return nil
	}
	mills, ok := s.readFigure(digits, habits)
	if !ok {
		return nil
	}

	hasMinus := strings.HasSuffix(before, "-") && !hasDigit(lastBytes(before, 2)) || // "-5.00", but not "1-5.00"
		mark != "" && strings.HasSuffix(text[:from], "-") // "$-5.00"
	hasLooseMinus := !s.scanned && (strings.TrimSpace(before) == "-" || after == "-") // In a scan, that may be dirt.
	inBrackets := last == '(' && next == ')' && !hasLetters(before)
	if hasMinus || hasLooseMinus || inBrackets || strings.EqualFold(strings.TrimSpace(after), "CR") {
		mills = -mills
	}
	return &amount{mills: mills, cell: c, from: from, to: to, mark: mark, bare: bare}
}

// readFigure returns a figure in thousandths. Where the document does not show what the mark
// in 1,234 or 1.234 is, it parts thousands, unless a currency with three decimals is named.
func (s *sheet) readFigure(digits string, habits *value.Habits) (mills int64, ok bool) {
	number, err := value.TypeOf(value.Number).Read(value.OfText(digits), habits, nil)
	switch {
	case err == nil:
	case !errors.Is(err, value.ErrAmbiguous):
		return 0, false
	case s.hasThreeDecimals():
		number = value.OfNumber(strings.Replace(digits, ",", ".", 1))
	default:
		number = value.OfNumber(strings.NewReplacer(".", "", ",", "").Replace(digits))
	}
	return readMills(number)
}

func (a *amount) String() string { return spellAmount(a.mills) }
