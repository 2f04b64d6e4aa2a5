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

// title finds the heading. An invoice also mentions orders, and a reminder invoices, so of the
// cells that name a document it takes the one in the largest letters, and then the one that says no more.
func (s *sheet) title() (best title) {
	highest := 0.0
	for _, c := range s.cells {
		if c.page > s.cells[0].page+1 || c.page > s.cells[0].page && best.kind != untitled {
			break
		}
		head := c.Text
		if at := firstFigure().FindStringIndex(head); at != nil {
			head = head[:at[0]]
		}
		words, numbered := numberWords.cutEnd(s.fold(head))
		k := kindOf(words, numbered)
		if start := head[:min(len(head), 12)]; k == untitled && start == strings.ToUpper(start) && strings.IndexFunc(head, isHan) < 0 { // A longer heading, in capitals.
			if otherPapers.starts(words) && wordCount(words) <= 3 && !numbered && !dateWords.in(words) && c.line <= 12 {
				k = otherPaper
			} else if invoiceWords.starts(words) && wordCount(words) < 7 && !dateWords.in(words) && !buyerWords.is(words) {
				k = bill
			}
		}
		isReminder := c.line <= 15 && (wordCount(words) <= 5 || terms("subject, re, betreff, objet, asunto, oggetto, assunto, betreft").starts(words)) && reminderWords.in(words)
		if isReminder {
			k = otherPaper
		}
		if k == untitled || k != bill && s.hasAmount(c.row) { // An item may be called anything.
			continue
		}
		weight := c.Height()
		if right := s.right(c); isReminder || !numbered && !strings.Contains(c.Text, ":") && (right == nil || right.Text[0] != ':') {
			weight *= 1.1
		} else if k == otherPaper {
			weight *= 0.9
		}
		if k == creditNote && c.line < 25 { // It stands beside the number of the invoice that it takes back.
			weight *= 1.05
		}
		if s.scanned && k == otherPaper { // OCR gives sizes only roughly.
			weight *= 0.8
		}
		if weight > 1.02*highest {
			best, highest = title{k, c, k == creditNote || correctionWords.in(words)}, weight
		}
	}
	return best
}

func kindOf(words string, numbered bool) kind {
	switch n := wordCount(words); {
	case n > 5 || n > 3 && strings.IndexFunc(words, isHan) < 0:
		return untitled
	case otherPapers.in(words) && (otherPapers.ends(words) || invoiceWords.in(words)) && !terms("your, ihr, ihre, votre, su, uw, bill, billing, per, gemass, laut").in(words):
		return otherPaper
	case creditWords.in(words):
		return creditNote
	case othersWords.in(words) && !terms("vat, gst, original, originale").in(words):
		return untitled
	case invoiceWords.ends(words), receiptWords.ends(words) && (numbered || !terms("note, bon, check").ends(words)), correctionWords.in(words), (invoiceWords + ", justificatif").starts(words) && !buyerWords.is(words) && !dateWords.in(words):
		return bill
	}
	return untitled
}
