package codec

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"filemill/rules/value"
)

// maxDepth bounds the nesting of JSON and YAML.
const maxDepth = 1000

// jsonScanner checks and steps over JSON text. Its methods take an offset and
// return the one after what they read, or -1 with the fault recorded.
type jsonScanner struct {
	text    string
	escaped bool   // the last string had a backslash
	spaced  bool   // white space was skipped
	spare   []byte // holds the values that differ from their text

	faultAt int
	fault   string
}

func (s *jsonScanner) at(i int) byte {
	if uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	return 0
}

func (s *jsonScanner) space(i int) int {
	for ; uint(i) < uint(len(s.text)) && s.text[i] <= ' '; i++ {
		if c := s.text[i]; c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			break
		}
		s.spaced = true
	}
	return i
}

func (s *jsonScanner) fail(i int, message string) int {
	s.faultAt, s.fault = i, message
	return -1
}

// expected fails at i, and names the mistake where it is a usual one.
func (s *jsonScanner) expected(i int, what string) int {
	if i >= len(s.text) {
		return s.fail(len(strings.TrimRight(s.text, " \r\n")), "it ends where "+what+" should follow; is the file cut short?")
	}
	found, _ := utf8.DecodeRuneInString(s.text[i:])
	message := fmt.Sprintf("found %q where %s should be", found, what)
	switch {
	case found == '/' || found == '#':
		message += "; JSON has no comments"
	case found == '`':
		message += "; remove the Markdown fence"
	case strings.HasPrefix(s.text[i:], "NaN") || strings.HasPrefix(s.text[i:], "Infinity"):
		message += "; JSON has no NaN or Infinity, so write null"
	case strings.ContainsRune("'“”‘’", found):
		message += `; JSON needs straight double quotes (")`
	case (found == '}' || found == ']') && strings.HasSuffix(strings.TrimSpace(s.text[:i]), ","):
		message += "; remove the comma before it"
	}
	return s.fail(i, message)
}

// value reads any value.
func (s *jsonScanner) value(i int) (value.Value, int) {
	s.spaced = false
	end := s.skip(i, 0)
	if end < 0 {
		return value.Value{}, end
	}
	switch raw := s.text[i:end]; raw[0] {
	case '"':
		return value.OfText(s.unquote(raw)), end
	case '{', '[':
		return value.OfJSON(s.compact(raw)), end
	case 't', 'f':
		return value.OfBool(raw[0] == 't'), end
	case 'n':
		return value.OfNull(), end
	default:
		return value.OfNumber(raw), end
	}
}

func (s *jsonScanner) skip(i, depth int) int {
	switch s.at(i) {
	case '"':
		return s.string(i)
	case '{', '[':
		return s.nested(i, depth+1)
	case 't':
		return s.word(i, "true")
	case 'f':
		return s.word(i, "false")
	case 'n':
		return s.word(i, "null")
	default:
		return s.number(i)
	}
}

func (s *jsonScanner) word(i int, word string) int {
	if !strings.HasPrefix(s.text[i:], word) {
		return s.expected(i, "a value")
	}
	return i + len(word)
}

func (s *jsonScanner) nested(i, depth int) int {
	if depth > maxDepth {
		return s.fail(i, fmt.Sprintf("it is nested deeper than the limit of %d", maxDepth))
	}
	closer := s.text[i] + 2 // ']' and '}' lie two past their openers
	if i = s.space(i + 1); s.at(i) == closer {
		return i + 1
	}
	for {
		if closer == '}' {
			if i = s.colon(s.key(i)); i < 0 {
				return i
			}
		}
		if i = s.skip(i, depth); i < 0 {
			return i
		}
		if i = s.space(i); s.at(i) != ',' {
			return s.close(i, closer)
		}
		i = s.space(i + 1)
	}
}

func (s *jsonScanner) close(i int, closer byte) int {
	if s.at(i) != closer {
		return s.expected(i, fmt.Sprintf("a comma or %c", closer))
	}
	return i + 1
}

func (s *jsonScanner) key(i int) int {
	if s.at(i) != '"' {
		return s.expected(i, "a key in double quotes")
	}
	return s.string(i)
}

// colon steps from a key's end to its value.
func (s *jsonScanner) colon(i int) int {
	if i < 0 {
		return i
	}
	if i = s.space(i); s.at(i) != ':' {
		return s.expected(i, "a colon")
	}
	return s.space(i + 1)
}

func (s *jsonScanner) number(i int) int {
	if s.at(i) == '-' {
		i++
	}
	if s.at(i) != '0' {
		i = s.digits(i, "a value")
	} else if i++; s.at(i)-'0' <= 9 {
		return s.fail(i, "a number starts with 0; put it in double quotes")
	}
	if s.at(i) == '.' {
		i = s.digits(i+1, "a digit")
	}
	if s.at(i)|0x20 == 'e' {
		if i++; s.at(i) == '+' || s.at(i) == '-' {
			i++
		}
		i = s.digits(i, "a digit")
	}
	return i
}

func (s *jsonScanner) digits(start int, what string) int {
	i := start
	for s.at(i)-'0' <= 9 {
		i++
	}
	if i == start {
		return s.expected(i, what)
	}
	return i
}
