package xmlscan

import (
	"bytes"
	"unicode/utf8"
)

// The classes of bytes that need a closer look.
const (
	newline  = 1 << iota
	nonASCII // must be UTF-8
	special  // may be an escape, or forbidden
)

var classes = func() (all [256]uint8) {
	for c := range all {
		switch {
		case c == '\n':
			all[c] = newline
		case c < ' ' && c != '\t', c == '&', c == '<', c == ']', c == 0xEF: // The last starts U+FFFE and U+FFFF.
			all[c] = special
		case c >= utf8.RuneSelf:
			all[c] = nonASCII
		}
	}
	return all
}()

func classesOf(text []byte) (holds uint8) {
	for _, c := range text {
		holds |= classes[c]
	}
	return holds
}

// isLiteral reports whether text, which holds those classes, stands for itself.
func isLiteral(text []byte, holds uint8) bool {
	return holds < nonASCII || holds < special && utf8.Valid(text)
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func lines(text []byte) int { return bytes.Count(text, []byte("\n")) }
