package logs

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"filemill/rules/ascii"
	"filemill/rules/value"
)

// dateEnd scans a date, and says if it is written with no marks, as 20260301.
func dateEnd(s string, at int) (end int, compact bool) {
	first := ascii.DigitsEnd(s, at)
	switch n, mark := first-at, peek(s, first); {
	case n == 0:
		return monthAndDayEnd(s, at), false
	case n >= 6 && n <= 8 && isPackedDate(s[at:first]), n == 4 && mark == ' ' && isUpper(peek(s, at-1)):
		return first, true
	case n == 14 && isYear(s[at:at+4], 0) && isPackedDate(s[at:at+8]):
		return at + 8, true
	case n > 4:
		return -1, false
	case mark >= utf8.RuneSelf:
		return easternDateEnd(s, at), false
	case n == 4 && mark == ' ' && isYear(s, at):
		if month := numberEnd(s, first+1, 2); month == first+3 && peek(s, month) == ' ' && numberEnd(s, month+1, 2) == month+3 {
			return month + 3, false
		}
		return monthAndDayEnd(s, first+1), false
	case n == 4 && mark == ':' && isYear(s, at):
		return markedDateEnd(s, first, mark), false
	case mark == '.' && n == 1 && peek(s, first+2) == ' ': // a version
		return -1, false
	case oneOf(mark, "-/._") && peek(s, first+1) != ' ':
		return markedDateEnd(s, first, mark), false
	case mark == '.' && ascii.IsDigit(peek(s, first+2)): // 14. 3. 2025
		if second := numberEnd(s, first+2, 2); peek(s, second) == '.' && peek(s, second+1) == ' ' {
			return numberEnd(s, second+2, 4), false
		}
	case n <= 2:
		return monthAndYearEnd(s, first, n == 2), false
	}
	return -1, false
}

// isPackedDate reports whether digits read as a date, as 260301 and 20260301 do and most process or line numbers do not.
func isPackedDate(digits string) bool {
	fits := func(month, day string) bool { return month >= "01" && month <= "12" && day >= "01" && day <= "31" }
	switch n := len(digits); {
	case n == 7: // 2026031, with no zero before its day or month
		return isYear(digits[:4], 0)
	case n == 8 && isYear(digits[4:], 0) && (fits(digits[:2], digits[2:4]) || fits(digits[2:4], digits[:2])):
		return true
	default:
		return (n == 6 || isYear(digits[:4], 0)) && fits(digits[n-4:n-2], digits[n-2:]) || n == 6 && isYear(digits[:4], 0)
	}
}

// monthAndDayEnd scans Mar 1, août 14 and March 14th, 2025.
func monthAndDayEnd(s string, at int) int {
	month := monthEnd(s, at)
	if month < 0 {
		return -1
	}
	return shortYearEnd(s, ordinalEnd(s, numberEnd(s, blanksEnd(s, skip(s, skip(s, month, '-'), '/')), 2)))
}

// monthAndYearEnd scans what follows the day in 14 March 2025, 14Mar2025 and 14 de marzo de 2025.
func monthAndYearEnd(s string, day int, shortYear bool) int {
	i := skip(s, skip(s, ordinalEnd(s, day), '.'), ' ')
	if strings.HasPrefix(s[i:], "de ") {
		i += len("de ")
	}
	month := monthEnd(s, i)
	switch {
	case month < 0:
		return -1
	case isYear(s, month):
		return month + len("2006")
	case strings.HasPrefix(s[month:], " de "):
		return yearEnd(s, month+len(" de"))
	case shortYear:
		return shortYearEnd(s, month)
	}
	return yearEnd(s, month)
}

// shortYearEnd is yearEnd, but takes two digits too if the time follows them.
func shortYearEnd(s string, at int) int {
	if at >= 0 && peek(s, at) == ' ' && ascii.DigitsEnd(s, at+1) == at+3 && peek(s, at+3) == ' ' && isClock(s, at+4) {
		return at + 3
	}
	return yearEnd(s, at)
}

