package codec

import (
	"math/bits"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"filemill/rules/ascii"
	"filemill/rules/records/stream"
)

func (s *jsonScanner) string(i int) int {
	s.escaped = false
	for i++; ; {
		i = plainRun(s.text, i)
		switch s.at(i) {
		case '"':
			return i + 1
		case '\\':
			if i = s.escape(i); i < 0 {
				return i
			}
		default:
			return s.expected(i, "a closing quote")
		}
	}
}

func (s *jsonScanner) escape(i int) int {
	s.escaped = true
	if strings.IndexByte(`"\/bfnrt`, s.at(i+1)) >= 0 {
		return i + 2
	}
	if s.at(i+1) == 'u' && i+6 <= len(s.text) && strings.Trim(s.text[i+2:i+6], "0123456789abcdefABCDEF") == "" {
		return i + 6
	}
	return s.fail(i, `a backslash starts no escape; write it as \\`)
}

// plainRun returns the offset of the next quote, backslash or control
// character. It looks at eight bytes at a time.
func plainRun(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		w := ascii.Word(text[i:])
		// A byte's top bit ends up set if it equals one of the two marks, or is below a space.
		if found := ((w ^ ascii.Ones*'"' - ascii.Ones) | (w ^ ascii.Ones*'\\' - ascii.Ones) | (w - ascii.Ones*' ')) &^ w & ascii.Tops; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(text) && text[i] != '"' && text[i] != '\\' && text[i] >= ' ' {
		i++
	}
	return i
}

// unquote returns the text of the string that was read last.
func (s *jsonScanner) unquote(raw string) string {
	if !s.escaped {
		return raw[1 : len(raw)-1]
	}
	start := len(s.spare)
	// The only fault left is half a surrogate pair, which becomes U+FFFD.
	s.spare, _ = jsontext.AppendUnquote(s.spare, raw)
	return stream.View(s.spare[start:])
}

// compact returns the object or array that was read last, without white space.
func (s *jsonScanner) compact(raw string) string {
	if !s.spaced {
		return raw
	}
	start := len(s.spare)
	for i := 0; i < len(raw); i++ {
		if c := raw[i]; c == '"' {
			end := stringEnd(raw, i)
			s.spare = append(s.spare, raw[i:end+1]...)
			i = end
		} else if c > ' ' {
			s.spare = append(s.spare, c)
		}
	}
	return stream.View(s.spare[start:])
}

// stringEnd returns the offset of the quote that closes the one at text[i], or
// one at or past the end of text. It checks nothing.
func stringEnd(text string, i int) int {
	for i++; ; i++ {
		if i = plainRun(text, i); i >= len(text) || text[i] == '"' {
			return i
		}
		if text[i] == '\\' {
			i++
		}
	}
}
