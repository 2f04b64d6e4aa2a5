package retention

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"filemill/rules/value"
)

// The parts of the stamps that tell one backup from the next.
const (
	year    = `(?:19|20)\d\d`
	month   = `(?:0[1-9]|1[0-2])`
	day     = `(?:[0-2]\d|3[01])`
	hour    = `(?:[01]\d|2[0-3])`
	sixty   = `[0-5]\d`
	gap     = `[-_. ]`
	named   = `(?:` + mask + `|(?i:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sept?|o[ck]t|nov|de[cz]))` // a month
	minutes = `(?:` + hour + sixty + `(?:` + sixty + `)?|(?:\d|` + hour + `)[-_.:h]` + sixty + `(?:m?[-_.:]?` + sixty + `)?)`
	clock   = minutes + `(?:[.,]\d{3}(?:\d{3}){0,2})?(?:\+\d\d[:_]?\d\d)?(?: ?[AP]M)?`
)

// mask stands for what differs from one backup to the next.
const mask = "\x00"

// stampOf matches any of the shapes where no digit but a time's touches it, and holds the characters on both sides.
func stampOf(shapes ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(^|\D)(?:` + strings.Join(shapes, "|") + `)(?:` + clock + `|` + hour + `)?(\D|$)`)
	})
}

var (
	// dates are the shapes of a date, the surest first. Only the first that a name has counts, since the later ones could be other numbers by chance.
	dates = []func() *regexp.Regexp{
		stampOf(year+`-`+month+`-`+day, year+`_`+month+`_`+day, year+`\.`+month+`\.`+day, year+month+day, `1[5-9]\d{8}(?:\d{3})?`),
		stampOf(`\d\d?-\d\d?-`+year, `\d\d?_\d\d?_`+year, `\d\d?\.\d\d?\.`+year, day+day+year, `\d\d?`+gap+`*`+named+gap+`?`+year,
			named+gap+`*\d\d?,?`+gap+`(?:`+clock+` (?:\pL+ )?)?`+year), // The last has a time, as date(1) prints it.
		stampOf(year+gap+`\d\d?`+gap+`\d\d?`, year+gap+`?`+named+gap+`?\d\d?`),
		stampOf(`\d\d-\d\d-\d\d|\d\d\.\d\d\.\d\d|\d\d_\d\d_\d\d`, `(?:\d\d`+month+day+`|`+day+month+`\d\d)[-_T]`+minutes,
			`\d\d?`+gap+`?`+named+`(?:`+gap+`?\d\d)?`, year+gap+`?(?:`+month+`|`+named+`|[wW]\d\d)`, named+gap+`?`+year, month+gap+year),
	}
	// afterDate matches what may follow a masked date as part of its stamp: the time, or the version of the program that made the backup.
	afterDate = sync.OnceValue(func() *regexp.Regexp {
		after := regexp.MustCompile(mask + `(?: at| um)?[-_.T ]*(?:` + clock + `|` + hour + `|\d+\.\d+(?:\.\d+)?)(\D|$)`)
		after.Longest()
		return after
	})
	// counts match a name around its count or version: the last number that is no part of a word, else one after a word that ends in a digit.
	counts = sync.OnceValue(func() []*regexp.Regexp {
		return []*regexp.Regexp{
			regexp.MustCompile(`(?s)^(.*(?:[^\pL\d.]|\D\.)|)[vV]?\d+(?:\.\d+)*([^\pL\d].*|)$`),
			regexp.MustCompile(`(?s)^(.*?\.)\d+([^\pL\d].*|)$`),
			regexp.MustCompile(`(?s)^([^.]*?)\d+([^\d.]*(?:\..*)?)$`),
		}
	})
	mayBeDate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\D)(?:\d{6}|` + year + `)\D`) })
	address   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[^\d.])\d{1,3}(?:\.\d{1,3}){3}(?:\D|$)`)
	})
	endsWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\pL\pL\d[-_. ]`) })
	longWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\pL{3,}`) })
	numbered = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\d]*\d[\pL\d]*`) })
	volume   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.0\d\d$`) })
	seconds  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\D)(1\d{9})(?:\d{3})?(?:\D|$)`) })
	stamped  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|\D)((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:[-_.T ]?([01]\d|2[0-3])(?:[-_.:h]?([0-5]\d)(?:[-_.:m]?([0-5]\d))?)?)?(?:\D|$)`)
	})
	sized = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d+(?:\.\d+)?) *(?:([kmgt])(?:i?b)?|b)$`) })
)

