package invoice

import (
	"regexp"
	"strings"
	"sync"
)

// kind is what a document calls itself.
type kind uint8

const (
	untitled kind = iota
	bill
	creditNote
	otherPaper // a quote, a reminder or the like, which must not be booked
)

type title struct {
	kind kind
	cell *cell
	// amends says that it takes back or corrects an invoice, whose number and date it will name too.
	amends bool
}

// firstFigure matches where the number after a title starts. The one in "2. Mahnung" is part of the title.
var firstFigure = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?: [A-Z]{2})? \S*\d|[:#.°]\S*\d|\d{3}`) })

// title finds the heading on the first page or, failing that, the second. An invoice also mentions
// orders, and a reminder invoices, so of the cells that name a document it takes the weightiest.
func (s *sheet) title() (best title) {
	highest := 0.0
	for _, c := range s.cells {
		if c.page > s.cells[0].page+1 || c.page > s.cells[0].page && best.kind != untitled {
			break
		}
		if t, weight := s.titleIn(c); weight > 1.02*highest { // Of two that weigh about the same, the first wins.
			best, highest = t, weight
		}
	}
	return best
}

// titleIn reads c as a title. Its weight is the size of its letters, a little more or less, and 0 if it is no title.
func (s *sheet) titleIn(c *cell) (_ title, weight float64) {
	head := c.Text
	if hasDigit(head) {
		if at := firstFigure().FindStringIndex(head); at != nil {
			head = head[:at[0]]
		}
	}
	words, numbered := numberWords.cutEnd(s.fold(head))
	k := kindOf(words, numbered)
	if _, second, isBoth := strings.Cut(head, "/"); isBoth && invoiceWords.is(s.fold(second)) && wordCount(words) <= 3 && !terms("pro forma, proforma").in(words) {
		k = bill // "Delivery note / Invoice"
	}
	if start := firstBytes(head, 12); k == untitled && start == strings.ToUpper(start) && !hasHan(head) {
		k = kindOfCapitals(words, numbered, c.line)
	}
	isReminder := c.line <= 15 && (wordCount(words) <= 5 || (subjectWords + ", this is a").starts(words)) && reminderWords.in(words)
	if isReminder {
		k = otherPaper
	}
	if k == untitled || k != bill && s.hasAmount(c.row) { // An item may be called anything.
		return title{}, 0
	}
	right := s.right(c)
	isLabel := numbered || strings.Contains(c.Text, ":") || right != nil && right.Text[0] == ':' // "Order no.", "Quote: 17"
	weight = c.Height()
	switch {
	case isReminder: // It must outweigh the invoice that it is about.
		weight *= 1.15
	case !isLabel:
		weight *= 1.1
	case k == otherPaper:
		weight *= 0.9
	}
	if k == creditNote && c.line < 25 { // It must outweigh the label of the invoice that it takes back.
		weight *= 1.05
	}
	if s.hasAmount(c.row) && roleOf(words) >= maybeTotal { // "Invoice total"
		weight *= 0.5
	}
	if s.scanned && k == otherPaper { // OCR gives sizes only roughly.
		weight *= 0.8
	}
	return title{kind: k, cell: c, amends: k == creditNote || correctionWords.in(words)}, weight
}

// kindOf says what kind of document a few folded words name. numbered says that "No." or the like followed them.
func kindOf(words string, numbered bool) kind {
	const referring terms = "your, ihr, ihre, votre, su, uw, bill, billing, per, gemass, laut" // "Your order", "as per quote"
	switch n := wordCount(words); {
	case n > 5 || n > 3 && !hasHan(words):
		return untitled
	case otherPapers.in(words) && (otherPapers.ends(words) || invoiceWords.in(words)) && !referring.in(words): // "Quote", "Pro forma invoice"
		return otherPaper
	case creditWords.in(words):
		return creditNote
	case othersWords.in(words) && !terms("vat, gst, original, originale").in(words): // "Previous invoice", but not "VAT invoice"
		return untitled
	case invoiceWords.ends(words), correctionWords.in(words):
		return bill
	case receiptWords.ends(words) && (numbered || !terms("note, bon, check").ends(words)): // With no number, those are everyday words.
		return bill
	case (invoiceWords + ", justificatif, ricevuta").starts(words) && !isInvoiceLabel(words): // "Factura simplificada"
		return bill
	}
	return untitled
}

// kindOfCapitals is kindOf for a heading in capitals, which may go on after the document's name.
func kindOfCapitals(words string, numbered bool, line int) kind {
	switch {
	case otherPapers.starts(words) && wordCount(words) <= 3 && !numbered && !dateWords.in(words) && line <= 12:
		return otherPaper
	case invoiceWords.starts(words) && wordCount(words) < 7 && !isInvoiceLabel(words):
		return bill
	}
	return untitled
}

// isInvoiceLabel tells "Invoice to" and "Invoice date" from a title.
func isInvoiceLabel(words string) bool { return buyerWords.is(words) || dateWords.in(words) }
