package naming

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold gives one spelling, in lower case and NFC, to the names that a disk
// which ignores case takes for the same. Bytes that are not UTF-8 stay as they are.
func Fold(name string) string {
	for i := range len(name) {
		if name[i] >= utf8.RuneSelf {
			// A small letter may compose with an accent that its capital does not.
			return norm.NFC.String(foldLetters(norm.NFC.String(name)))
		}
	}
	return strings.ToLower(name)
}

func foldLetters(name string) string {
	var folded strings.Builder
	folded.Grow(len(name))
	for name != "" {
		c, size := utf8.DecodeRuneInString(name)
		if c == utf8.RuneError || c == 'ı' { // Disks keep the dotless ı apart from i, although its capital is I.
			folded.WriteString(name[:size])
		} else {
			folded.WriteRune(unicode.ToLower(unicode.ToUpper(c))) // σ and ς meet only in their capital.
		}
		name = name[size:]
	}
	return folded.String()
}
