package workbook

import (
	"fmt"
	"math"
	"strings"
	"time"

	"filemill/rules/value"
)

// A count of days stands for a date from 1 January 1 to 31 December 9999.
const firstDay, lastDay = -693593, 2958465

// dayZero is 30 December 1899, from which days are counted, in milliseconds since 1970.
const dayZero = -25569 * 86400e3

// Below maxLengthDays, a time with no date in its format is a sum of hours that has run past midnight.
const maxLengthDays = 366

// readTime reads a count of days as a date, a time of day or a length of time.
func (f format) readTime(days float64, in1904 bool) (value.Value, bool) {
	switch {
	case days < firstDay || days >= lastDay+1:
		return value.Value{}, false
	case f.elapsed || !f.date && days < maxLengthDays || f.clock && days >= 0 && days < 1 && !in1904:
		return f.length(days * 86400), true
	case in1904:
		days += 1462
	case days >= 0 && days < 1:
		return value.Value{}, false // There is no day 0.
	case days > 0 && days < 60: // Excel counts a 29 February 1900.
		days++
	}
	return f.moment(time.UnixMilli(dayZero + int64(math.Round(days*86400e3))).UTC()), true
}

// length writes seconds as hours, minutes and seconds, with the decimals that the format shows.
func (f format) length(seconds float64) value.Value {
	scale := int64(math.Pow10(f.decimals))
	ticks := int64(math.Round(math.Abs(seconds) * float64(scale)))
	whole := ticks / scale
	text := fmt.Sprintf("%02d:%02d:%02d", whole/3600, whole/60%60, whole%60)
	if f.decimals > 0 {
		text += fmt.Sprintf(".%0*d", f.decimals, ticks%scale)
	}
	if seconds < 0 && ticks > 0 {
		text = "-" + text
	}
	return value.OfText(text)
}

// moment returns a date, or a stamp if there is a time of day, which has no zone.
func (f format) moment(t time.Time) value.Value {
	if !f.clock && t.Equal(t.Truncate(24*time.Hour)) {
		return value.OfDate(t)
	}
	return value.OfStamp(t.Format("2006-01-02 15:04:05.999"), value.YearFirst, time.Time{})
}

// readISO reads a cell that holds its date as ISO 8601 text, to the value that a count of days would give.
func (f format) readISO(text string) value.Value {
	plain := strings.TrimSuffix(text, "Z") // A sheet's times have no zone, whatever their writer adds.
	for _, layout := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		t, err := time.Parse(layout, plain)
		if err != nil {
			continue
		}
		if days := float64(t.UnixMilli()-dayZero) / 86400e3; f.clock && !f.date && days >= 0 && days < maxLengthDays {
			return f.length(days * 86400)
		}
		return f.moment(t.Round(time.Millisecond))
	}
	if t, err := time.Parse(time.TimeOnly, strings.TrimPrefix(plain, "T")); err == nil {
		return f.length(t.Sub(t.Truncate(24 * time.Hour)).Seconds())
	}
	if span, ok := strings.CutPrefix(text, "PT"); ok {
		if d, err := time.ParseDuration(strings.ToLower(span)); err == nil {
			return f.length(d.Seconds())
		}
	}
	return value.OfText(text)
}
