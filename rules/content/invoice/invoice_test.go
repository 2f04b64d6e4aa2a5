package invoice

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"

	"filemill/rules/content/page"
	"filemill/rules/value"
)

// check holds in to want, which has pairs such as "total=9.00" with | between them. "total=" asks for none.
func check(t *testing.T, name string, in Invoice, err error, want string) {
	t.Helper()
	if _, notOne := errors.AsType[*NotOne](err); notOne != (want == "no invoice") || err != nil && !notOne {
		t.Errorf("%s: got %v, %v; want %s", name, in, err, want)
		return
	}
	for i, field := range Names() {
		for pair := range strings.SplitSeq(want, "|") {
			if text, ok := strings.CutPrefix(pair, field+"="); ok && (in[i].Text != text || in[i].Source == "") {
				t.Errorf("%s: %s is %q (%s), want %q", name, field, in[i].Text, in[i].Source, text)
			}
		}
	}
}

func TestPages(t *testing.T) {
	for name, c := range map[string][2]string{
		"beside":  {"Fernleaf Tools Ltd\nINVOICE\nInvoice no.\tFT-0042\nDate\t3 May 2024\nDue\t2 June 2024\nSubtotal\t£100.00\nVAT 20%\t£20.00\nTotal\t£120.00", "vendor=Fernleaf Tools Ltd|number=FT-0042|date=2024-05-03|due=2024-06-02|total=120.00|tax=20.00|currency=GBP"},
		"below":   {"Rechnung\nRechnungsnummer\tKundennummer\tDatum\n2024-17\t5521\t03.05.2024\n\n\nNetto\tMwSt\tEndbetrag\n1.000,00\t190,00\t1.190,00 €", "number=2024-17|date=2024-05-03|total=1190.00|tax=190.00|currency=EUR"},
		"Chinese": {"电子发票\n发票号码：24330001\n开票日期：2024年05月03日\n名称：甲木文化有限公司\t名称：乙水科技有限公司\n合计\t¥100.00\t¥6.00\n价税合计（小写）¥106.00", "vendor=乙水科技有限公司|number=24330001|date=2024-05-03|total=106.00|tax=6.00|currency=CNY"},

		"a deposit":               {"Invoice 7\nTotal\t500.00\nLess amount paid\t200.00\nAmount due\t300.00", "total=500.00"},
		"a deposit on a subtotal": {"Invoice 7\nSubtotal\t500.00\nDeposit paid\t-200.00\nBalance due\t300.00", "total=500.00"},
		"a cash discount":         {"Rechnung 7\nGesamtbetrag\t100,00\nBei Zahlung bis 13.04.2026 2 % Skonto (2,00 €), Zahlbetrag dann 98,00", "total=100.00|due="},
		"another language":        {"Lasku\nFontti\t200,00 €\nALV 25,5 %\t51,00 €\nYhteensä\t251,00 €", "total=251.00|number="},
		"a date is no name":       {"Receipt\nDate paid\tJanuary 6, 2026\nCloudnest, Inc.\tBill to\n548 Market St\tAnn Lee\nTotal\t$5.00", "vendor=Cloudnest, Inc.|date=2026-01-06"},
		"a paid invoice":          {"Invoice 7\nTotal\t500.00\nPaid\t500.00\nBalance due\t0.00", "total=500.00"},
		"an earlier balance":      {"Facture n° 7\nTotal TTC\t42,00\nSolde précédent\t12,00\nNet à payer\t54,00", "total=42.00"},
		"a balance above":         {"Invoice 7\nBalance brought forward\t60.00\nPlan\t200.00\nTotal (Includes $20.00 HST)\t220.00\nTotal to pay\t280.00", "total=220.00"},
		"a balance that is paid":  {"Invoice 7\nLast bill\t26.00\nPayment received\t-26.00\nPlan\t26.00\nExtras\t11.82\nTotal charges\t37.82", "total=37.82"},
		"a debt under any total":  {"Invoice 7\nThis month\t580.90\nBrought forward\t22.50\nPlease pay\t603.40", "total=580.90"},
		"a line of unknown kind":  {"Invoice 7\nPlan\t20.00\nCalls\t3.84\nThis month\t23.84\nAs agreed\t20.10\nTo pay\t43.94", "total="},
		"instalments":             {"Invoice 7\nPower\t1,000.00\nVAT 20%\t200.00\nTotal\t1,200.00\nTwelve instalments\t-1,080.00\nTo pay\t120.00", "total=1200.00"},
		"a label in an item":      {"Invoice 7\nAccounts\t540.00\nAdvice on what is due\t165.00\n705.00\nVAT at 20%\t141.00\n846.00", "total=846.00"},
		"a larger sum below":      {"Invoice 7\nTo preparing accounts\t540.00\nTo advising on the\npayment on account due 31 January 2025\t165.00\n\t705.00\nValue Added Tax at 20%\t141.00\n\t£846.00", "total="},
		"a code is not cut short": {"Invoice no. 0/0(031)0054\nTotal\t5.00", "number="},
		"a list of invoices":      {"Invoice # 10482\nTotal\t5.00\nInvoice Number\tBalance\n10391\t280.00\n10482\t5.00", "number=10482"},
		"a heading is no name":    {"via Tillhouse Payments\nReceipt\nTotal\t5.00", "vendor="},
		"a platform writes it":    {"Facture émise par Filou SAS pour le compte de :\nKarim Transports SASU\nFacture n° 7\nTotal\t5,00", "vendor=Karim Transports SASU"},
		"a heading of two lines":  {"Rechnung 7\nMenge\tBeschreibung\tBetrag ohne\n\t\tMwSt.\n7\tPostfach\t3,89\n\nTotal\t34,73", "total=34.73|tax="},
		"a form that leads":       {"Atelier Roux\nFacture n° 7\n" + strings.Repeat("Pose\t1,00\n", 9) + "Total\t9,00\nSARL Atelier Roux au capital de 900 € - SIRET 1", "vendor=SARL Atelier Roux"},
		"something else is due":   {"Invoice 7\nInspection due: 3 May 2025\nTotal\t5.00", "due="},
		"a journey":               {"Receipt\nFlight\tFrom\tTo\tDeparts\nSK 4\tBergen Flesland\tFaro\t06:40\nTotal\t5.00", "vendor="},
		"a dotted month":          {"Invoice 7\nDate: MAR.18,2025\nTotal\t5.00", "date=2025-03-18"},
		"a refund":                {"Refund receipt\nReceipt no.\tRF-3\nTotal\t30.00", "number=RF-3|total=-30.00"},
		"a credit note's invoice": {"CREDITNOTA\nNummer\tM.b.t. factuur\nCN26-31\tVF26-877\nTotaal\t-5,00", "number=CN26-31"},
		"two blocks alike":        {"Westerkim Bouw B.V.\tHoogkarspel & Zn.\nBtw-nr. NL8099\tBtw-nr. NL8022\nFactuur 7\nTotaal\t5,00", "vendor="},
		"a rate of exchange":      {"Invoice 7\nAmount EUR\nTotal\t10.00\nExchange rate 98.40, value INR 984.00", "currency=EUR"},
		"a plain letterhead":      {"Tom Reyes Photography\n\n22 Hill St, Bath BA1 5AA\n\nInvoice 12\nTo: Okafor Design Ltd\nTotal\t5.00", "vendor=Tom Reyes Photography"},
		"an overdue invoice":      {"Overdue invoice INV-41\nInvoice\t96.00\nLate fee\t10.00\nTotal\t106.00", "no invoice"},
		"a friendly reminder":     {"Invoice INV-41\nThis is a friendly reminder that you owe us money.\nTotal\t106.00", "no invoice"},
		"a rounded sum":           {"RECEIPT\nTotal incl. GST\t45.34\nRounding\t45.35", "total=45.35"},
		"a till":                  {"RECEIPT\nSubtotal\t7.42\nRounding\t-0.02\nTotal\t7.40\nCash\t10.00\nChange\t2.60", "total=7.40"},
		"an unlabelled sum":       {"Invoice 7\nSubtotal\t50.00\nTax\t9.50\nYours to settle\t59.50", "total=59.50"},
		"two totals":              {"Invoice 7\nTotal\t500.00\nTotal\t310.00", "total=|tax="},
		"no cents":                {"Invoice 7\nTotal\t¥12,800", "total=12800.00|currency="},
		"a credit note":           {"Credit note CN-3\nDate\t5 June 2024\nInvoice no.\tFT-0042\nInvoice date\t3 May 2024\nVAT\t2.00\nTotal\t12.00", "number=CN-3|date=2024-06-05|total=-12.00|tax=-2.00"},
		"a dollar with no home":   {"Invoice 7\nTotal\t$5.00", "currency="},
		"a dollar in Canada":      {"Invoice 7\nHalifax NS B3H 1A1\nTotal\t$5.00", "currency=CAD"},

		"English settles no date": {"Invoice 7\nDate: 03/04/2024\nTotal\t5.00", "date="},
		"French does":             {"Facture n° 7\nDate : 03/04/2024\nMontant TTC\t5,00\nMerci", "date=2024-04-03"},
		"another date does":       {"Invoice 7\nDate: 03/04/2024\nShipped: 02/27/2024\nTotal\t5.00", "date=2024-03-04"},
		"the term does":           {"Invoice 7\nDate: 03/04/2024\nTerms: Net 30\nDue date: 04/03/2024\nTotal\t5.00", "date=2024-03-04|due=2024-04-03"},
		"not the first date":      {"Invoice 7\nOrder date: 1 May 2024\nDelivered: 2 May 2024\nInvoice date: 3 May 2024", "date=2024-05-03"},
		"another's number":        {"INVOICE\nCustomer no. 88\nOrder no. 5512\nTotal\t5.00", "number="},

		"a buyer in the window":      {"Kranich Bau GmbH\nSeeweg 1\n12345 Ort\n\nRechnung Nr. 7\n" + strings.Repeat("Posten\t1,00\n", 9) + "Summe\t9,00\nLindholz KG · Am Hang 3 · 54321 Stadt · USt-IdNr. DE1", "vendor=Lindholz KG"},
		"a logo, and the name":       {"PRAIRIE SHIELD\tINVOICE 7\nPrairie Shield Mutual Insurance Company\n5 Elm Road, Salina KS 67401\nwww.prairieshield.example\nTotal\t5.00", "vendor=Prairie Shield Mutual Insurance Company"},
		"a logo, and an item":        {"Cloud Nest\tINVOICE 7\nwww.cloudnest.example\nCloud Nest Pro Plan\t5.00\nTotal\t5.00", "vendor=Cloud Nest"},
		"a partnership":              {"Ricambi Salento S.a.s. di Greco Pietro - Via Roma 1, 73100 Lecce\nFattura n. 7\nTotale\t5,00", "vendor=Ricambi Salento S.a.s. di Greco Pietro"},
		"a greeted buyer":            {"Sres. Arlanza, S.A.\nCIF A09114472\nFactura n. 7\nTotal\t5,00", "vendor="},
		"a buyer under a person":     {"Bill number 7\nDate 3 May 2024\nMr O Pritchard\nPritchard & Vane LLP\n6 Castle Gate\nTotal\t5.00", "vendor="},
		"a legal form below":         {"Wattle Electrical Pty\nLtd\nTAX INVOICE 7\nTotal\t5.00", "vendor=Wattle Electrical Pty Ltd"},
		"a name that breaks off":     {"Haber Sanitär- und\nHeizung GmbH\nRechnung Nr. 7\nSumme\t5,00", "vendor=Haber Sanitär- und Heizung GmbH"},
		"a tax number":               {"TAX INVOICE - ABN 71 204 881 536\nTotal\t5.00\nCash\t5.00", "number="},
		"a reverse charge":           {"Invoice 7\nSubtotal\t500.00\nVAT total\t0.00\nTotal\t500.00\nLess CIS deduction\t-80.00\nBalance due\t420.00\nReverse charge: you account for VAT of £100.00 at 20%.", "total=500.00|tax=0.00"},
		"a period's end":             {"Invoice 7\n11 Jun - 10 Sep 2024\nTotal\t5.00", "date="},
		"a till's stamp":             {"RECEIPT\nTotal\t5.00\nPOS 004 TRANS 7719 14:06 19/08/2026", "date=2026-08-19"},
		"money on account":           {"Invoice 7\nTotal\t1,932.00\nLess monies held on account\t(500.00)\nBalance payable\t1,432.00", "total=1932.00"},
		"a credit from before":       {"Invoice 7\nBalance carried forward\t75.00 CR\nTotal new charges\t367.96\nTotal amount due\t292.96", "total=367.96"},
		"a discount on the total":    {"RECEIPT\nTotal\t139.00\nMember discount\t-13.90\nCard\t125.10", "total=125.10"},
		"a voucher pays":             {"RECEIPT\nTotal\t139.00\nVoucher\t-13.90\nCard\t125.10", "total=139.00"},
		"two currencies":             {"Invoice 7\nTotal before VAT\t100.00\t367.25\nVAT\t5.00\t18.36\nNet amount\t105.00\t385.61", "total=|tax="},
		"what else is due":           {"Invoice 7\nTotal\t5.00\nThe next vaccination is due on 14/11/2026.\nA new filter is due on 15/11/2026.", "due="},
		"initials for a logo":        {"OGS\tOfficine Grafiche Santerno S.p.A.\nFattura n. 7\nTotale\t5,00", "vendor=Officine Grafiche Santerno S.p.A."},
		"a debt from before":         {"Invoice 7\nLast bill\t66.00\nYou paid\t-51.60\nBrought forward\t14.40\nPlan\t55.50\nVAT at 20%\t11.10\nThis month's charges\t66.60\nTotal to pay\t81.00", "total=66.60"},
		"the tax in the total's row": {"Rechnung Nr. 7\n\tNetto\tUSt.\tBrutto\nStrom (19 %)\t958,67\t182,15\t1.140,82\nWasser (7 %)\t186,56\t13,06\t199,62\nRechnungsbetrag\t1.145,23\t195,21\t1.340,44", "tax=195.21"},
		"a short year":               {"Invoice 7\nIssued\t11APR26\nDue date\t11 May 26\nTotal\t5.00", "date=2026-04-11|due=2026-05-11"},
		"a state is no legal form":   {"INVOICE 7\nREMIT TO: PO BOX 7718, SPARKS NV 89432\nTotal\t5.00", "vendor="},
		"cash paid out":              {"RECEIPT\nPurchase\t37.49\nCash out\t40.00\nTotal\t77.49", "total="},
		"two equal taxes":            {"Bill No.: 7\nSub Total\t440.00\nCGST 2.5%\t11.00\nSGST 2.5%\t11.00\nGrand Total\t462.00", "tax=22.00"},
		"the foot of a tax table":    {"RECEIPT\nTotal\t\t15,69\n4%\t6,96\t0,28\n10%\t4,32\t0,43\n21%\t3,06\t0,64\nTotal\t14,34", "total=15.69"},
		"a letterhead with no name":  {"3 Mill Lane, Leeds LS1 4AP\nVAT No GB 123 4567 89\nJo Miller\n14 Elm Road\nLeeds LS6 2AB\nCREDIT NOTE\nCredit note No\tCN-0007\nOriginal invoice NP-1102\nTotal\t5.00", "vendor="},
		"only the buyer":             {"INVOICE\nBill to:\nKranich Ltd\nTotal\t5.00", "vendor="},

		"a quote":      {"QUOTE\nQuote no. 7\nWe will invoice on delivery.\nTotal\t5.00\nVAT\t1.00", "no invoice"},
		"a reminder":   {"Zahlungserinnerung\nRechnung Nr. 7 vom 03.05.2024\nGesamtbetrag\t5,00", "no invoice"},
		"a second one": {"Tiefdruck GmbH\n2. Mahnung\nRechnungsnummer\tRechnungsdatum\nRE-20931\t04.03.2024\nGesamtbetrag\t5,00", "no invoice"},
		"a letter":     {"Dear Ann,\nthe trip came to a total of 500.00 euros.", "no invoice"},
		"nothing":      {"", "no invoice"},
	} {
		in, err := FromText(c[0], value.Unsettled)
		check(t, name, in, err, c[1])
	}
}

