package invoice

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// role is what an amount's label says of it.
type role uint8

const (
	unnamed  role = iota
	extra         // a charge, or a figure that is no part of the sum
	subtotal      // before tax
	tax
	discount
	rounding
	paid
	change
	// The roles from here on may be the total.
	maybeTotal // "Net total", or a total in a sentence
	payable
	plainTotal
	grandTotal
)

// label gives each amount its role: by the words before it in its row, else by the heading of its column.
func (s *sheet) label(all []*amount) {
	for rest := all; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].cell.row == rest[0].cell.row {
			n++
		}
		s.labelRow(rest[:n])
		rest = rest[n:]
	}
	var largest int64
	for _, a := range all {
		if a.role == subtotal || a.role >= maybeTotal {
			largest = max(largest, a.size())
		}
	}
	hasPlainLabel := slices.ContainsFunc(all, func(a *amount) bool { return a.role > payable && !a.headed })
	for _, a := range all {
		// A heading may be that of the items. And no tax is as large as what it is levied on: "incl." has been lost.
		if a.headed && a.role > payable && hasPlainLabel || a.role == tax && largest > 0 && 10*a.size() > 9*largest {
			a.role = maybeTotal
		}
	}
}

// aside matches a remark with an amount in it, as in "Total (includes 5.00 VAT)".
var aside = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(\pL[^()]*\d[.,]\d\d[^()%]*\)`) })

func (s *sheet) labelRow(row []*amount) {
	row = slices.DeleteFunc(slices.Clone(row), func(a *amount) bool {
		at := aside().FindStringIndex(a.cell.Text)
		if at == nil || a.from < at[0] || a.to > at[1] {
			return false
		}
		if a.role = extra; taxWords.in(s.fold(a.cell.Text[at[0]:at[1]])) {
			a.role = tax
		}
		return true
	})
	for first := 0; first < len(row); {
		// The amounts that follow each other with no word between them share a label.
		label, end := s.wordsBefore(row, first), first+1
		for end < len(row) && wordCount(s.wordsBefore(row, end)) == 0 {
			end++
		}
		run := row[first:end]
		last := run[len(run)-1]
		switch r := roleOf(lastWords(label, 7)); {
		case r == unnamed, len(run) > 2 && wordCount(label) > 2 && s.roleFromAbove(last) >= payable:
			for _, a := range run {
				a.role, a.headed = s.roleFromAbove(a), true
			}
		case r >= maybeTotal && cashDiscountWords.in(last.cell.words): // What is due if one pays early.
			last.role = extra
		case r >= maybeTotal && wordCount(last.cell.words) > 6:
			last.role = maybeTotal
		case len(run) == 2 && last.size()*3 < run[0].size() && (r == subtotal || r >= maybeTotal): // The foot of a table of taxes.
			run[0].role, last.role = subtotal, tax
		case len(run) == 2 && r == tax && run[0].size()*3 < last.size(): // The tax, and then what it is levied on.
			run[0].role = tax
		case len(run) > 2 && r == tax && run[0].mills+run[len(run)-2].mills == last.mills: // Net, tax and gross at one rate.
			run[len(run)-2].role = tax
		case r < maybeTotal || len(run) == 1 || len(run) > 2 && run[0].mills+run[len(run)-2].mills == last.mills:
			last.role = r
		default:
			last.role = maybeTotal
		}
		first = end
	}
}

// wordsBefore returns the nearest words on the left of an amount, back to the amount before it.
func (s *sheet) wordsBefore(row []*amount, i int) string {
	a, nearest := row[i], " "
	for column := a.cell.column; column >= 0; column-- {
		text := s.rows[a.cell.row][column].Text
		if column == a.cell.column {
			text = a.cell.Text[:a.from]
		}
		isLast := i > 0 && row[i-1].cell.column == column
		if isLast && column == a.cell.column {
			text = text[row[i-1].to:]
		} else if isLast {
			text = row[i-1].cell.Text[row[i-1].to:]
		}
		words := withoutCurrency(s.fold(aside().ReplaceAllString(text, "")))
		if nearest = strings.TrimRight(words, " ") + nearest; isLast || roleOf(nearest) != unnamed && !isQualifier(nearest) || wordCount(nearest) > 2 {
			break
		}
	}
	return nearest
}

// isQualifier knows the second half of a label, such as "incl. VAT".
func isQualifier(words string) bool { return (withWords + "," + withoutWords).starts(words) }

// roleFromAbove reads the heading of a's column. Over a list of items, "Total" names no total of the document.
func (s *sheet) roleFromAbove(a *amount) role {
	hasWords := func(c *cell) bool { return wordCount(withoutCurrency(c.words)) > 0 }
	isFigure := func(c *cell) bool { return c != nil && hasDigit(c.Text) && !hasWords(c) }
	if hasWords(a.cell) {
		return unnamed
	}
	heading, steps := s.above(a.cell), 0
	for ; isFigure(heading) && steps < 5; steps++ {
		heading = s.above(heading)
	}
	if heading == nil || cents().MatchString(withoutDates(heading.Text)) || wordCount(heading.words) > 4 {
		return unnamed
	}
	isItem := slices.ContainsFunc(s.rows[heading.row], isItemHeading) || slices.ContainsFunc(s.rows[a.cell.row][:a.cell.column], func(c *cell) bool {
		above := s.above(c) // Words with nothing above them are a remark beside the table.
		return hasWords(c) && (steps > 0 || above != nil && above.row == heading.row)
	})
	switch r := roleOf(heading.words); {
	case (r == tax || r == subtotal) && (!isItem || totalWords.in(heading.words) && !slices.ContainsFunc(s.rows[heading.row], isItemHeading)):
		return r
	case r < maybeTotal || isFigure(s.below(a.cell)) || r == maybeTotal && isItem:
		return unnamed
	case !isItem || r == payable && steps == 0:
		return r
	case steps == 0 && r > payable:
		return maybeTotal
	}
	return unnamed
}

// roleOf reads a label, which is folded. The order of the cases settles one with words of several kinds.
func roleOf(label string) role {
	isTotal, isAmount := totalWords.in(label), amountWords.in(label)
	isGross := grossWords.in(label) || (isTotal || isAmount) && (invoiceWords+", nota*, credito, credit").in(label) && !taxWords.in(label)
	with := withWords.in(label) && !strings.Contains(label, "不含税")
	isInclusive := with && isTotal
	switch {
	case len(label) < 3:
		return unnamed
	case changeWords.in(label):
		return change
	case roundingWords.in(label) && isTotal:
		return grandTotal
	case roundingWords.in(label):
		return rounding
	case containedWords.in(label) && taxWords.in(label):
		return tax
	case earlierWords.in(label) && !terms("carried").in(label) && (payableWords.in(label) || isGross || !subWords.in(label)):
		return paid
	case discountWords.in(label) && paidWords.in(label) && !terms("cash").in(label):
		return paid
	case discountWords.in(label) && !isInclusive:
		return discount
	case extraWords.in(label) && !isInclusive:
		return extra
	case priceWords.in(label) && !isTotal:
		return extra
	case withoutWords.in(label) && !isGross || withoutWords.in(label) && taxWords.in(label) || terms("ht, h t").in(label):
		return subtotal
	case payableWords.in(label) && (!taxWords.in(label) || with || isTotal && !taxWords.ends(label)):
		return payable
	case subWords.in(label) && !with:
		return subtotal
	case paidWords.in(label) && (isTotal || isAmount) && !terms("cash, tender*, received, payments").in(label):
		return maybeTotal
	case paidWords.in(label) && !isGross:
		return paid
	case with && subWords.in(label):
		return maybeTotal
	case isGross && (with || !taxWords.in(label)) || with && (isTotal || isAmount) && taxWords.in(label) && !isQualifier(label):
		return grandTotal
	case taxWords.in(label) && with && !isQualifier(label) && !withWords.ends(label):
		return maybeTotal
	case taxWords.in(label):
		return tax
	case netWords.in(label):
		return maybeTotal
	case isTotal:
		return plainTotal
	case isAmount && wordCount(label) <= 2:
		return maybeTotal
	}
	return unnamed
}
