package invoice

import (
	"encoding/xml"
	"slices"
	"strings"
	"time"

	"filemill/rules/value"
)

// paths returns where the fields are in an e-invoice with this root element, the best place first. A path that starts
// with "/" starts at the root, and any other is the end of a path. The first syntax is CII, which
// ZUGFeRD, Factur-X and one XRechnung use. The second is UBL, of the other XRechnung and Peppol.
func paths(root string) (fields [fieldCount][]string, typeCode string, known bool) {
	switch root {
	case "CrossIndustryInvoice", "CrossIndustryDocument":
		return [fieldCount][]string{
			Vendor:   {"SellerTradeParty/Name"},
			Number:   {"ExchangedDocument/ID"},
			Date:     {"ExchangedDocument/IssueDateTime/DateTimeString", "ExchangedDocument/IssueDateTime"},
			Total:    {"MonetarySummation/GrandTotalAmount"},
			Currency: {"TradeSettlement/InvoiceCurrencyCode"},
			Due:      {"PaymentTerms/DueDateDateTime/DateTimeString"},
			Tax:      {"MonetarySummation/TaxTotalAmount"},
		}, "ExchangedDocument/TypeCode", true
	case "Invoice", "CreditNote":
		return [fieldCount][]string{
			Vendor:   {"/AccountingSupplierParty/Party/PartyLegalEntity/RegistrationName", "/AccountingSupplierParty/Party/PartyName/Name"},
			Number:   {"/ID"},
			Date:     {"/IssueDate"},
			Total:    {"/LegalMonetaryTotal/TaxInclusiveAmount", "/LegalMonetaryTotal/PayableAmount"},
			Currency: {"/DocumentCurrencyCode"},
			Due:      {"/DueDate", "/PaymentMeans/PaymentDueDate"},
			Tax:      {"/TaxTotal/TaxAmount"},
		}, "/InvoiceTypeCode", true
	}
	return fields, "", false
}

// The codes of UN/CEFACT's list 1001 that name credit notes, and documents that are not to be booked.
const (
	creditCodes = "81 83 261 262 296 308 381 396 420 458 502 503 532"
	otherCodes  = "220 230 231 310 325"
)

// element is the text of one element, with the currency that it states.
type element struct{ path, text, currency string }

// Electronic reads an e-invoice from the tokens of its XML.
type Electronic struct {
	root     string
	fields   [fieldCount][]string
	typeCode string
	wanted   []string
	found    map[string][]element
	open     element
}

// Take reads the next token. The error is a *NotOne if the XML is no e-invoice.
func (x *Electronic) Take(token xml.Token) error {
	switch t := token.(type) {
	case xml.StartElement:
		if x.root == "" {
			return x.begin(t.Name)
		}
		x.open = element{path: x.open.path + "/" + t.Name.Local}
		if at := slices.IndexFunc(t.Attr, func(a xml.Attr) bool { return a.Name.Local == "currencyID" }); at >= 0 {
			x.open.currency = t.Attr[at].Value
		}
	case xml.CharData:
		if len(x.open.text)+len(t) < 10*longestCell {
			x.open.text += string(t)
		}
	case xml.EndElement:
		e := x.open
		e.text = strings.Join(strings.Fields(e.text), " ")
		for _, path := range x.wanted {
			matches := e.path == path || path[0] != '/' && strings.HasSuffix(e.path, path)
			if matches && e.text != "" && len(x.found[path]) < 10 {
				x.found[path] = append(x.found[path], e)
			}
		}
		x.open = element{path: e.path[:max(0, strings.LastIndexByte(e.path, '/'))]}
	}
	return nil
}

func (x *Electronic) begin(root xml.Name) error {
	var known bool
	if x.fields, x.typeCode, known = paths(root.Local); !known || !strings.HasPrefix(root.Space, "urn:") {
		return &NotOne{Why: "its XML is neither UBL nor CII"}
	}
	x.root, x.wanted, x.found = root.Local, append(slices.Concat(x.fields[:]...), x.typeCode), map[string][]element{}
	return nil
}

// Invoice returns what the tokens came to.
func (x *Electronic) Invoice() (in Invoice, err error) {
	hasCode := func(codes string) bool {
		return slices.ContainsFunc(x.found[x.typeCode], func(e element) bool { return slices.Contains(strings.Fields(codes), e.text) })
	}
	if x.root == "" || hasCode(otherCodes) {
		return in, &NotOne{Why: "its XML is that of another kind of document"}
	}
	for _, field := range []int{Currency, Vendor, Number, Date, Total, Due, Tax} { // The amounts need the currency.
		in[field] = absent("its XML states none")
		for _, path := range x.fields[field] {
			// The tax may be stated a second time, in the currency of the seller's books.
			at := slices.IndexFunc(x.found[path], func(e element) bool {
				return e.currency == "" || in[Currency].Text == "" || e.currency == in[Currency].Text
			})
			if at >= 0 {
				in[field] = readElement(field, x.found[path][at])
				break
			}
		}
	}
	if x.root == "CreditNote" || hasCode(creditCodes) {
		in.makeCredit()
	}
	return in, nil
}

func readElement(field int, e element) Field {
	steps := strings.Split(e.path[1:], "/")
	read := Field{Text: e.text, Source: "XML " + strings.Join(steps[max(0, len(steps)-2):], "/") + ": " + value.Quote(e.text)}
	switch field {
	case Date, Due:
		digits := strings.Replace(e.text, "-", "", 2) // A zone or a time may follow.
		day, err := time.Parse("20060102", firstBytes(digits, 8))
		if read.Text = day.Format(time.DateOnly); err != nil {
			return absent("%s is no date", read.Source)
		}
	case Total, Tax:
		asNumber, _ := value.ParseType("number:.")
		number, err := asNumber.Read(value.OfText(e.text), nil, nil)
		mills, ok := readMills(number)
		if read.Text = spellAmount(mills); err != nil || !ok {
			return absent("%s is no amount", read.Source)
		}
	}
	return read
}