func TestDateOrderComesLast(t *testing.T) {
	for text, want := range map[string]string{"Invoice 7\nDate: 03/04/2024": "date=2024-04-03", "Invoice 7\nDate: 03/04/2024\nShipped: 02/27/2024": "date=2024-03-04"} {
		in, err := FromText(text, value.DayFirst)
		check(t, text, in, err, want)
	}
}

func fromXML(text string) (Invoice, error) {
	var x Electronic
	for d := xml.NewDecoder(strings.NewReader(text)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return x.Invoice()
		} else if err == nil {
			err = x.Take(token)
		}
		if err != nil {
			return Invoice{}, err
		}
	}
}

func cii(code string) string {
	return `<CrossIndustryInvoice xmlns="urn:x"><ExchangedDocument><ID>R 1</ID><TypeCode>` + code + `</TypeCode><IssueDateTime><DateTimeString>20240503</DateTimeString></IssueDateTime></ExchangedDocument>
		<BuyerTradeParty><Name>Buyer</Name></BuyerTradeParty><SellerTradeParty><Name>Two
		Lines</Name></SellerTradeParty><HeaderTradeSettlement><InvoiceCurrencyCode>CHF</InvoiceCurrencyCode><HeaderMonetarySummation>
		<TaxTotalAmount currencyID="EUR">2.1</TaxTotalAmount><TaxTotalAmount currencyID="CHF">2</TaxTotalAmount><GrandTotalAmount>1.234</GrandTotalAmount>
		</HeaderMonetarySummation></HeaderTradeSettlement></CrossIndustryInvoice>`
}

