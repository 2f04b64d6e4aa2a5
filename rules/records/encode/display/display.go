// Package display makes text safe to show on a terminal, or in Markdown.
package display

import (
	"strconv"
	"unicode/utf8"

	"filemill/rules/ascii"
)

// Escape returns s with nothing that could steer a terminal or disguise a name:
// control characters, bidirectional controls and bytes that are not UTF-8 are
// spelled as in a Go string.
func Escape(s string) string {
	i := plainPrefix(s)
	for i < len(s) {
		r, size := utf8.DecodeRuneInString(s[i:])
		if IsHidden(r, size) {
			return escapeFrom(s, i)
		}
		i += size
	}
	return s
}

// IsPlain reports whether s is printable ASCII, and so is as wide as it is long.
func IsPlain(s string) bool { return plainPrefix(s) == len(s) }

// plainPrefix returns the length of a start of s that is printable ASCII. It
// looks at eight bytes at a time, as it sees every path of a plan.
func plainPrefix(s string) int {
	i := 0
	for ; i+8 <= len(s); i += 8 {
		x := ascii.Word(s[i:])
		if (x|(x-ascii.Ones*' ')|(x+ascii.Ones))&ascii.Tops != 0 {
			break
		}
	}
	for i < len(s) && s[i]-' ' <= '~'-' ' {
		i++
	}
	return i
}

func escapeFrom(s string, i int) string {
	out := []byte(s[:i])
	for i < len(s) {
		r, size := utf8.DecodeRuneInString(s[i:])
		if char := s[i : i+size]; IsHidden(r, size) {
			quoted := strconv.QuoteToASCII(char)
			out = append(out, quoted[1:len(quoted)-1]...)
		} else {
			out = append(out, char...)
		}
		i += size
	}
	return string(out)
}

// IsHidden reports whether Escape spells out r, which was decoded from size bytes.
func IsHidden(r rune, size int) bool {
	switch r {
	case utf8.RuneError:
		return size == 1
	case 0x061c, 0x200b, 0x200e, 0x200f, 0xfeff:
		return true
	}
	return r < ' ' || r >= 0x7f && r <= 0x9f || r >= 0x2028 && r <= 0x202e || r >= 0x2066 && r <= 0x2069
}
