package value

import (
	"strings"
	"time"

	"filemill/rules/ascii"
)

// zoneSlack allows for a log that was written in a zone ahead of the reader's.
const zoneSlack = 24 * time.Hour

// OfStamp returns a log's time, which is parsed only when Time is called. A
// missing year is the latest that puts it no later than notAfter; with a zero
// notAfter, such a stamp has no time.
func OfStamp(text string, order Order, notAfter time.Time) Value {
	return Value{kind: Stamp, text: text, aux: int32(order), n: notAfter.UnixMicro()}
}

// inUTC is the bit beside a Stamp's order that OfUTCStamp sets.
const inUTC = 1 << 8

// OfUTCStamp is OfStamp for a format whose times are in UTC without saying so.
func OfUTCStamp(text string) Value { return Value{kind: Stamp, text: text, aux: inUTC} }

// Time returns the instant of a Date, a DateTime, a Stamp, or Text that is an
// unambiguous date. The zone serves text that names none; nil means UTC.
func (v Value) Time(zone *time.Location) (time.Time, bool) {
	switch v.kind {
	case Date, DateTime:
		return v.instant(), true
	case Stamp:
		return v.stampTime(orUTC(zone))
	case Text:
		if read, result := readDate(v.text, nil, orUTC(zone)); result == settled {
			return read.instant(), true
		}
	}
	return time.Time{}, false
}

func orUTC(zone *time.Location) *time.Location {
	if zone == nil {
		return time.UTC
	}
	return zone
}

func (v Value) stampTime(zone *time.Location) (time.Time, bool) {
	if t, ok := epoch(v.text); ok {
		return t.In(zone), true
	}
	if v.aux == inUTC {
		zone = time.UTC
	}
	var m moment
	if !m.read(v.text, true) {
		return time.Time{}, false
	}
	order := Order(v.aux)
	if !m.hasDay() {
		return m.latest(order, time.UnixMicro(v.n), zone)
	}
	if order == Unsettled && m.separator == '.' && len(m.numbers[2]) == 4 {
		order = DayFirst
	}
	d, _, result := m.date(order, true)
	return m.on(d, zone), result == settled
}

// latest gives a year to a moment that lacks one.
func (m *moment) latest(order Order, notAfter time.Time, zone *time.Location) (time.Time, bool) {
	d := day{month: m.month, day: atoi(m.numbers[0])}
	if m.month == 0 {
		d.month, d.day = d.day, atoi(m.numbers[1])
		if d.day <= 12 && (order == DayFirst || d.month > 12) {
			d.month, d.day = d.day, d.month
		}
	}
	if notAfter.IsZero() {
		return time.Time{}, false
	}
	limit := notAfter.Add(zoneSlack).In(zone)
	for back := range 9 { // 29 February can be eight years back
		if d.year = limit.Year() - back; d.exists() && !m.on(d, zone).After(limit) {
			return m.on(d, zone), true
		}
	}
	return time.Time{}, false
}

// epoch reads seconds, milliseconds, microseconds or nanoseconds since 1970,
// from 1973 on.
func epoch(text string) (time.Time, bool) {
	size := ascii.DigitsEnd(text, 0)
	whole, fraction := text[:size], strings.TrimPrefix(text[size:], ".")
	switch {
	case !ascii.AllDigits(fraction):
		return time.Time{}, false
	case size == 9 || size == 10:
		return time.Unix(int64(atoi(whole)), int64(nanoseconds(fraction))), true
	case size == 13 || size == 16 || size == 19:
		return time.Unix(int64(atoi(whole[:10])), int64(nanoseconds(whole[10:]+fraction))), true
	default:
		return time.Time{}, false
	}
}