func TestElectronic(t *testing.T) {
	for name, c := range map[string][2]string{
		"CII":           {cii("380"), "vendor=Two Lines|number=R 1|date=2024-05-03|total=1.234|tax=2.00|currency=CHF|due="},
		"a credit note": {cii("381"), "total=-1.234|tax=-2.00"},
		"pro forma":     {cii("325"), "no invoice"},
		"UBL": {`<Invoice xmlns="urn:x"><OrderReference><ID>9</ID><IssueDate>2024-01-01</IssueDate></OrderReference><ID>7</ID><IssueDate>2024-05-03+02:00</IssueDate><DueDate>soon</DueDate>
			<LegalMonetaryTotal><TaxInclusiveAmount>12</TaxInclusiveAmount><PayableAmount>2</PayableAmount></LegalMonetaryTotal></Invoice>`, "number=7|date=2024-05-03|due=|total=12.00"},
		"other XML": {`<Invoice><ID>7</ID></Invoice>`, "no invoice"},
	} {
		in, err := fromXML(c[0])
		check(t, name, in, err, c[1])
	}
}

func TestReadingsMustAgree(t *testing.T) {
	plain, other, checked, doubtful := Field{Text: "9.00"}, Field{Text: "9.60"}, Field{Text: "9.00", checked: true}, Field{Text: "9.00", doubtful: true}
	for _, c := range []struct {
		fields []Field
		want   string
	}{
		{[]Field{plain, {}, {}}, ""}, {[]Field{plain, plain}, "9.00"}, {[]Field{plain, other}, ""}, {[]Field{other, plain, plain}, "9.00"},
		{[]Field{checked, other}, "9.00"}, {[]Field{checked, other, other}, ""}, {[]Field{doubtful, doubtful}, ""},
	} {
		readings := make([]Invoice, len(c.fields))
		for i, f := range c.fields {
			readings[i][Total] = f
		}
		if agreed, _ := agree(readings); agreed[Total].Text != c.want {
			t.Errorf("%v came to %v, want %q", c.fields, agreed[Total], c.want)
		}
	}
}

