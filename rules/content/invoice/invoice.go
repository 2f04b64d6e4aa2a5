// Package invoice reads who billed how much, and when, from an invoice or a receipt.
// It knows what such documents have in common and nothing of any one vendor.
// A field that the document does not settle is absent, with the reason.
//
// The text becomes a sheet of cells in rows (sheet.go). Labels are known by lists of words
// (words.go), which are compared with folded text (terms.go). Each field has its own file of rules.
package invoice

import (
	"fmt"

	"filemill/rules/content/page"
	"filemill/rules/value"
)

// The fields, as indexes of an Invoice.
const (
	Vendor = iota
	Number
	Date
	Total
	Currency
	Due
	Tax
	fieldCount
)

// Names returns the fields' names.
func Names() []string { return []string{"vendor", "number", "date", "total", "currency", "due", "tax"} }

// Kind returns the kind of a field's values.
func Kind(field int) value.Kind {
	switch field {
	case Date, Due:
		return value.Date
	case Total, Tax:
		return value.Number
	}
	return value.Text
}

// Invoice is what was read of one document.
type Invoice [fieldCount]Field

// Field is one value and where it came from, or why there is none.
type Field struct {
	// Text is "" if the field is absent. A date is written 2024-03-05, and an amount -1234.50.
	Text string
	// Source is the line or the XML element that gave the value. For an absent field it is the reason.
	Source string
	// checked says that the page bears the value out, by a sum or by stating it twice.
	checked bool
	// doubtful says that OCR was not sure of it.
	doubtful bool
}

func absent(format string, args ...any) Field { return Field{Source: fmt.Sprintf(format, args...)} }

// NotOne is the error for a document that is no invoice.
type NotOne struct {
	Why string
	// certain says that another reading of a scan would not change the answer.
	certain bool
	// hasTotal says that it may well be one, whose title a reading has missed.
	hasTotal bool
}

func (e *NotOne) Error() string { return "it is no invoice: " + e.Why }

const (
	maxText = 1 << 20
	// A document with more pages than this and no title is a report or a manual, which may well show an invoice.
	longestUntitled = 4
)

func tooLong() error {
	return &NotOne{Why: "it has over 1 MB of text, the most that is read as one", certain: true}
}

// FromText reads a document that has no pages.
func FromText(text string, order value.Order) (Invoice, error) {
	if len(text) > maxText {
		return Invoice{}, tooLong()
	}
	return FromPages([]page.Page{page.Typed(text)}, order)
}

// FromPages reads the text of a document. order settles the dates that nothing in it does.
func FromPages(pages []page.Page, order value.Order) (Invoice, error) {
	size := 0
	for _, p := range pages {
		if size += p.Size(); size > maxText {
			return Invoice{}, tooLong()
		}
	}
	s := newSheet(pages)
	title := s.title()
	if title.kind == otherPaper {
		return Invoice{}, &NotOne{Why: "its title is " + value.Quote(title.cell.Text), certain: true}
	}
	var in Invoice
	sums := s.readSums()
	total := sums.total()
	isCredit := title.kind == creditNote || title.amends && s.has(refundWords) || total.amount != nil && sums.rowHas(total.amount, "total credit, credit total, total refund") || total.amount != nil && total.amount.mills < 0
	number, several := s.number(title, isCredit)
	in[Date], in[Due] = s.dates(title, order)
	if title.kind == untitled {
		isBill := sums.looksLikeBill(total.amount, number.Text != "", in[Due].Text != "")
		if !isBill || len(pages) > longestUntitled || s.has(wageWords) {
			return Invoice{}, &NotOne{Why: "it has neither the title of one, nor a total with its number, tax or payment", hasTotal: total.amount != nil}
		}
	}
	in[Vendor], in[Number], in[Currency] = s.vendor(), number, s.currency(total.amount)
	in[Total], in[Tax] = total.Field, sums.tax(total.amount)
	if several {
		in[Total] = absent("the file may hold several invoices")
		in[Tax] = in[Total]
	}
	if isCredit {
		in.makeCredit()
	}
	return in, nil
}

// looksLikeBill reports whether a document with no title asks for money: it has a total together
// with a number, a tax or a payment, or a due date together with an amount that is labelled as a total.
func (m *sums) looksLikeBill(total *amount, hasNumber, hasDueDate bool) bool {
	if total != nil && (hasNumber || len(m.with(tax, paid, change)) > 0 || m.taxAtRate(total.size()) != nil) {
		return true
	}
	return hasDueDate && len(m.with(payable, plainTotal, grandTotal)) > 0
}

// makeCredit makes the amounts negative, whichever sign they were written with.
func (in *Invoice) makeCredit() {
	for _, f := range []*Field{&in[Total], &in[Tax]} {
		if f.Text != "" && f.Text[0] != '-' && f.Text != spellAmount(0) {
			f.Text = "-" + f.Text
		}
	}
}
