package logs

import (
	"strings"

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
	return suffixEnd(s, end, yearLast)
}

// secondsEnd scans a stamp up to its seconds, and says if a year may follow.
func secondsEnd(s string, at int) (end int, yearLast bool) {
	i, weekday := at, false
	if end := nameEnd(s, at, "monday tuesday wednesday thursday friday saturday sunday "); end > 0 {
		i, weekday = blanksEnd(s, skip(s, end, ',')), true
	}
	day, compact := dateEnd(s, i)
	if day > 0 {
		if end := clockEnd(s, clockStart(s, day), compact); end > 0 {
			return end, weekday && isLetter(s[i]) && day-i <= len("Jan  2")
		}
	}
	end = clockEnd(s, at, false)
	if end < 0 || s[ascii.DigitsEnd(s, at)] != ':' || end-at < len("0:00:00") && !isMeridiem(s, skip(s, end, ' ')) {
		return -1, false
	}
	return end, false
}

func skip(s string, i int, c byte) int {
	if peek(s, i) == c {
		return i + 1
	}
	return i
}

// nameEnd scans one of names, whole or as its first three letters.
func nameEnd(s string, at int, names string) int {
	end := lettersEnd(s, at)
	for word := s[min(at, end):end]; len(word) >= 3 && names != ""; {
		var name string
		name, names, _ = strings.Cut(names, " ")
		if word[0]|caseBit == name[0] && (strings.EqualFold(word, name[:3]) || strings.EqualFold(word, name)) {
			return end
		}
	}
	return -1
}

func monthEnd(s string, at int) int {
	return nameEnd(s, at, "january february march april may june july august september sept october november december ")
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

// dateEnd scans a date, and says if it is written with no marks, as 20260301.
func dateEnd(s string, at int) (end int, compact bool) {
	if month := monthEnd(s, at); month > 0 {
		return yearEnd(s, numberEnd(s, blanksEnd(s, skip(s, month, '-')), 2)), false
	}
	first := ascii.DigitsEnd(s, at)
	switch n, mark := first-at, peek(s, first); {
	case n >= 6 && n <= 8, n == 4 && mark == ' ' && isUpper(peek(s, at-1)):
		return first, true
	case n == 0 || n > 4:
		return -1, false
	case mark == ' ':
		return yearEnd(s, monthEnd(s, first+1)), false
	case oneOf(mark, "-/."):
		return markedDateEnd(s, first, mark), false
	case strings.HasPrefix(s[first:], "年"):
		if i := strings.Index(s[first:min(len(s), first+len("年12月31日"))], "日"); i > 0 {
			return first + i + len("日"), false
		}
	}
	return -1, false
}

// markedDateEnd scans the rest of 2026-03-01, 01/Mar/2026 or 03-01.
func markedDateEnd(s string, first int, mark byte) int {
	second := max(numberEnd(s, first+1, 2), monthEnd(s, first+1))
	if peek(s, second) == mark {
		return numberEnd(s, second+1, 4)
	}
	return second
}

// yearEnd scans the year that may follow a day and month in words.
func yearEnd(s string, at int) int {
	if at < 0 {
		return -1
	}
	if i := skip(s, at, ','); oneOf(peek(s, i), " -") && ascii.DigitsEnd(s, i+1) == i+5 {
		return i + 5
	}
	return at
}

// clockStart passes what stands between a date and its time.
func clockStart(s string, at int) int {
	if oneOf(peek(s, at), "T-_:") {
		return at + 1
	}
	i := blanksEnd(s, skip(s, at, ','))
	for _, between := range [...]string{"- ", "|", "][", "] ["} {
		if strings.HasPrefix(s[i:], between) {
			return blanksEnd(s, i+len(between))
		}
	}
	return i
}

func clockEnd(s string, at int, compact bool) int {
	if compact && ascii.DigitsEnd(s, at) == at+6 {
		return at + 6
	}
	hour := numberEnd(s, at, 2)
	mark := peek(s, hour)
	if !oneOf(mark, ":.-") {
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
		if end := ascii.DigitsEnd(s, i+2); c != ',' || end-i > 3 {
			i = end
		}
	}
	if peek(s, i) == 'Z' && !isWord(peek(s, i+1)) {
		return i + 1
	}
	if j := skip(s, i, ' '); isMeridiem(s, j) {
		i = j + 2
	}
	i = zoneEnd(s, i)
	if yearLast && peek(s, i) == ' ' && ascii.DigitsEnd(s, i+1) == i+5 {
		return i + 5
	}
	return i
}

func isMeridiem(s string, i int) bool {
	c := peek(s, i) | caseBit
	return (c == 'a' || c == 'p') && peek(s, i+1)|caseBit == 'm' && !isWord(peek(s, i+2))
}

// zoneEnd scans an offset, a zone's name or both, and returns i if there is none.
func zoneEnd(s string, i int) int {
	j := skip(s, i, ' ')
	if c := peek(s, j); c == '+' || c == '-' {
		end := ascii.DigitsEnd(s, j+1)
		if end == j+3 && peek(s, end) == ':' && ascii.DigitsEnd(s, end+1) == end+3 {
			i = end + 3
		} else if end == j+5 || end == j+3 && (j == i || c == '+') {
			i = end
		}
		j = skip(s, i, ' ')
	}
	if c := peek(s, j+2); c != 'T' && c != 'C' && c != 'K' && peek(s, j+3) != 'T' {
		return i
	}
	switch end := wordEnd(s, j); s[j:end] {
	case "UTC", "GMT", "BST", "WET", "CET", "CEST", "EET", "EEST", "MSK", "IST", "SGT", "HKT", "JST", "KST", "AEST", "AEDT",
		"NZST", "NZDT", "EST", "EDT", "CST", "CDT", "MST", "MDT", "PST", "PDT", "BRT":
		return end
	}
	return i
}

// roughStampEnd scans what passes for a time in a log that has nothing better:
// seconds or milliseconds since 1970, or a day alone.
func roughStampEnd(s string, at int) int {
	end := ascii.DigitsEnd(s, at)
	if n := end - at; (n == 10 || n == 13) && s[at] == '1' {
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
