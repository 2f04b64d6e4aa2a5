package invoice

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"filemill/rules/ascii"
	"filemill/rules/value"
)

// What a date is, by its label. From bareDate on, a higher one is more surely the document's own.
const (
	unlabelled = iota
	otherDate  // of a delivery, an order or the like
	dueDate
	bareDate  // it stands by itself
	plainDate // "Date"
	issueDate // "Invoice date"
)

type dateFind struct {
	text string
	cell *cell
	role int
}

// dates finds the day of issue, and the day on which payment is due.
func (s *sheet) dates(t title, otherwise value.Order) (issued, due Field) {
	var own, dues []dateFind
	var habits value.Habits
	for _, c := range s.cells {
		if !hasDigit(c.Text) {
			continue
		}
		from := 0
		for _, text := range value.FindDates(c.Text) {
			at := from + strings.Index(c.Text[from:], text)
			f := dateFind{text, c, s.dateRole(t, c, from, at, at+len(text))}
			from = at + len(text)
			if f.role == issueDate && t.amends && c != t.cell && s.isOfInvoice(c) {
				f.role = bareDate
			}
			if ascii.AllDigits(text) && f.role < plainDate { // 20240305 may be any number.
				continue
			}
			if f.role != otherDate || !s.scanned {
				habits.Observe(value.TypeOf(value.Date), text)
			}
			switch {
			case f.role == dueDate:
				dues = append(dues, f)
			case f.role < bareDate:
			case len(own) == 0 || f.role == own[0].role:
				own = append(own, f)
			case f.role > own[0].role:
				own = []dateFind{f}
			}
		}
	}
	hasTwoReadings := func(f dateFind) bool {
		_, err := readDay(f.text, &habits)
		return err != nil
	}
	if slices.ContainsFunc(own, hasTwoReadings) || slices.ContainsFunc(dues, hasTwoReadings) {
		habits.Otherwise = s.order(own, dues, otherwise)
	}
	return s.oneDate(own, &habits, "no date on it is labelled as its own, or stands by itself"), s.oneDate(dues, &habits, "it states none")
}

var (
	// rangeAfter matches what follows the first date of a period.
	rangeAfter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^ ?(?:-|to|bis|au|al|a|t/m|至|~) ?(?:zum )?(?:\d\d?[./ -]\w+[./ -]|\d{4}\D|\pL{3,9} \d)`)
	})
	// rangeBefore matches the start of a period that has its year only once, as in "1 May - 31 May 2024".
	rangeBefore = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d\d?\D{3,11}- ?$`) })
	clockTime   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b\d\d?:\d\d\b`) })
	// placeBefore matches the start of a letter's date line, as in "Paris, le".
	placeBefore = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\pL[\pL .'-]{1,30}, (?:le|den|am|il|a|lì|em)? ?$`) })
)

var shortDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^| )(\d\d?) ?(\p{Lu}\pL\pL) ?(\d\d)($|[.,]? [^\d]|\.$| \d\d?:)`)
})

// hyphenateDates writes "3 May 24" and "03MAY24" as 3-May-24. In other text they may well be no dates, so value.FindDates passes them over.
func hyphenateDates(text string) string {
	if !hasDigit(text) || !hasLetters(text) {
		return text
	}
	m := shortDate().FindStringSubmatch(text)
	if m == nil || !value.IsMonth(strings.ToLower(m[3])) {
		return text
	}
	return strings.Replace(text, m[0], m[1]+m[2]+"-"+m[3]+"-"+m[4]+m[5], 1)
}

// dateRole reads the label of the date at c.Text[at:end]: the words since from, else those on its left, else those above it.
func (s *sheet) dateRole(t title, c *cell, from, at, end int) int {
	before, after := s.fold(c.Text[from:at]), c.Text[end:]
	if next := value.FindDates(after); next != nil {
		after, _, _ = strings.Cut(after, next[0])
	}
	following := firstWords(fold(after), 3)
	hasCondition := terms("mit, with, avec, con, met").starts(following) || strings.HasPrefix(after, " ") && strings.Contains(firstBytes(after, 20), "%")
	switch role := roleOfDate(before, wordCount(before) > 5); {
	case hasCondition && discountWords.in(fold(after)): // "By 3 May with 2% discount"
		return otherDate
	case role == dueDate, terms("fallig, te voldoen, te betalen, ohne abzug").starts(following):
		return dueDate
	case rangeAfter().MatchString(c.Text[end:]), rangeBefore().MatchString(c.Text[:at]), from > 0 && wordCount(before) == 0 && role == unlabelled: // A period's start, or its end.
		return otherDate
	case t.amends && c != t.cell && invoiceWords.in(before) && !creditWords.in(before) && hasDigit(before): // The invoice that it takes back.
		return otherDate
	case role != unlabelled:
		return role
	case from == 0 && onWords.is(before) && t.cell != nil && c.row == t.cell.row+1: // "vom 3. Mai", below the title.
		return issueDate
	}
	if words := strings.TrimSpace(before); words == "" || value.IsWeekday(words) {
		if role := s.dateRoleFromAround(c); role != unlabelled {
			return role
		}
	}
	hasOtherLabel := strings.Contains(c.Text[:at], ":") && !paidWords.in(before)
	followsSmallWord := wordCount(before) == 0 && strings.TrimSpace(before) != "" && !hasDigit(before)
	switch {
	case placeBefore().MatchString(c.Text[:at]) && end == len(c.Text):
		return plainDate
	case s.scanned && wordCount(c.words) < 6, wordCount(c.words) < 3 && !strings.Contains(c.Text, ": ") && clockTime().MatchString(c.Text): // A till's stamp.
		return bareDate
	case s.hasAmount(c.row) || wordCount(before)+wordCount(fold(c.Text[end:])) > 1 || hasOtherLabel:
		return otherDate
	case followsSmallWord && !s.scanned && !terms("le, den, il").is(before): // "am 3. Mai", in a sentence.
		return otherDate
	}
	return bareDate
}

// dateRoleFromAround reads the label of a date that starts its cell: the cell on its left, else the one above.
func (s *sheet) dateRoleFromAround(c *cell) int {
	if left := s.left(c); left != nil && value.FindDates(left.Text) == nil {
		if role := roleOfDate(left.words, wordCount(left.words) > 5); role != unlabelled {
			return role
		} else if strings.HasSuffix(left.Text, ":") && !s.scanned && !paidWords.is(left.words) {
			return otherDate
		}
	}
	above := s.above(c)
	if above == nil || hasDigit(above.Text) {
		return unlabelled
	}
	role, before, below := roleOfDate(above.words, wordCount(above.words) > 4), s.left(above), s.below(c)
	switch {
	case role != plainDate:
		return role
	case before != nil && numberWords.ends(before.words) && otherDateWords.in(before.words): // "Order no." and its "Date".
		return otherDate
	case !s.hasAmount(c.row):
		return plainDate
	case below != nil && value.FindDates(below.Text) != nil: // A column of dates.
		return otherDate
	case slices.ContainsFunc(s.rows[above.row], func(c *cell) bool { return isItemHeading(c) || paidWords.is(c.words) }): // A table of items or payments.
		return otherDate
	}
	return bareDate
}

// isOfInvoice reports whether a date's label names an invoice, where the document is something else.
func (s *sheet) isOfInvoice(c *cell) bool {
	return slices.ContainsFunc([]*cell{c, s.left(c), s.above(c)}, func(label *cell) bool {
		return label != nil && (label.row == c.row || !hasLetters(withoutDates(c.Text)) && dateWords.in(label.words)) && invoiceWords.in(label.words) && !(creditWords + "," + correctionWords).in(label.words)
	})
}

func isItemHeading(c *cell) bool { return itemWords.in(c.words) }

// roleOfDate reads a label, which is folded. The first case that fits wins, and most look only at its last few words.
func roleOfDate(label string, inSentence bool) int {
	near := lastWords(label, 4)
	isInvoiceDate := invoiceWords.in(lastWords(label, 2)) && dateWords.ends(label) && !dueWords.in(lastWords(label, 2))
	namesDocument := invoiceWords.in(label) || creditWords.in(label) || receiptWords.in(label) || documentWords.in(label) || correctionWords.in(label)
	switch {
	case (discountWords + "," + lessWords).in(lastWords(label, 7)), nextWords.in(lastWords(label, 7)):
		return otherDate
	case byWords.ends(label) && (payWords.in(label) || terms("by, avant le, entro il").is(label)):
		return dueDate
	case isOtherThingDue(label):
		return otherDate
	case dueWords.in(lastWords(label, 7)) && !issueWords.in(lastWords(label, 2)) && !isInvoiceDate:
		return dueDate
	case inSentence && !dateWords.ends(label):
		return unlabelled
	case terms("original, previous, last, ursprung*, origine, anterior, originale, zur, zu, sur, for").in(label) && namesDocument: // "Original invoice date"
		return otherDate
	case issueWords.in(near), (invoiceWords + "," + creditWords).in(near) && dateWords.in(near) && !hasDigit(near):
		return issueDate
	case otherDateWords.in(lastWords(label, 3)) || otherPapers.in(near) || onWords.ends(label) && otherPapers.in(label):
		return otherDate
	case namesDocument && (dateWords.in(near) || onWords.ends(label)):
		return issueDate
	case paidWords.in(near) && dateWords.in(near): // "Date paid" is a receipt's own, if it has no better.
		return bareDate
	case dateWords.ends(label) || dateWords.in(label) && wordCount(label) <= 2 && terms("time, hour, uhrzeit, heure, hora, ora, tijd").in(label):
		return plainDate
	}
	return unlabelled
}

// isOtherThingDue reports whether a label such as "Inspection due" or "Your next check is due" is about something other than money.
func isOtherThingDue(label string) bool {
	const money = payWords + "," + invoiceWords + "," + amountWords + "," + totalWords + ", balance, bill, rent, premium, net, date"
	namesThing := terms("is due, are due").in(label) && wordCount(label) > 2 || terms("due").ends(label) && wordCount(label) > 1
	return namesThing && !money.in(label)
}

var paymentTerm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\bnet ?(\d{1,3})\b|\b(\d{1,3}) days\b`) })

