// Package figures finds the numbers, dates and times in a text, however they
// are written, so that a summary can be held to those of its file.
package figures

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"filemill/rules/value"
)

// Known is the figures that a text has.
type Known map[string]bool

// figure is a number, date or time as written, and each way to read it.
type figure struct {
	text     string
	readings []string
	implies  []string // what may be said of it as well: a date's year, a time's hour
}

// In returns the figures of a text.
func In(text string) Known {
	known := Known{anything: true}
	text = norm.NFKC.String(text)
	// It is also read as a summary is, so that its own words always pass.
	for _, f := range slices.Concat(find(spellDigits(text, true), true), find(spellDigits(text, false), false)) {
		for _, reading := range slices.Concat(f.readings, f.implies) {
			known[reading] = true
		}
	}
	return known
}

// Lacks returns the figures in words that k does not have.
func (k Known) Lacks(words string) (lacking []string) {
	for _, f := range find(spellDigits(norm.NFKC.String(words), false), false) {
		if !slices.ContainsFunc(f.readings, k.has) {
			lacking = append(lacking, strings.TrimSpace(f.text))
		}
	}
	return lacking
}

// has also knows a date whose day and year stand apart, as in syslog or a diary.
func (k Known) has(reading string) bool {
	year, day, isDate := strings.Cut(reading, "/")
	return k[reading] || isDate && k["?/"+day] && k[year]
}

// form is one way to write a figure. read returns no readings for what only looks like one.
type form struct {
	pattern *regexp.Regexp
	read    func(m []string) figure
}

// forms are in the order in which they take their part of a text.
var forms = sync.OnceValue(func() []form {
	const (
		day   = `(\d\d?)(?:st|nd|rd|th|er|\.)?`
		month = `(\pL{3,10})\.?`
		year  = `(?:,? (?:de )?((?:19|20)\d\d)\b)?`
	)
	return []form{
		{regexp.MustCompile(`(\d\d?):(\d\d)(?::(\d\d))?(?: ?([AaPp])\.?[Mm]\b)?`), clock},
		{regexp.MustCompile(`\b(\d\d?) ?([AaPp])\.?[Mm]\b`), func(m []string) figure { return clock([]string{m[0], m[1], "00", "", m[2]}) }},
		{regexp.MustCompile(`(上午|早上|下午|晚上) ?(\d\d?) ?[点點](?:(半)|(\d\d)分?)?`), chineseClock},
		{regexp.MustCompile(`(?:(\d{4}) ?[年년] ?)?(\d\d?) ?[月월](?: ?(\d\d?) ?[日号號일])?`), func(m []string) figure { return date(m[1], m[2], m[3]) }},
		{regexp.MustCompile(`\d+(?:[-/.]\d+){2,}`), numericDate},
		{regexp.MustCompile(`\b` + day + `(?: of | de |[ /-])` + month + `[/-](\d{4})`), func(m []string) figure { return date(m[3], monthOf(m[2]), m[1]) }},
		{regexp.MustCompile(`\b` + day + `(?: of | de | )` + month + year), func(m []string) figure { return date(m[3], monthOf(m[2]), m[1]) }},
		{regexp.MustCompile(month + ` +(?:the )?` + day + `\b` + year), func(m []string) figure { return date(m[3], monthOf(m[1]), m[2]) }},
		{regexp.MustCompile(`(\d{1,3}(?: \d{3})+\b(?:[.,]\d+)?|\d+(?:[.,']\d+)*)(?: ?((?i:thousand|million|billion|mio|mrd|bn\b|k\b)|[千万萬亿億]))?`), number},
		{regexp.MustCompile(`\p{Lu}\p{Ll}{2,}`), named},
	}
})

// find returns the figures of a text. Of a file, it also reads each of their parts as a number.
func find(text string, ofFile bool) (found []figure) {
	for _, form := range forms() {
		text = form.pattern.ReplaceAllStringFunc(text, func(match string) string {
			f := form.read(form.pattern.FindStringSubmatch(match))
			if f.text = match; f.readings == nil {
				return match
			}
			if found = append(found, f); ofFile && !strings.Contains(f.readings[0], "@") && strings.ContainsFunc(match, unicode.IsLetter) {
				found = append(found, figure{implies: pieces(match)}) // In "3 March 14" either may be the day.
			}
			return ";"
		})
	}
	return found
}

func pieces(text string) (numbers []string) {
	for _, digits := range strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' }) {
		numbers = append(numbers, strings.TrimLeft(digits[:len(digits)-1], "0")+digits[len(digits)-1:])
	}
	return numbers
}

func atoi(digits string) int {
	n, _ := strconv.Atoi(digits) // Without digits it is 0.
	return n
}

