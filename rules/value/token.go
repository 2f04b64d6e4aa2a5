package value

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"filemill/rules/ascii"
)

const (
	maxTokens   = 24
	maxDateText = 100
)

// token is a run of digits, a word, or one Chinese, Japanese or Korean character.
type token struct {
	text   string
	number bool
	mark   byte // the punctuation before it, or 0
	spaced bool // a space lies between it and the token before
}

// int returns a number's value. Callers bound its length.
func (t token) int() int { return atoi(t.text) }

// short reports whether t could be a day, month, hour, minute or second.
func (t token) short() bool { return t.number && len(t.text) <= 2 }

// joined reports whether t is a number tied to the token before by one of marks.
func (t token) joined(marks string) bool {
	return t.number && !t.spaced && t.mark != 0 && strings.IndexByte(marks, t.mark) >= 0
}

// tokens is a date's text, cut up. Reading past its end gives empty tokens.
type tokens struct {
	list      [maxTokens]token
	count, at int
}

func (ts *tokens) peek(ahead int) token {
	if ts.at+ahead >= ts.count {
		return token{}
	}
	return ts.list[ts.at+ahead]
}

func (ts *tokens) next() token {
	t := ts.peek(0)
	ts.at++
	return t
}

// split cuts s into tokens, and reports false for what cannot be a date.
func (ts *tokens) split(s string) bool {
	if len(s) > maxDateText {
		return false
	}
	s = plainForms(s)
	var t token
	for s != "" {
		size := 1
		switch c := s[0]; c {
		case ' ', '\t', '\r', '\n':
			if t.spaced = true; t.mark != '.' { // 3. 5. 2024
				t.mark = 0
			}
		case '-', '/', '.', ',', ':', '+', '_', '\'', '(', ')', '[', ']', '@', '|', ';':
			t.mark = c
		default:
			if size = tokenSize(s); size == 0 || ts.count == maxTokens {
				return false
			}
			t.text, t.number = s[:size], ascii.IsDigit(c)
			ts.list[ts.count], t = t, token{}
			ts.count++
		}
		s = s[size:]
	}
	return ts.count > 0
}

func tokenSize(s string) int {
	if size := ascii.DigitsEnd(s, 0); size > 0 {
		return size
	}
	for i, r := range s {
		switch {
		case r >= 0x2e80 && i == 0 && r != utf8.RuneError:
			return utf8.RuneLen(r)
		case r >= 0x2e80 || !unicode.IsLetter(r) && !unicode.IsMark(r) && r != '°':
			return i
		}
	}
	return len(s)
}

func atoi(digits string) int {
	n := 0
	for i := range len(digits) {
		n = n*10 + int(digits[i]-'0')
	}
	return n
}
