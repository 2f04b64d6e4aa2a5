package logs

import (
	"strings"
	"unicode/utf8"

	"filemill/rules/ascii"
)

// The scanners here say where a time ends, or -1. They go by shape alone:
// reading the time is left to the value package, for the few that are compared.

// stampEnd scans a time of day with or without a date before it.
func stampEnd(s string, at int) int {
	end, yearLast := secondsEnd(s, at)
	if end < 0 {
		return -1
	}
	if end = suffixEnd(s, end, yearLast); isClock(s, at) {
		return dateAfterEnd(s, end)
	}
	return end
}

// LacksDay reports whether an entry's date is only a time of day.
func LacksDay(stamp string) bool {
	return isClock(stamp, 0) && suffixEnd(stamp, clockEnd(stamp, 0, false), false) == len(stamp)
}

// isClock reports whether the stamp at s[at:] begins with its time of day.
func isClock(s string, at int) bool { return peek(s, numberEnd(s, at, 2)) == ':' }

// dateAfterEnd scans a whole date that follows its time, and returns i if none does.
// One that has a time of its own is another stamp.
func dateAfterEnd(s string, i int) int {
	at := blanksEnd(s, skip(s, i, ','))
	end, compact := dateEnd(s, at)
	if at == i || compact || end-at < len("1/1/2006") || isWord(peek(s, end)) || clockEnd(s, clockStart(s, end), false) > 0 || !hasYear(s[at:end]) {
		return i
	}
	return end
}

// secondsEnd scans a stamp up to its seconds, and says if a year may follow.
func secondsEnd(s string, at int) (end int, yearLast bool) {
	if i := weekdayEnd(s, at); i > 0 {
		if end, yearLast = datedEnd(s, i); end > 0 {
			return end, yearLast
		}
	}
	if end, yearLast = datedEnd(s, at); end > 0 {
		// Without a weekday, a number after the time is more often a process's.
		return end, yearLast && endsInZoneAndYear(s, end)
	}
	end = clockEnd(s, at, false)
	if end < 0 || s[ascii.DigitsEnd(s, at)] != ':' || end-at < len("0:00:00") && meridiemEnd(s, end) == end {
		return -1, false
	}
	return end, false
}

// datedEnd scans a date and the time after it, and says if the date lacks its year.
func datedEnd(s string, at int) (end int, yearless bool) {
	day, compact := dateEnd(s, at)
	if day < 0 {
		return -1, false
	}
	digits, named := 0, false
	for i := at; i < day; i++ {
		if ascii.IsDigit(s[i]) {
			digits++
		} else if isWord(s[i]) {
			named = true
		}
	}
	return clockEnd(s, clockStart(s, day), compact), named && digits <= 2
}

// endsInZoneAndYear recognises the end of "Mar 14 09:00:01 CET 2025".
func endsInZoneAndYear(s string, seconds int) bool {
	zone := zoneEnd(s, seconds)
	return zone > seconds && yearEnd(s, zone) > zone
}

func skip(s string, i int, c byte) int {
	if peek(s, i) == c {
		return i + 1
	}
	return i
}

// numberEnd scans a number of one to most digits. Like the scanners that it
// follows, it passes -1 on.
func numberEnd(s string, at, most int) int {
	if at < 0 {
		return -1
	}
	if end := ascii.DigitsEnd(s, at); end > at && end-at <= most {
		return end
	}
	return -1
}

// clockStart passes what stands between a date and its time.
func clockStart(s string, at int) int {
	if oneOf(peek(s, at), "T-_:") && ascii.IsDigit(peek(s, at+1)) {
		return at + 1
	}
	i := blanksEnd(s, skip(s, at, ','))
	if ascii.IsDigit(peek(s, i)) {
		return i
	}
	for _, between := range [...]string{"- ", "-- ", "|", ";", "/", "@", "::", ": ", ". ", "][", "] [", `","`, `" "`, "at ", "um ", "à ", "上午", "下午"} {
		if strings.HasPrefix(s[i:], between) {
			return blanksEnd(s, i+len(between))
		}
	}
	return max(i, weekdayEnd(s, i))
}

func clockEnd(s string, at int, compact bool) int {
	if compact && ascii.DigitsEnd(s, at) == at+6 {
		return at + 6
	}
	hour := numberEnd(s, at, 2)
	mark := peek(s, hour)
	if !oneOf(mark, ":.-_") {
		return -1
	}
	minute := numberEnd(s, hour+1, 2)
	if second := numberEnd(s, minute+1, 2); peek(s, minute) == mark && second > 0 {
		return second
	}
	if mark != ':' || minute != hour+3 {
		return -1
	}
	return minute
}

