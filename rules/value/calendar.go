package value

import (
	"strings"
	"time"
)

// Order says which number comes first in a date such as 03/04/05.
type Order uint8

// The orders of a date's numbers.
const (
	Unsettled Order = iota
	DayFirst
	MonthFirst
	YearFirst
)

// day is a calendar day that may not exist.
type day struct{ year, month, day int }

func (d day) exists() bool {
	if d.year < 1 || d.month < 1 || d.month > 12 || d.day < 1 {
		return false
	}
	return d.day <= 28 || d.day <= time.Date(d.year, time.Month(d.month)+1, 0, 0, 0, 0, 0, time.UTC).Day()
}

// inOrder returns the day that three numbers mean in one order.
func (m *moment) inOrder(order Order) day {
	d, month, year := m.numbers[0], m.numbers[1], m.numbers[2]
	switch order {
	case MonthFirst:
		d, month = month, d
	case YearFirst:
		d, year = year, d
	}
	if len(d) > 2 || len(month) > 2 {
		return day{}
	}
	return day{fullYear(year), atoi(month), atoi(d)}
}

// fullYear reads two digits as strptime does: 69 is 1969 and 68 is 2068.
func fullYear(s string) int {
	switch n := atoi(s); {
	case len(s) == 4:
		return n
	case len(s) != 2:
		return 0
	case n < 69:
		return 2000 + n
	default:
		return 1900 + n
	}
}

// fixedForm reports whether the way m is written leaves no order to settle.
func (m *moment) fixedForm() bool {
	return m.month != 0 || m.yearFirst || len(m.numbers[0]) == 4
}

// date returns the day that m names. The habit counts only where the text has
// several readings; shown is the order that the text itself proves.
func (m *moment) date(habit Order, logged bool) (d day, shown Order, result outcome) {
	switch {
	case !m.hasDay():
		return day{}, Unsettled, unreadable
	case m.month != 0:
		d = m.named()
	case m.fixedForm():
		d = m.inOrder(YearFirst)
	default:
		return m.numeric(habit, logged)
	}
	if !d.exists() {
		return day{}, Unsettled, impossible
	}
	return d, Unsettled, settled
}

// named returns the day of a date whose month is a word.
func (m *moment) named() day {
	d, year := m.numbers[0], m.numbers[1]
	if len(d) == 4 {
		d, year = year, d
	}
	return day{fullYear(year), m.month, atoi(d)}
}

// numeric is date for three numbers in an unknown order: it tries each order that is likely.
func (m *moment) numeric(habit Order, logged bool) (d day, shown Order, result outcome) {
	// People write a short year last, unless with hyphens; programs write it anywhere.
	last := MonthFirst
	if logged || m.separator == '-' || habit == YearFirst {
		last = YearFirst
	}
	result = impossible
	for order := DayFirst; order <= last; order++ {
		switch reading := m.inOrder(order); {
		case !reading.exists():
		case result == impossible:
			d, shown, result = reading, order, settled
		case reading != d:
			shown, result = Unsettled, unsettled
		default: // Two orders give the same day, as in 03/03/2024.
			shown = Unsettled
		}
	}
	if result == unsettled && habit != Unsettled && m.inOrder(habit).exists() {
		return m.inOrder(habit), Unsettled, settled
	}
	return d, shown, result
}

// on returns m's clock on day d, at m's own offset or else in zone.
func (m *moment) on(d day, zone *time.Location) time.Time {
	at := func(zone *time.Location) time.Time {
		return time.Date(d.year, time.Month(d.month), d.day, m.hour, m.minute, m.second, m.nano, zone)
	}
	if !m.hasOffset {
		return at(zone)
	}
	if m.zoneName != "" { // CST is China's for someone in China
		if name, _ := at(zone).Zone(); strings.EqualFold(name, m.zoneName) {
			return at(zone)
		}
	}
	return at(time.FixedZone("", m.offset))
}

// value returns m on day d: a DateTime if it has a clock, else a Date.
func (m *moment) value(d day, zone *time.Location) Value {
	if m.hasClock {
		return OfDateTime(m.on(d, zone))
	}
	return OfDate(d.start(zone))
}

// start returns the first instant of d, which is not midnight where summer time skips that.
func (d day) start(zone *time.Location) time.Time {
	t := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, zone)
	if t.Day() != d.day {
		return t.Add(time.Hour)
	}
	return t
}

func dayOf(t time.Time) day {
	year, month, d := t.Date()
	return day{year, int(month), d}
}