func TestNamesInScans(t *testing.T) {
	for name, want := range map[string]string{
		"MARSH LAMP SON BHD": "MARSH LAMP SDN BHD", "LIM & SON BHD": "LIM & SON BHD", "3M FITTINGS LTD": "3M FITTINGS LTD",
		"MR. D.1.Y. TOOLS LTD": "", "FERN¥ TOOLS LTD": "", "FERNLE4F TOOLS LTD": "", "FERN (UK TOOLS LTD": "", "lronbark Tools Ltd": "",
	} {
		scan := page.Typed(name + "\nTel 555 0100\nRECEIPT\nTotal\t5.00")
		scan.Scanned = true
		in, err := FromPages([]page.Page{scan}, value.Unsettled)
		check(t, name, in, err, "vendor="+want)
	}
	sure, doubtful := Invoice{Vendor: {Text: "Tap"}}, Invoice{Vendor: {Text: "Tap", doubtful: true}}
	if agreed, _ := agree([]Invoice{sure, doubtful}); agreed[Vendor].Text != "" {
		t.Error("one sure reading of a name was enough")
	}
}

func TestTitlesThatOCRHasSplit(t *testing.T) {
	for title, want := range map[string]string{"TAX C RE DIT NOTE": "total=-5.00", "INVO IC E": "total=5.00", "Q UOTATION": "no invoice"} {
		scan := page.Typed("Fern Tools Ltd\n" + title + "\nTotal\t5.00\nCash\t5.00")
		scan.Scanned = true
		in, err := FromPages([]page.Page{scan}, value.Unsettled)
		check(t, title, in, err, want)
	}
}

