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
	headed   bool // its role comes from above
}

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
	cents = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d[.,]\d\d(?:\D|$)`) })
	clock = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\d\d?:\d\d(?::\d\d)?|\d\d?\.\d\d(?: - \d\d?\.\d\d)? Uhr`)
	})
	// brokenCents is a decimal mark that OCR has doubled, put a space beside, or lost.
	brokenCents = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\d)(?:[.,] | [.,]|[.,]{2})(\d\d)\b|^(\D*\d{1,3}) (\d\d)$`)
	})
	percentage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d{1,2}(?:[.,]\d{1,3})?) ?%`) })
)

// withoutDates blanks out what has figures and is no money, and leaves the rest in its place.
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
			c = &cell{Piece: c.Piece, words: c.words, page: c.page, row: c.row, column: c.column, line: c.line}
			c.Text = brokenCents().ReplaceAllString(c.Text, "$1$3.$2$4")
		}
		text := withoutDates(c.Text)
		for _, at := range figure().FindAllStringIndex(text, -1) {
			if a := s.amountAt(c, text, at[0], at[1], &habits); a != nil {
				all = append(all, a)
			}
		}
	}
	// Where some amounts have cents, a whole number is a quantity or a code.
	if slices.ContainsFunc(all, func(a *amount) bool { return cents().MatchString(a.cell.Text[a.from:a.to]) }) {
		return slices.DeleteFunc(all, func(a *amount) bool { return a.bare })
	}
	return slices.DeleteFunc(all, func(a *amount) bool { return a.bare && (s.scanned || a.to-a.from < 3 || a.to < len(a.cell.Text)) })
}

func (s *sheet) amountAt(c *cell, text string, from, to int, habits *value.Habits) *amount {
	digits, before, after := text[from:to], text[:from], text[to:]
	a := &amount{cell: c, from: from, to: to}
	a.mark, before, after = cutCurrency(before, after)
	a.bare = (a.mark == "" || a.mark == "R") && !cents().MatchString(digits[max(0, len(digits)-4):]) && !strings.HasPrefix(after, ",-") && !strings.HasPrefix(after, ".-")
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	isGlued := func(c rune) bool { return c == '/' || unicode.IsLetter(c) && !isHan(c) && (a.bare || !s.scanned) }
	if a.mark == "" && (isGlued(last) || isGlued(next)) || a.bare && len(digits) > 1 && digits[0] == '0' {
		return nil
	}
	number, err := value.TypeOf(value.Number).Read(value.OfText(digits), habits, nil)
	if errors.Is(err, value.ErrAmbiguous) && !hasThreeDecimals().MatchString(s.text) {
		number, err = value.OfNumber(strings.NewReplacer(".", "", ",", "").Replace(digits)), nil
	} else if errors.Is(err, value.ErrAmbiguous) {
		number, err = value.OfNumber(strings.Replace(digits, ",", ".", 1)), nil
	}
	var ok bool
	if a.mills, ok = readMills(number); err != nil || !ok || s.scanned && !cents().MatchString(digits) && strings.ContainsAny(digits, ".,") && len(digits) < 5 {
		return nil
	}
	isMinus := strings.HasSuffix(before, "-") && !hasDigit(lastBytes(before, 2)) || strings.TrimSpace(before) == "-" && !s.scanned || strings.HasSuffix(text[:from], "-") && a.mark != ""
	if isMinus || after == "-" && !s.scanned || last == '(' && next == ')' && !hasLetters(before) || strings.EqualFold(strings.TrimSpace(after), "CR") {
		a.mills = -a.mills
	}
	return a
}

func lastBytes(text string, n int) string { return text[max(0, len(text)-n):] }

func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func (a *amount) String() string { return spellAmount(a.mills) }