// order returns the order of day and month for the dates that no other date's figures settle.
func (s *sheet) order(own, dues []dateFind, otherwise value.Order) value.Order {
	words := fold(firstBytes(s.text, 20_000))
	if foreign, english := dayFirstWords.count(words), englishWords.count(words); foreign > max(2, english) || foreign == 2 && english == 0 {
		return value.DayFirst
	}
	if len(own) == 0 {
		return otherwise
	}
	// An order is out if it has the invoice fall due before it was written, and in if it
	// gives the term of payment, or a day that the document also spells out.
	var possible, shown []value.Order
	for _, order := range []value.Order{value.DayFirst, value.MonthFirst} {
		habits := &value.Habits{Otherwise: order}
		issued, err := readDay(own[0].text, habits)
		days := 0
		if len(dues) > 0 {
			if due, err := readDay(dues[0].text, habits); err == nil {
				days = int(due.Sub(issued).Hours() / 24)
			}
		}
		if err != nil || days < 0 {
			continue
		}
		possible = append(possible, order)
		isTerm := func(m []string) bool { return days > 0 && m[1]+m[2] == strconv.Itoa(days) }
		isSameDay := func(text string) bool {
			day, err := readDay(text, nil)
			return err == nil && slices.ContainsFunc(slices.Concat(own, dues), func(f dateFind) bool {
				_, unsettled := readDay(f.text, nil)
				read, _ := readDay(f.text, habits)
				return unsettled != nil && read.Equal(day)
			})
		}
		if slices.ContainsFunc(paymentTerm().FindAllStringSubmatch(s.text, -1), isTerm) || slices.ContainsFunc(value.FindDates(s.text), isSameDay) {
			shown = append(shown, order)
		}
	}
	switch {
	case len(shown) == 1:
		return shown[0]
	case len(possible) == 1 && len(dues) > 0:
		return possible[0]
	}
	return otherwise
}

func readDay(text string, habits *value.Habits) (time.Time, error) {
	read, err := value.TypeOf(value.Date).Read(value.OfText(text), habits, time.UTC)
	day, _ := read.Time(time.UTC)
	if err == nil && (day.Year() < 1980 || day.Year() > 2068) {
		err = errors.New("no invoice is of that year")
	}
	return day, err
}

var smudge = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[^ ,;)]| (?:2[5-9]|[3-9]\d):\d\d`) })

// isSmudged reports whether OCR has lost the end of a year, or made nonsense of what follows it.
func isSmudged(f dateFind) bool {
	_, after, _ := strings.Cut(f.cell.Text, f.text)
	isHalfAYear := strings.HasSuffix(f.text, "20") && !hasDigit(lastBytes(f.text, 3)[:1]) // "05/03/20" may have been 2018.
	return isHalfAYear || smudge().MatchString(after)
}

// oneDate returns the day that all of finds name. none is the reason to give if there are none.
func (s *sheet) oneDate(finds []dateFind, habits *value.Habits, none string) Field {
	field := absent("%s", none)
	for _, f := range finds {
		day, err := readDay(f.text, habits)
		switch text := day.Format(time.DateOnly); {
		case errors.Is(err, value.ErrAmbiguous):
			return absent("%s has two readings, and nothing on the page says which: set date_order to dmy or mdy", value.Quote(f.text))
		case err != nil:
		case field.Text == "":
			field = s.found(text, f.cell)
			field.doubtful = s.scanned && isSmudged(f) // OCR's own doubt says little here, since a date is no word.
		case field.Text != text:
			return absent("it may be %s or %s", field.Text, text)
		default:
			field.checked = true
		}
	}
	return field
}