func TestANameOnTwoLinesOfAForm(t *testing.T) {
	at := func(text string, left, top float64) page.Piece {
		return page.Piece{Text: text, Box: page.Box{Left: left, Right: left + 5*float64(len(text)), Top: top, Bottom: top - 10}}
	}
	in, err := FromPages([]page.Page{{Pieces: []page.Piece{
		at("Rechnung Nr. 7", 0, 200), at("Verkäufer", 0, 170), at("Nummer:", 0, 150), at("5499", 200, 150),
		at("Alter Hanseatischer", 200, 132), at("Name:", 0, 120), at("Versicherungsverein a.G.", 200, 120), at("Summe", 0, 50), at("5,00", 200, 50),
	}}}, value.Unsettled)
	check(t, "form", in, err, "vendor=Alter Hanseatischer Versicherungsverein a.G.")
}

func FuzzInvoice(f *testing.F) {
	f.Add("Sold by Acme, Inc. · 1 Elm St, 12345\nCredit note no. 7 of 03/04/2024\nNet\tVAT 20%\tTotal\n(10.00)\t-2.00\t12,00 €\n名 称：甲有限公司")
	f.Add(cii("381"))
	f.Fuzz(func(t *testing.T, text string) {
		scan := []page.Page{{Pieces: page.Typed(text).Pieces, Scanned: true}}
		fromPage, _ := FromText(text, value.DayFirst)
		fromScan, _ := FromPages(scan, value.Unsettled)
		fromTokens, _ := fromXML(text)
		for _, in := range []Invoice{fromPage, fromScan, fromTokens} {
			if _, ok := value.OfText(in[Date].Text).Time(nil); !ok && in[Date].Text != "" && !strings.HasPrefix(in[Date].Text, "0000") {
				t.Errorf("the date is %q", in[Date].Text)
			}
		}
	})
}
