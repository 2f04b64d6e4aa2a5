package doc

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"filemill/rules/value"
)

// rfcDate matches the date of RFC 5322, with the short years, stray spaces and named zones of its obsolete forms.
var rfcDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\d\d?)[\s-]*(\pL{3,9})[\s-]*(\d{2,4})\s+(\d\d?)\s*[:.]\s*(\d\d?)(?:\s*[:.]\s*(\d\d?))?\s*(?:(?:GMT|UTC?)?([+-]\d\d:?\d\d)|([A-Za-z]*))(?:$|[\s,]+(?:$|[^\s\d]))`)
})

// mailDate returns the time in a Date header, or the zero time. A zone that is missing or unknown is UTC, as the RFC says.
func mailDate(header string) time.Time {
	header = strings.TrimSpace(comment().ReplaceAllString(header, " "))
	spellings := []string{header}
	if m := rfcDate().FindStringSubmatch(header); m != nil && !strings.EqualFold(m[8], "am") && !strings.EqualFold(m[8], "pm") {
		year, _ := strconv.Atoi(m[3])
		if year < 50 {
			year += 2000
		} else if year < 1000 {
			year += 1900
		}
		two := func(digits string) string { return ("00" + digits)[len(digits):] }
		clock := m[1] + " " + m[2] + " " + strconv.Itoa(year) + " " + two(m[4]) + ":" + two(m[5]) + ":" + min(two(m[6]), "59")
		spellings = []string{clock + " " + m[7] + m[8], clock}
	} else if at, err := time.Parse(time.ANSIC, header); err == nil {
		return at
	}
	for _, text := range spellings {
		if v, err := value.TypeOf(value.DateTime).Read(value.OfText(text), nil, time.UTC); err == nil {
			if at, ok := v.Time(time.UTC); ok {
				return at
			}
		}
	}
	return time.Time{}
}