func clock(m []string) (f figure) {
	hours := []int{atoi(m[1])}
	switch half := strings.ToLower(m[4]); {
	case half != "":
		hours = append(hours, hours[0]%12+map[string]int{"p": 12}[half])
	case hours[0] > 12:
		f.implies = []string{strconv.Itoa(hours[0] - 12)}
	}
	for _, hour := range hours {
		minute := fmt.Sprintf("@%d:%s", hour, m[2])
		f.readings = append(f.readings, strings.TrimSuffix(minute+":"+m[3], ":"))
		f.implies = append(f.implies, minute, minute+":"+max(m[3], "00"), strconv.Itoa(hour))
	}
	return f
}

func chineseClock(m []string) figure {
	half := "a"
	if m[1] == "下午" || m[1] == "晚上" {
		half = "p"
	}
	return clock([]string{m[0], m[2], cmp.Or(m[4], strings.Replace(m[3], "半", "30", 1), "00"), "", half})
}

// date reads a day, or without one a month. The year may be missing.
func date(year, month, day string) figure {
	y, m, d := atoi(year), atoi(month), atoi(day)
	if m < 1 || m > 12 || d > 31 {
		return figure{}
	}
	if len(year) == 2 {
		y += 2000
	}
	inYear, whole := fmt.Sprintf("%d-%d", m, d), fmt.Sprintf("%d-0", m)
	if year == "" {
		return figure{readings: []string{inYear}, implies: []string{whole, "?/" + inYear, "?/" + whole, strconv.Itoa(d)}}
	}
	number := strconv.Itoa(y)
	return figure{readings: []string{number + "/" + inYear}, implies: []string{inYear, whole, number + "/" + whole, number, strconv.Itoa(d)}}
}

// numericDate reads 2026-03-04 and 4.3.2026, and 03/04/26 in every order.
func numericDate(m []string) (f figure) {
	p := strings.FieldsFunc(m[0], func(r rune) bool { return !unicode.IsDigit(r) })
	orders := [][3]int{{0, 1, 2}, {2, 1, 0}, {2, 0, 1}}
	if strings.Contains(m[0], ".") {
		orders = orders[:2]
	}
	for _, o := range orders {
		if year, month, day := p[o[0]], p[o[1]], p[o[2]]; len(p) == 3 && (len(year) == 2 || len(year) == 4) && len(month) <= 2 && len(day) <= 2 {
			d := date(year, month, day)
			f.readings, f.implies = append(f.readings, d.readings...), append(f.implies, d.implies...)
		}
	}
	return f
}

// monthOf returns the number of a month's name. A short word in lower case is "may" or "out".
func monthOf(word string) string {
	if !value.IsMonth(word) || len(word) <= 3 && word == strings.ToLower(word) {
		return ""
	}
	t, ok := value.OfText("1 " + word + " 2000").Time(nil)
	if !ok {
		return ""
	}
	return strconv.Itoa(int(t.Month()))
}

// named reads a month that stands alone. Of a short name, which may be a person's or a verb, nothing is asked.
func named(m []string) figure {
	f := date("", monthOf(m[0]), "")
	if f.readings != nil && len(m[0]) <= 3 {
		f.readings = append(f.readings, anything)
	}
	return f
}

// anything is the reading of what need not be a figure.
const anything = "*"

// number reads digits with either decimal mark. What is no number, such as an address, stands for itself.
func number(m []string) (f figure) {
	scale := big.NewRat(scaleOf(strings.ToLower(m[2])), 1)
	for _, notation := range notations() {
		if notation.pattern.MatchString(m[1]) {
			if n, ok := new(big.Rat).SetString(notation.plain.Replace(m[1])); ok {
				f.implies = append(f.implies, key(n))
				f.readings = append(f.readings, key(n.Mul(n, scale)))
			}
		}
	}
	if f.readings == nil {
		return figure{readings: []string{m[1]}, implies: pieces(m[1])}
	}
	if strings.Contains(m[1], " ") { // These may be two numbers in a row.
		f.implies = append(f.implies, pieces(m[1])...)
	}
	return f
}

// key writes a number in one way only, and a whole one as its digits.
func key(n *big.Rat) string { return strings.Replace(n.RatString(), "/", "÷", 1) }

type notation struct {
	pattern *regexp.Regexp
	plain   *strings.Replacer
}

var notations = sync.OnceValue(func() []notation {
	return []notation{
		{regexp.MustCompile(`^(?:\d{1,40}|\d{1,3}(?:[,' ]\d{3}){1,12})(?:\.\d{1,40})?$`), strings.NewReplacer(",", "", "'", "", " ", "")},
		{regexp.MustCompile(`^(?:\d{1,40}|\d{1,3}(?:[.' ]\d{3}){1,12})(?:,\d{1,40})?$`), strings.NewReplacer(".", "", "'", "", " ", "", ",", ".")},
	}
})

func scaleOf(word string) int64 {
	switch word {
	case "thousand", "k", "千":
		return 1e3
	case "万", "萬":
		return 1e4
	case "million", "mio":
		return 1e6
	case "亿", "億":
		return 1e8
	case "billion", "bn", "mrd":
		return 1e9
	}
	return 1
}
