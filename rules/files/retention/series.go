package retention

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

var (
	digits = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+`) })
	serial = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{4,}`) })
	// dated parts a name before a date that starts with its year.
	dated = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^(|.*?\D)((?:19|20)\d\d[-_.]?(?:0[1-9]|1[0-2])[-_.]?[0-3]\d.*)`)
	})
	stamped = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|\D)((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:[-_.T ]?([01]\d|2[0-3])(?:[-_.:h]?([0-5]\d)(?:[-_.:m]?([0-5]\d))?)?)?(?:\D|$)`)
	})
	sized = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d+(?:\.\d+)?) *(?:([kmgt])(?:i?b)?|b)$`) })
)

// SeriesOf returns what the names of one series have in common: the name with its digits masked.
// A short number before a date stays, since db1-2026-03-01 and db2-2026-03-01 are backups of two things.
func SeriesOf(name string) string {
	const mask = "\x00"
	if parts := dated().FindStringSubmatch(name); parts != nil {
		return serial().ReplaceAllString(parts[1], mask) + digits().ReplaceAllString(parts[2], mask)
	}
	return digits().ReplaceAllString(name, mask)
}

// DateIn returns the date in a name such as db-2026-03-01.sql or db_20260301T0200.tar. It must start with its year.
func DateIn(name string, zone *time.Location) (time.Time, bool) {
	parts := stamped().FindStringSubmatch(name)
	if parts == nil {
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
