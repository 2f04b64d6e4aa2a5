package logs

import (
	"strings"
	"unicode"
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

// oddSpace returns the size of the space at s[i:] that is not ASCII's, or 0.
// A byte order mark, as is left where logs were joined, counts as one.
func oddSpace(s string, i int) int {
	if peek(s, i) < utf8.RuneSelf {
		return 0
	}
	if r, size := utf8.DecodeRuneInString(s[i:]); unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' || r == '\u200e' {
		return size
	}
	return 0
}

// spacesEnd is blanksEnd for spaces of any kind.
func spacesEnd(s string, i int) int {
	for i = blanksEnd(s, i); oddSpace(s, i) > 0; {
		i = blanksEnd(s, i+oddSpace(s, i))
	}
	return i
}

// withPlainSpaces blanks the odd spaces and control characters where a header may
// be. Every other byte keeps its place, so a span of the result is one of line.
func withPlainSpaces(line string) string {
	var plain []byte
	for i, end := 0, min(len(line), maxField); i < end; i++ {
		for i+8 < end && isPrintable(line[i:i+8]) {
			i += 8
		}
		if c := line[i]; c-' ' < utf8.RuneSelf-' ' || c == '\t' {
			continue
		}
		size := oddSpace(line, i)
		if line[i] < ' ' {
			size = 1
		}
		if size > 0 && plain == nil {
			plain = []byte(line)
		}
		for j := range size {
			plain[i+j] = ' '
		}
	}
	if plain == nil {
		return line
	}
	return string(plain)
}

// isPrintable reports whether eight bytes are all ASCII, and none a control character.
func isPrintable(s string) bool {
	w := ascii.Word(s)
	return (w|(w-ascii.Ones*' '))&ascii.Tops == 0
}

// endsToken reports whether a blank or the end of s is at i.
func endsToken(s string, i int) bool { return i >= len(s) || isBlank(s[i]) }

func isNumber(s string) bool { return s != "" && ascii.AllDigits(s) }

// isCapitals reports whether word is all capital letters.
func isCapitals(word string) bool {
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

// WithoutColor drops a terminal's colour codes. It copies s only if it has any.
func WithoutColor(s string) string {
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
