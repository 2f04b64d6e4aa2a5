package invoice

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// codes are the currencies that are known by their ISO code. Rarer ones are left out, since many spell words, as ALL, TOP and CUP do.
const codes = `EUR|USD|GBP|CHF|CAD|AUD|NZD|JPY|CNY|HKD|TWD|SGD|MYR|INR|IDR|THB|PHP|VND|KRW|SEK|NOK|DKK|ISK|PLN|CZK|HUF|RON|BGN|TRY|UAH|RUB|ILS|AED|SAR|QAR|ZAR|NGN|KES|` +
	`EGP|MAD|XOF|XAF|AOA|MZN|BRL|MXN|ARS|CLP|COP|PEN|UYU|PKR|` + threeDecimals

const threeDecimals = `KWD|BHD|OMR|JOD|TND`

// signs has each sign with its currency, or with none where several share it.
const signs = `€=EUR Euro=EUR Euros=EUR euro=EUR euros=EUR EURO=EUR EUROS=EUR £=GBP US$=USD U$S=USD CA$=CAD C$=CAD AU$=AUD A$=AUD NZ$=NZD HK$=HKD NT$=TWD S$=SGD MX$=MXN R$=BRL ` +
	`RMB=CNY 人民币=CNY 円=JPY ₹=INR ₩=KRW ₺=TRY ₪=ILS ₱=PHP ฿=THB ₫=VND ₴=UAH ₽=RUB zł=PLN Kč=CZK RM=MYR Rp=IDR Fr.=CHF R=ZAR $= ¥= 元= kr= Rs= Rs.= DH=`

type currencyMarks struct {
	code                    map[string]string
	before, after, anywhere *regexp.Regexp
}

var marks = sync.OnceValue(func() currencyMarks {
	m, shapes := currencyMarks{code: map[string]string{}}, codes
	for code := range strings.SplitSeq(codes, "|") {
		m.code[code] = code
	}
	for pair := range strings.FieldsSeq(signs) {
		sign, code, _ := strings.Cut(pair, "=")
		m.code[sign], shapes = code, shapes+"|"+regexp.QuoteMeta(sign)
	}
	m.before = regexp.MustCompile(`(?:^|[^A-Za-z])(` + shapes + `)[ -]*$`)
	m.after = regexp.MustCompile(`^(?:[.,]-)? ?(` + shapes + `)(?:$|[^A-Za-z0-9])`)
	m.anywhere = regexp.MustCompile(`(?:^|[^A-Za-z])(` + shapes + `)(?:$|[^A-Za-z])`)
	return m
})

var threeDecimalCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:` + threeDecimals + `)\b`) })

// cutCurrency takes the sign or code from beside a figure. Of two, as in "$5 CAD", it returns the one that says more.
func cutCurrency(before, after string) (mark, restBefore, restAfter string) {
	tail := lastBytes(before, 16)
	if at := marks().before.FindStringSubmatchIndex(tail); at != nil {
		mark, before = tail[at[2]:at[3]], before[:len(before)-len(tail)+at[2]]
	}
	if at := marks().after.FindStringSubmatchIndex(after); at != nil && marks().code[mark] == "" {
		if sign := after[at[2]:at[3]]; sign != "R" { // After an amount, R is a tax code.
			mark, after = sign, after[at[3]:]
		}
	}
	return mark, before, after
}

// withoutCurrency takes the currencies out of folded text.
func withoutCurrency(words string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(words, " "), func(word string) bool {
		_, known := marks().code[strings.ToUpper(word)]
		return known
	}), " ")
}

// sharedSigns lists, for a sign that several currencies share, what shows a document to be of one country.
var sharedSigns = sync.OnceValue(func() map[string]map[string]*regexp.Regexp {
	const states = `A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]`
	china := map[string]*regexp.Regexp{"CNY": regexp.MustCompile(`发票|价税|税额|纳税|合计|开票`)}
	india := map[string]*regexp.Regexp{"INR": regexp.MustCompile(`\b[CSI]GST\b|\bGSTIN\b|\bIndia\b`)}
	return map[string]map[string]*regexp.Regexp{"¥": china, "元": china, "Rs": india, "Rs.": india, "$": {
		"USD": regexp.MustCompile(`\b(?:` + states + `),? \d{5}\b|\bUSA\b|United States`),
		"CAD": regexp.MustCompile(`\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b|\bCanada\b`),
		"AUD": regexp.MustCompile(`\bABN\b|\bAustralia\b`),
		"NZD": regexp.MustCompile(`New Zealand`),
		"SGD": regexp.MustCompile(`\bSingapore\b`),
		"HKD": regexp.MustCompile(`Hong Kong`),
		"ARS": regexp.MustCompile(`\bCUIT\b`),
		"CLP": regexp.MustCompile(`\bChile\b|\bS\.?I\.?I\b`),
		"COP": regexp.MustCompile(`\bColombia\b|\bDIAN\b`),
		"MXN": regexp.MustCompile(`\bRFC\b|M[eé]xico, D|CDMX`),
	}}
})

// currency takes the sign beside the total, else the one on its line, else the only one beside an amount, else the only one in the document.
func (s *sheet) currency(total *amount) Field {
	own := slices.DeleteFunc(slices.Clone(s.cells), func(c *cell) bool { return exchangeWords.in(c.words) })
	places := [][]*cell{slices.DeleteFunc(slices.Clone(own), func(c *cell) bool { return !hasCents(c.Text) }), own}
	if total != nil {
		if code := marks().code[total.mark]; code != "" && (code != "ZAR" || !s.scanned) { // In a scan, R may be half of RM.
			return s.found(code, total.cell)
		}
		places = slices.Insert(places, 0, s.rows[total.cell.row])
	}
	var shared Field // the first sign that several currencies share
	if total != nil && total.mark != "" {
		shared = s.found(total.mark, total.cell)
	}
	for _, cells := range places {
		var named Field
		for _, c := range cells {
			for _, m := range marks().anywhere.FindAllStringSubmatch(c.Text, -1) {
				switch code := marks().code[m[1]]; {
				case !s.isCurrencyIn(c, m[1]):
				case code == "" && shared.Text == "":
					shared = s.found(m[1], c)
				case code == "" || total != nil && !mayStandFor(total.mark, code):
				case named.Text == "":
					named = s.found(code, c)
				case named.Text != code:
					return absent("it names both %s and %s", named.Text, code)
				}
			}
		}
		if named.Text != "" {
			return named
		}
	}
	if shared.Text == "" {
		return absent("it names none")
	}
	return s.currencyByCountry(shared)
}

// isCurrencyIn reports whether a sign or code that c has, away from the total, stands for a currency.
func (s *sheet) isCurrencyIn(c *cell, mark string) bool {
	mayBeDirt := s.scanned && len([]rune(mark)) == 1
	isAlsoAWord := slices.Contains([]string{"Fr.", "Rp", "Rs", "Rs.", "kr", "DH", "元", "Euro", "EURO"}, mark) // Fr. is Friday too.
	if (mayBeDirt || isAlsoAWord) && !hasCents(withoutDates(c.Text)) {
		return false
	}
	return mark != "R" // Only beside the total is that the rand.
}

// currencyByCountry settles a shared sign, if the document shows one country that uses it.
func (s *sheet) currencyByCountry(shared Field) Field {
	var countries []string
	for code, shows := range sharedSigns()[shared.Text] {
		if shows.MatchString(s.text) {
			countries = append(countries, code)
		}
	}
	if len(countries) != 1 {
		return absent("%s is the sign of several currencies, and the addresses do not say which", shared.Text)
	}
	return Field{Text: countries[0], Source: shared.Source}
}

// mayStandFor reports whether a shared sign, or none, may be that of a currency.
func mayStandFor(sign, code string) bool {
	among := map[string]string{"$": "USD CAD AUD NZD HKD TWD SGD MXN ARS CLP COP UYU", "¥": "CNY JPY", "元": "CNY TWD HKD", "kr": "SEK NOK DKK ISK", "Rs": "INR PKR", "DH": "MAD AED"}
	return sign == "" || strings.Contains(among[strings.TrimSuffix(sign, ".")], code)
}