// suffixEnd scans what may follow the seconds: a fraction, PM, a zone, a year.
func suffixEnd(s string, i int, yearLast bool) int {
	if c := peek(s, i); (c == '.' || c == ',' || c == ':') && ascii.IsDigit(peek(s, i+1)) {
		// Between two commas or two colons, a number is a field unless it is milliseconds.
		if end := ascii.DigitsEnd(s, i+2); c == '.' || end-i == 4 || peek(s, end) != c && (c == ':' || end-i > 4) {
			i = end
		}
	}
	if peek(s, i) == 'Z' && !isWord(peek(s, i+1)) {
		return i + 1
	}
	if c := peek(s, i+1) | caseBit; c == 'a' || c == 'p' || c == 'm' || c == ' ' || c >= utf8.RuneSelf {
		i = meridiemEnd(s, i)
	}
	i = zoneEnd(s, i)
	if !yearLast {
		return i
	}
	// Between a time and its year, any word in capitals but a level is a zone.
	if zone := lettersEnd(s, i+1); peek(s, i) == ' ' && isCapitals(s[i+1:zone]) && !isLevel(s[i+1:zone]) && yearEnd(s, zone) > zone {
		i = zone
	}
	return yearEnd(s, i)
}

// meridiemEnd scans AM or PM, and returns i if there is neither.
func meridiemEnd(s string, i int) int {
	j := spacesEnd(s, i)
	if c := peek(s, j) | caseBit; c != 'a' && c != 'p' || j-i > len("\u202f") {
		return i
	}
	if strings.HasPrefix(s[j+1:], ".m.") {
		return j + len("a.m.")
	}
	if peek(s, j+1)|caseBit == 'm' && !isWord(peek(s, j+2)) {
		return j + len("AM")
	}
	return i
}

// offsetEnd scans the offset whose sign is s[j], and returns i if that begins another number.
func offsetEnd(s string, i, j int) int {
	end := ascii.DigitsEnd(s, j+1)
	switch digits := s[j+1 : end]; {
	case len(digits) == 2 && peek(s, end) == ':' && ascii.DigitsEnd(s, end+1) == end+3:
		return end + 3
	case len(digits) != 2 && len(digits) != 4 || digits[0] > '1' || digits[0] == '1' && digits[1] > '4' || j == i && peek(s, end) == '-':
		return i
	case len(digits) == 2 && (j == i || s[j] == '+'), digits[2:] == "00", digits[2:] == "30", digits[2:] == "45":
		return end
	}
	return i
}

// zoneEnd scans an offset, a zone's name or both, and returns i if there is none.
func zoneEnd(s string, i int) int {
	j := skip(s, i, ' ')
	if c := peek(s, j); c == '+' || c == '-' {
		i = offsetEnd(s, i, j)
		j = skip(s, i, ' ')
	}
	if c := peek(s, j+2); c != 'T' && c != 'C' && c != 'K' && peek(s, j+3) != 'T' {
		return i
	}
	switch end := wordEnd(s, j); s[j:end] {
	case "UTC", "GMT", "BST", "WET", "CET", "CEST", "EET", "EEST", "MSK", "IST", "SGT", "HKT", "JST", "KST", "AEST", "AEDT",
		"NZST", "NZDT", "EST", "EDT", "CST", "CDT", "MST", "MDT", "PST", "PDT", "BRT", "SAST", "AWST", "AKST", "AKDT", "HST":
		if oneOf(peek(s, end), "+-") && s[j:end] == "GMT" {
			return offsetEnd(s, end, end)
		}
		return end
	}
	return i
}

// roughStampEnd scans what passes for a time in a log that has nothing better:
// seconds since 1970, or their fractions, or a day alone.
func roughStampEnd(s string, at int) int {
	end := ascii.DigitsEnd(s, at)
	if n := end - at; (n == 10 || n == 13 || n == 16 || n == 19) && s[at] == '1' {
		if peek(s, end) == '.' {
			end = max(end, numberEnd(s, end+1, 9))
		}
	} else if end, _ = dateEnd(s, at); end-at != len("2006-01-02") {
		return -1
	}
	if isWord(peek(s, end)) {
		return -1
	}
	return end
}
