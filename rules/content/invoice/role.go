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
	deduction // "Less" something, which may be a discount or a payment
	rounding
	paid   // a payment, or a balance from before
	change // what a till gives back
	// The roles from here on may be the total, each more surely than the one before.
	maybeTotal // "Net total", or a total in a sentence
	payable    // "Amount due"
	plainTotal // "Total"
	grandTotal // "Total incl. VAT"
)

// label gives each amount its role: by the words before it in its row, else by the heading of its column.
func (s *sheet) label(all []*amount) {
	for rest := all; len(rest) > 0; {
		n := 1
		for !endsRow(rest, n-1) {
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
		mayHeadItems := a.headed && a.role > payable && hasPlainLabel
		// No tax is as large as what it is levied on: such a label has lost its "incl.".
		isTooLarge := a.role == tax && largest > 0 && 10*a.size() > 9*largest
		if mayHeadItems || isTooLarge {
			a.role = maybeTotal
		}
	}
}

// aside matches a remark with an amount in it, as in "Total (includes 5.00 VAT)".
var aside = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(\pL[^()]*\d[.,]\d\d[^()%]*\)`) })

// labelRow gives the amounts of one row their roles. One in an aside is a tax or an extra, and takes no part in the rest.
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
		s.labelRun(row[first:end], label)
		first = end
	}
}

// labelRun gives roles to amounts that follow one label. Mostly it is the last of them that the label names.
func (s *sheet) labelRun(run []*amount, label string) {
	first, last := run[0], run[len(run)-1]
	isNetTaxGross := len(run) > 2 && first.mills+run[len(run)-2].mills == last.mills
	switch r := roleOf(lastWords(label, 7)); {
	case r == unnamed, len(run) > 2 && wordCount(label) > 2 && s.roleFromAbove(last) >= payable: // No label, or the text of an item.
		for _, a := range run {
			a.role, a.headed = s.roleFromAbove(a), true
		}
	case r >= maybeTotal && cashDiscountWords.in(last.cell.words): // What is due if one pays early.
		last.role = extra
	case r >= maybeTotal && wordCount(last.cell.words) > 6: // In a sentence.
		last.role = maybeTotal
	case len(run) == 2 && last.size()*3 < first.size() && (r == subtotal || r >= maybeTotal): // The foot of a table of taxes.
		first.role, last.role = subtotal, tax
	case len(run) == 1 && r == plainTotal && s.isUnderTaxBases(last): // The same, where OCR has lost the second amount.
		last.role = subtotal
	case len(run) == 2 && r == tax && first.size()*3 < last.size(): // The tax, and then what it is levied on.
		first.role = tax
	case r == tax && isNetTaxGross:
		run[len(run)-2].role = tax
	case r < maybeTotal || len(run) == 1 || isNetTaxGross:
		last.role = r
	default:
		last.role = maybeTotal
	}
}

// isUnderTaxBases reports whether the line above a is a rate, the amount over a, and one more amount.
func (s *sheet) isUnderTaxBases(a *amount) bool {
	above := s.inColumn(a.cell, -1, 1)
	if above == nil || above.column != 1 {
		return false
	}
	row := s.rows[above.row]
	return len(row) == 3 && strings.HasSuffix(row[0].Text, "%") && above.hasAmount() && row[2].hasAmount()
}

// wordsBefore returns the nearest words on the left of an amount, back to the amount before it.
func (s *sheet) wordsBefore(row []*amount, i int) string {
	a, nearest := row[i], " "
	for column := a.cell.column; column >= 0; column-- {
		text := s.rows[a.cell.row][column].Text
		if column == a.cell.column {
			text = a.cell.Text[:a.from]
		}
		hasPrevious := i > 0 && row[i-1].cell.column == column
		if hasPrevious && column == a.cell.column {
			text = text[row[i-1].to:]
		} else if hasPrevious {
			text = row[i-1].cell.Text[row[i-1].to:]
		}
		words := withoutCurrency(s.fold(aside().ReplaceAllString(text, "")))
		nearest = strings.TrimRight(words, " ") + nearest
		if hasPrevious || roleOf(nearest) != unnamed && !isQualifier(nearest) || wordCount(nearest) > 2 {
			break
		}
	}
	return nearest
}

// isQualifier reports whether words are only the second half of a label, such as "incl. VAT".
func isQualifier(words string) bool { return (withWords + "," + withoutWords).starts(words) }

// roleFromAbove reads the heading of a's column. Over a list of items, "Total" names no total of the document.
func (s *sheet) roleFromAbove(a *amount) role {
	hasWords := func(c *cell) bool { return wordCount(withoutCurrency(c.words)) > 0 }
	isFigure := func(c *cell) bool { return c != nil && hasDigit(c.Text) && !hasWords(c) }
	if hasWords(a.cell) {
		return unnamed
	}
	heading, between := s.above(a.cell), 0 // how many figures stand between the two
	for ; isFigure(heading) && between < 5; between++ {
		heading = s.above(heading)
	}
	if heading == nil || hasCents(withoutDates(heading.Text)) || wordCount(heading.words) > 4 {
		return unnamed
	}
	headsItems := slices.ContainsFunc(s.rows[heading.row], isItemHeading)
	for line := s.inColumn(heading, -1, 0.5); line != nil && !hasDigit(line.Text); line = s.inColumn(line, -1, 0.5) { // A heading of several lines.
		headsItems = headsItems || slices.ContainsFunc(s.rows[line.row], isItemHeading)
	}
	isItem := headsItems || slices.ContainsFunc(s.rows[a.cell.row][:a.cell.column], func(c *cell) bool {
		above := s.above(c) // Words with nothing above them are a remark beside the table.
		return hasWords(c) && (between > 0 || above != nil && above.row == heading.row)
	})
	switch r := roleOf(heading.words); {
	case (r == tax || r == subtotal) && (!isItem || totalWords.in(heading.words) && !headsItems):
		return r
	case r < maybeTotal || isFigure(s.below(a.cell)) || r == maybeTotal && isItem:
		return unnamed
	case between > 0 && strings.Contains(s.rows[a.cell.row][0].Text, "%"): // The last of several rates of tax.
		return unnamed
	case !isItem || r == payable && between == 0:
		return r
	case between == 0 && r > payable:
		return maybeTotal
	}
	return unnamed
}

// roleOf reads a label, which is folded. Where it has words of several kinds, the first case that fits wins.
func roleOf(label string) role {
	if len(label) < 3 {
		return unnamed
	}
	isTotal, isTax := totalWords.in(label), taxWords.in(label)
	isSum := isTotal || amountWords.in(label)
	isGross := grossWords.in(label) || isSum && !isTax && (invoiceWords+", nota*, credito, credit").in(label)
	with := withWords.in(label) && !strings.Contains(label, "不含税") // "Without tax" has "with tax" in it.
	isInclusive := with && isTotal
	switch {
	case changeWords.in(label):
		return change
	case roundingWords.in(label) && isTotal: // "Rounded total"
		return grandTotal
	case roundingWords.in(label):
		return rounding
	case isTax && containedWords.in(label): // "Total includes VAT of"
		return tax
	case earlierWords.in(label) && (!terms("carried").in(label) || terms("balance").in(label)) && (payableWords.in(label) || isGross || !subWords.in(label)):
		return paid // "Previous balance", but not a page's subtotal that is "brought forward"
	case (discountWords + "," + lessWords).in(label) && paidWords.in(label) && !terms("cash").in(label): // "Less deposit", but not "Cash discount"
		return paid
	case discountWords.in(label) && !isInclusive:
		return discount
	case lessWords.in(label) && !isInclusive:
		return deduction
	case extraWords.in(label) && !isInclusive, priceWords.in(label) && !isTotal:
		return extra
	case withoutWords.in(label) && (!isGross || isTax), terms("ht, h t").in(label): // "Total excl. VAT"
		return subtotal
	case payableWords.in(label) && (!isTax || with || isTotal && !taxWords.ends(label)): // "Amount due", but not "VAT due"
		return payable
	case subWords.in(label) && !with:
		return subtotal
	case isSum && paidWords.in(label) && !terms("cash, tender*, received, payments").in(label): // "Amount paid" is a receipt's total.
		return maybeTotal
	case paidWords.in(label) && !isGross:
		return paid
	case with && subWords.in(label): // "Subtotal incl. VAT"
		return maybeTotal
	case isGross && (with || !isTax), with && isSum && isTax && !isQualifier(label): // "Grand total", "Total incl. VAT"
		return grandTotal
	case isTax && with && !isQualifier(label) && !withWords.ends(label): // "Sales incl. VAT"
		return maybeTotal
	case isTax:
		return tax
	case netWords.in(label):
		return maybeTotal
	case isTotal:
		return plainTotal
	case isSum && wordCount(label) <= 2: // "Amount"
		return maybeTotal
	}
	return unnamed
}