// SeriesOf returns what the names of one series have in common: the name with its dates and times masked or, if it has none, its count.
// Any other number stays, since it may name a host or a customer, whose backups must not compete with another's.
// It goes by the one name alone, so that the files that a run leaves are in the same series for the next run.
func SeriesOf(name string) string {
	name = longWord().ReplaceAllStringFunc(volume().ReplaceAllString(name, ""), func(word string) string {
		if isDateWord(word) {
			return mask
		}
		return word
	})
	name = address().ReplaceAllStringFunc(name, inLetters)
	dated := endsWord().ReplaceAllStringFunc(name, inLetters) // The 1 of db1-March is no day.
	if at := slices.IndexFunc(dates, func(date func() *regexp.Regexp) bool { return date().MatchString(dated) }); at >= 0 {
		for range 2 { // Two dates in a row share the character between them.
			dated = dates[at]().ReplaceAllString(dated, "$1"+mask+"$2")
		}
	}
	if strings.Contains(dated, mask) {
		return afterDate().ReplaceAllString(dated, mask+"$1")
	}
	for _, count := range counts() {
		if around := count.FindStringSubmatch(name); around != nil {
			if mayBeDate().MatchString(around[1]) { // In 261201_vm_101 and cust_261201_7, which is the stamp?
				return name
			}
			return around[1] + mask + around[2]
		}
	}
	return name
}

// inLetters spells each digit as a letter, so that a number such as an IP address is taken for no part of a stamp.
func inLetters(text string) string {
	return strings.Map(func(c rune) rune {
		if c >= '0' && c <= '9' {
			return c - '0' + 'α'
		}
		return c
	}, text)
}

// Likeness returns a name with every word masked that holds a digit. Names that are alike may have been meant as one series.
func Likeness(name string) string { return numbered().ReplaceAllString(name, mask) }

// isDateWord reports whether word is a month or a weekday. A short one may as well
// be a name, so it counts only in the spellings that are listed.
func isDateWord(word string) bool {
	const short = "Mon Tue Wed Thu Fri Sat Sun March April May June July"
	return (value.IsMonth(word) || value.IsWeekday(word)) && (len(word) > 5 || slices.Contains(strings.Fields(short), word))
}

// DateIn returns the date in a name such as db-2026-03-01.sql or db_20260301T0200.tar. It must start
// with its year, or be the seconds or milliseconds since 1970.
func DateIn(name string, zone *time.Location) (time.Time, bool) {
	parts := stamped().FindStringSubmatch(name)
	if parts == nil {
		if since := seconds().FindStringSubmatch(name); since != nil {
			n, _ := strconv.ParseInt(since[1], 10, 64)
			return time.Unix(n, 0).In(zone), true
		}
		return time.Time{}, false
	}
	t, err := time.ParseInLocation("20060102150405", (strings.Join(parts[1:], "") + "000000")[:14], zone)
	return t, err == nil
}

// ParseSize reads a size such as 500MB or 1.5 TB, in steps of 1,024.
func ParseSize(text string) (int64, error) {
	if parts := sized().FindStringSubmatch(strings.ToLower(strings.TrimSpace(text))); parts != nil {
		n, _ := strconv.ParseFloat(parts[1], 64) // One that is too long is infinite.
		if parts[2] != "" {
			n *= float64(int64(1<<10) << (10 * strings.Index("kmgt", parts[2])))
		}
		if n >= 1 && n < 1<<62 {
			return int64(n), nil
		}
	}
	return 0, fmt.Errorf("%q is not a size: write a number above 0 and its unit, as 500MB, 20GB or 1.5TB", text)
}
