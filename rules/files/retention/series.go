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

var (
	digits   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+`) })
	serial   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{6,}`) })
	numbered = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\pL*\d+`) })
	longWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\pL{3,}`) })
	// stamps match a name up to the part that tells one backup from the next, the surest first.
	stamps = sync.OnceValue(func() (all []*regexp.Regexp) {
		for _, shape := range []string{
			`(|.*?\D)(?:19|20)\d\d[-_.]?(?:0[1-9]|1[0-2])[-_.]?[0-3]\d`,
			`(|.*?\D)[0-3]\d[-_.][0-3]\d[-_.](?:19|20)\d\d`,
			`(|.*?\D)(?:\d{6}|\d\d-\d\d-\d\d|\d\d\.\d\d\.\d\d|\d\d_\d\d_\d\d)`,
			`(|.*?[^\pL\d])(?:(?:19|20)\d\d(?:\D|$)|(?:\d\d?[-_. ]?)?` + mask + `)`, // A year, a month with its day, or a weekday.
			`(.*(?:[^\pL\d.]|\D\.)|)\d+(?:\.\d+)*(?:[^\pL\d]|$)`,                    // The last count or version that is no part of a word.
			`(.*?\.)\d+(?:[^\pL\d]|$)`,                                              // A count after a word that ends in a digit.
		} {
			all = append(all, regexp.MustCompile(`(?s)^`+shape))
		}
		return all
	})
	volume  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.0\d\d$`) })
	seconds = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\D)(1\d{9})(?:\d{3})?(?:\D|$)`) })
	stamped = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|\D)((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:[-_.T ]?([01]\d|2[0-3])(?:[-_.:h]?([0-5]\d)(?:[-_.:m]?([0-5]\d))?)?)?(?:\D|$)`)
	})
	sized = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d+(?:\.\d+)?) *(?:([kmgt])(?:i?b)?|b)$`) })
)

// mask stands for what differs from one backup to the next.
const mask = "\x00"

// SeriesOf returns what the names of one series have in common: the name with its digits, months and weekdays masked.
// Beside a date or a count, a number that may name what was backed up stays: a short one
// before it, as in pg-5432-2026-03-01 and db1.sql.3, and one that ends a word after it, as in 2026-03-01-web1.
func SeriesOf(name string) string {
	name = longWord().ReplaceAllStringFunc(name, func(word string) string {
		if isDateWord(word) {
			return mask
		}
		return word
	})
	name = volume().ReplaceAllString(name, "")
	for _, stamp := range stamps() {
		if before := stamp.FindStringSubmatch(name); before != nil {
			return serial().ReplaceAllString(before[1], mask) + maskStamp(name[len(before[1]):])
		}
	}
	return digits().ReplaceAllString(name, mask)
}

// maskStamp masks the numbers in text, but for short ones that end a word.
func maskStamp(text string) string {
	return numbered().ReplaceAllStringFunc(text, func(number string) string {
		if letters := strings.TrimRight(number, "0123456789"); len(letters) > 1 && len(number)-len(letters) < 4 {
			return number
		}
		return digits().ReplaceAllString(number, mask)
	})
}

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
