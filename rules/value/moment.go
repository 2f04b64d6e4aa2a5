package value

import "strings"

// moment is what a date's text says, before the order of its numbers is settled.
type moment struct {
	numbers   [3]string // of the date, as written
	count     int
	separator byte // between the first two numbers
	month     int  // from a month's name
	yearFirst bool // the text's own form puts the year first

	hasClock                   bool
	hour, minute, second, nano int
	half                       wordKind // morningWord, eveningWord or neither

	hasOffset bool
	offset    int    // in seconds
	zoneName  string // where the offset came from a name
}

// read fills m from text. With logged, it also takes the terse forms that only
// logs use: 081109 for a day, and 0102 for a day without its year.
func (m *moment) read(text string, logged bool) bool {
	var ts tokens
	if !ts.split(text) {
		return false
	}
	for ok := true; ok; {
		switch t := ts.peek(0); {
		case t.text == "":
			return m.applyHalf()
		case !t.number:
			ok = m.readWord(&ts)
		case m.startsOffset(t):
			ok = m.readOffset(&ts)
		case m.startsClock(&ts):
			ok = m.readClock(&ts)
		default:
			ok = m.readDatePart(&ts, logged)
		}
	}
	return false
}

func (m *moment) hasDay() bool { return m.count == 3 || m.count == 2 && m.month != 0 }

func (m *moment) readWord(ts *tokens) bool {
	t := ts.next()
	w := lookUp(t.text)
	if strings.EqualFold(ts.peek(0).text, "m") { // a.m. and p.m.
		w = lookUp(t.text + ts.next().text)
	}
	switch w.kind {
	case monthWord:
		// "mar" is also Tuesday, in "mar. 7 mai 2024".
		if m.month != 0 && (m.month != 3 || !strings.EqualFold(ts.list[0].text, "mar")) {
			return false
		}
		m.month = w.n
	case yearWord:
		m.yearFirst = true
	case morningWord, eveningWord:
		// Before the clock, "am" is German and 上 may be part of 晚上.
		if m.hasClock || len(t.text) > 2 && m.half == unknownWord {
			m.half = w.kind
		}
	case zoneWord:
		if !m.hasOffset {
			m.hasOffset, m.offset, m.zoneName = true, w.n*60, t.text
		}
	}
	return w.kind != unknownWord
}

func (m *moment) readDatePart(ts *tokens, logged bool) bool {
	t := ts.next()
	s, first := t.text, m.count == 0 && m.month == 0
	switch {
	case first && (len(s) == 8 || len(s) == 12 || len(s) == 14 || len(s) == 17):
		m.numbers, m.count = [3]string{s[:4], s[4:6], s[6:8]}, 3
		return len(s) == 8 || m.readPacked(s[8:], ts)
	case first && logged && len(s) == 6:
		m.numbers, m.count, m.yearFirst = [3]string{s[:2], s[2:4], s[4:]}, 3, true
	case first && logged && len(s) == 4 && ts.peek(0).spaced && ts.peek(1).joined(":"):
		m.numbers, m.count = [3]string{s[:2], s[2:]}, 2
	case first && len(s) == 4 && ts.peek(0).joined(":") && ts.peek(1).joined(":"): // EXIF
		m.numbers, m.count = [3]string{s, ts.next().text, ts.next().text}, 3
	case m.hasDay() || len(s) > 4 || len(s) == 3:
		return false
	default:
		if m.count == 1 {
			m.separator = t.mark
		}
		m.numbers[m.count] = s
		m.count++
	}
	return true
}

func (m *moment) startsClock(ts *tokens) bool {
	return !m.hasClock && (m.hasDay() || ts.peek(0).short() && ts.peek(1).joined(":"))
}

func (m *moment) readClock(ts *tokens) bool {
	t := ts.next()
	if !t.short() {
		return m.readPacked(t.text, ts)
	}
	m.hasClock, m.hour = true, t.int()
	marks := ":.-_"
	if ts.peek(0).mark == ':' {
		marks = ":." // so that 10:30-05:00 ends in an offset
	}
	switch next := ts.peek(0); {
	case next.joined(marks) && next.short():
		m.minute = ts.next().int()
	case isHourWord(next.text):
		ts.next()
		return m.readSpokenClock(ts)
	default:
		return !next.number && next.text != "" // "3 pm", but no stray number
	}
	if next := ts.peek(0); next.joined(marks) && next.short() {
		m.second = ts.next().int()
		m.readFraction(ts)
	}
	return true
}

func isHourWord(s string) bool {
	return s == "h" || s == "时" || s == "時" || s == "点" || s == "點"
}

// readSpokenClock reads what follows the hour in 10h30 and 10时30分15秒.
func (m *moment) readSpokenClock(ts *tokens) bool {
	if ts.peek(0).short() {
		m.minute = ts.next().int()
	}
	if ts.peek(0).text == "分" && ts.peek(1).short() {
		ts.next()
		m.second = ts.next().int()
	}
	return true
}

// readPacked reads a clock with no marks: 2036, 203615 or 203615123.
func (m *moment) readPacked(s string, ts *tokens) bool {
	if m.hasClock || len(s) != 4 && len(s) != 6 && len(s) != 9 {
		return false
	}
	m.hasClock, m.hour, m.minute = true, atoi(s[:2]), atoi(s[2:4])
	if len(s) >= 6 {
		m.second, m.nano = atoi(s[4:6]), nanoseconds(s[6:])
		m.readFraction(ts)
	}
	return true
}

func (m *moment) readFraction(ts *tokens) {
	if !ts.peek(0).joined(".,:") {
		return
	}
	t := ts.next()
	m.nano = nanoseconds(t.text)
	if t.mark == ':' && len(t.text) < 3 { // a count of milliseconds, as in 22:15:29:6
		m.nano = t.int() * 1e6
	}
}

func nanoseconds(fraction string) int {
	fraction = fraction[:min(len(fraction), 9)]
	n := atoi(fraction)
	for range 9 - len(fraction) {
		n *= 10
	}
	return n
}

func (m *moment) startsOffset(t token) bool {
	return m.hasClock && (t.mark == '+' || t.mark == '-' && m.count > 0)
}

func (m *moment) readOffset(ts *tokens) bool {
	t := ts.next()
	hours, minutes := t.text, ""
	if len(hours) == 4 {
		hours, minutes = hours[:2], hours[2:]
	} else if ts.peek(0).joined(":") {
		minutes = ts.next().text
	}
	m.hasOffset, m.zoneName, m.offset = true, "", atoi(hours)*3600+atoi(minutes)*60
	if t.mark == '-' {
		m.offset = -m.offset
	}
	return len(hours) <= 2 && len(minutes) <= 2 && atoi(hours) <= 14 && atoi(minutes) < 60
}

// applyHalf applies AM or PM to the hour, and reports whether the clock is a valid one.
func (m *moment) applyHalf() bool {
	switch {
	case m.half == eveningWord && m.hour < 12:
		m.hour += 12
	case m.half == morningWord && m.hour == 12:
		m.hour = 0
	}
	return m.hour < 24 && m.minute < 60 && m.second <= 60
}
