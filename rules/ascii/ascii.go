// Package ascii finds digits in text, byte by byte, for the scanners that must
// not pay for decoding it.
package ascii

// IsDigit reports whether c is one of 0 to 9.
func IsDigit(c byte) bool { return c-'0' < 10 }

// DigitsEnd returns the offset after the digits that start at s[i], or i.
func DigitsEnd(s string, i int) int {
	for i < len(s) && IsDigit(s[i]) {
		i++
	}
	return i
}

// AllDigits reports whether s, which may be empty, has nothing but digits.
func AllDigits(s string) bool {
	for i := range len(s) {
		if !IsDigit(s[i]) {
			return false
		}
	}
	return true
}

// AllBase64 reports whether text has only the characters of base64, with its padding.
func AllBase64[T string | []byte](text T) bool {
	for i := range len(text) {
		if c := text[i]; !IsDigit(c) && (c|0x20)-'a' >= 26 && c != '+' && c != '/' && c != '=' {
			return false
		}
	}
	return true
}

// All reports whether s has only ASCII.
func All(s string) bool {
	for i := range len(s) {
		if s[i] > 0x7f {
			return false
		}
	}
	return true
}
