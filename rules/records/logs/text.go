package logs

import (
	"strings"
	"unicode/utf8"

	"filemill/rules/ascii"
)

func isUpper(c byte) bool  { return c-'A' < 26 }
func isLower(c byte) bool  { return c-'a' < 26 }
func isLetter(c byte) bool { return isLower(c | caseBit) }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isWord(c byte) bool   { return isLetter(c) || ascii.IsDigit(c) || c == '_' || c >= utf8.RuneSelf }

// peek returns the byte at i, or 0 outside s.
func peek(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func lettersEnd(s string, i int) int {
	for i < len(s) && isLetter(s[i]) {
		i++
	}
	return i
}

func wordEnd(s string, i int) int {
	for i < len(s) && isWord(s[i]) {
		i++
	}
	return i
}

func blanksEnd(s string, i int) int {
	for i < len(s) && isBlank(s[i]) {
		i++
	}
	return i
}

// endsToken reports whether a blank or the end of s is at i.
func endsToken(s string, i int) bool { return i >= len(s) || isBlank(s[i]) }

func isNumber(s string) bool { return s != "" && ascii.DigitsEnd(s, 0) == len(s) }

// isShouted reports whether word is all capital letters.
func isShouted(word string) bool {
	for i := range len(word) {
		if !isUpper(word[i]) {
			return false
		}
	}
	return word != ""
}

// trimEnd drops the white space that ends s.
func trimEnd(s string) string {
	n := len(s)
	for n > 0 && s[n-1] <= ' ' && (isBlank(s[n-1]) || s[n-1] == '\r' || s[n-1] == '\n') {
		n--
	}
	return s[:n]
}

func closerOf(opener byte) byte {
	if i := strings.IndexByte("[({<", opener); i >= 0 {
		return "])}>"[i]
	}
	return 0
}

// withoutColor drops a terminal's colour codes. It copies s only if it has any.
func withoutColor(s string) string {
	const intro = "\x1b["
	if strings.IndexByte(s, intro[0]) < 0 {
		return s
	}
	var plain strings.Builder
	plain.Grow(len(s))
	for {
		before, after, found := strings.Cut(s, intro)
		plain.WriteString(before)
		if !found {
			return plain.String()
		}
		if s = strings.TrimLeft(after, "0123456789;"); oneOf(peek(s, 0), "mK") {
			s = s[1:]
		} else {
			plain.WriteString(intro)
			s = after
		}
	}
}
