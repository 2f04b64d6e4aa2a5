package lookup

import (
	"bytes"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"

	"filemill/rules/value"
)

// keyRoom is enough for the digits of any likely number.
const keyRoom = 128

// textOf returns the text by which key matches. It is empty for a blank key.
func textOf(key value.Value) string {
	if text, ok := readyText(key); ok {
		return text
	}
	s := spellers.Get().(*speller)
	defer spellers.Put(s)
	return string(s.spell(key))
}

// readyText returns textOf(key) without copying. It reports false for a date and for text that is not in NFC.
func readyText(key value.Value) (string, bool) {
	if key.Kind() == value.Date || key.Kind() == value.DateTime {
		return "", false
	}
	text := strings.TrimSpace(key.String())
	return text, norm.NFC.QuickSpanString(text) == len(text)
}

// speller makes the text of the keys that readyText refuses, in memory that it reuses.
type speller struct {
	composer norm.Iter
	text     []byte
}

var spellers = sync.Pool{New: func() any { return new(speller) }}

func (s *speller) spell(key value.Value) []byte {
	s.text = s.text[:0]
	switch key.Kind() {
	case value.Date:
		s.spellTime(key, time.DateOnly)
	case value.DateTime:
		s.spellTime(key, time.RFC3339Nano)
	default:
		for s.composer.InitString(norm.NFC, strings.TrimSpace(key.String())); !s.composer.Done(); {
			s.text = append(s.text, s.composer.Next()...)
		}
	}
	return s.text
}

func (s *speller) spellTime(key value.Value, layout string) {
	t, _ := key.Time(time.UTC)
	s.text = t.AppendFormat(s.text, layout)
}

// appendNumber fills dst, which is empty, with one spelling for all the ways of
// writing key's number: its significant digits, sign and exponent. It keeps
// every digit, since long ids differ past a float's. What is no number adds nothing.
func appendNumber(dst []byte, key value.Value) []byte {
	if _, ok := key.Float(); !ok {
		return dst
	}
	mantissa, exponent := strings.TrimSpace(key.String()), 0
	if at := strings.IndexAny(mantissa, "eE"); at >= 0 {
		exponent, _ = strconv.Atoi(mantissa[at+1:]) // Float has checked it.
		mantissa = mantissa[:at]
	}
	whole, fraction, _ := strings.Cut(strings.TrimLeft(mantissa, "+-"), ".")
	digits := bytes.TrimLeft(append(append(dst, whole...), fraction...), "0")
	if len(digits) == 0 {
		return append(dst, '0')
	}
	exponent += len(digits) - len(fraction)
	dst = bytes.TrimRight(digits, "0")
	if mantissa[0] == '-' {
		dst = append(dst, '-')
	}
	return strconv.AppendInt(append(dst, 'e'), int64(exponent), 10)
}