// markedDateEnd scans the rest of 2026-03-01, 01/Mar/2026 or 03-01.
func markedDateEnd(s string, first int, mark byte) int {
	second := max(numberEnd(s, first+1, 2), monthEnd(s, first+1))
	if mark == '.' && peek(s, second-1) == '.' {
		second--
	}
	if peek(s, second) == mark {
		return numberEnd(s, second+1, 4)
	}
	return second
}

// easternDateEnd scans 2026年3月1日, 2026년 3월 1일 and 3月 1.
func easternDateEnd(s string, at int) int {
	unitEnd := func(at int, units ...string) int {
		if end := numberEnd(s, at, 4); end > 0 {
			for _, unit := range units {
				if strings.HasPrefix(s[end:], unit) {
					return end + len(unit)
				}
			}
		}
		return -1
	}
	month := unitEnd(blanksEnd(s, max(at, unitEnd(at, "年", "년"))), "月", "월")
	if month < 0 {
		return -1
	}
	day := blanksEnd(s, month)
	return max(unitEnd(day, "日", "일"), numberEnd(s, day, 2))
}

// nameEnd scans the letters of any script.
func nameEnd(s string, at int) int {
	for at = lettersEnd(s, at); peek(s, at) >= utf8.RuneSelf; at = lettersEnd(s, at) {
		r, size := utf8.DecodeRuneInString(s[at:])
		if !unicode.IsLetter(r) && !unicode.IsMark(r) {
			break
		}
		at += size
	}
	return at
}

// monthEnd scans a month's name, and the full stop that shortens it.
func monthEnd(s string, at int) int {
	end := nameEnd(s, at)
	if end-at < 3 || !value.IsMonth(s[at:end]) && !mayBeMonth(s[at:end]) {
		return -1
	}
	return skip(s, end, '.')
}

// mayBeMonth reports whether word looks like a short month in a language that the value package does not read.
// Such a date cannot be compared, but it still goes whole into the date column.
func mayBeMonth(word string) bool {
	switch word {
	case "maj", "des", "sty", "lut", "kwi", "cze", "lip", "sie", "wrz", "lis", "gru", "led", "dub", "srp", "pro", "Oca", "Nis", "Haz", "Tem", "Eyl", "Eki", "Kas", "Ara":
		return true
	}
	letters := utf8.RuneCountInString(word)
	return letters >= 3 && letters <= 4 && letters < len(word) && len(word) <= 2*letters
}

// weekdayEnd scans a weekday and the blanks after it.
func weekdayEnd(s string, at int) int {
	end := nameEnd(s, at)
	if end-at < 2 || !value.IsWeekday(s[at:end]) {
		return -1
	}
	next := blanksEnd(s, skip(s, skip(s, end, '.'), ','))
	// Before a date in numbers, DI or so may as well be a name.
	if end-at == 2 && monthEnd(s, blanksEnd(s, skip(s, ascii.DigitsEnd(s, next), '.'))) < 0 {
		return -1
	}
	return next
}

// ordinalEnd passes the ending of 1st and 14th.
func ordinalEnd(s string, at int) int {
	if at < 0 {
		return -1
	}
	switch end := lettersEnd(s, at); s[at:end] {
	case "st", "nd", "rd", "th":
		return end
	}
	return at
}

// yearEnd scans the year that may follow a day and month in words.
func yearEnd(s string, at int) int {
	if at < 0 {
		return -1
	}
	if i := skip(s, at, ','); oneOf(peek(s, i), " -/") && isYear(s, i+1) {
		return i + 5
	}
	return at
}

func isYear(s string, at int) bool {
	return ascii.DigitsEnd(s, at) == at+4 && s[at:at+4] >= "1969" && s[at:at+4] < "2100"
}

func hasYear(date string) bool { return isYear(date, 0) || isYear(date, len(date)-4) }
