package ledger

import (
	"slices"
	"strings"
	"time"

	"filemill/rules/ascii"
	"filemill/rules/records/encode"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// cellText returns v as it is read back from a ledger in that format.
func cellText(v value.Value, format encode.Format) string {
	if format == encode.XLSX {
		return sheetText(v)
	}
	return encode.Cell(v)
}

// sheetTime is how a time in a sheet is compared: to the second, with no zone.
const sheetTime = time.DateTime

// sheetText returns v as it is read back from a sheet.
func sheetText(v value.Value) string {
	v, _ = encode.SheetCell(v) // A cell that is too long is refused when it is written.
	switch v.Kind() {
	case value.DateTime:
		t, _ := v.Time(nil)
		return t.Round(time.Millisecond).Format(sheetTime)
	case value.Number:
		n, _ := v.Float()
		return value.OfFloat(n).String()
	default:
		return v.String()
	}
}

// plainText returns a cell without what saving it may change: line ends, outer
// spaces, the mark before a formula, the case of TRUE, and how a number is padded.
func plainText(s string) string {
	if s = strings.TrimSpace(withoutControls(s)); s == "" {
		return ""
	}
	switch c := s[0]; {
	case c == '\'':
		return strings.TrimLeft(s, "' ")
	case c == '-' || ascii.IsDigit(c):
		return plainNumber(s)
	case c == '+' && len(s) > 1 && ascii.AllDigits(s[1:]):
		return plainNumber(s[1:])
	case s == "TRUE" || s == "FALSE" || s == "True" || s == "False":
		return strings.ToLower(s)
	}
	return s
}

// withoutControls copies s only if it has a control character.
func withoutControls(s string) string {
	var kept []byte
	for at := controlIn(s); at >= 0; at = controlIn(s) {
		kept, s = append(slices.Grow(kept, len(s)), s[:at]...), s[at+1:]
	}
	if kept == nil {
		return s
	}
	return stream.View(append(kept, s...))
}

// controlIn returns the index of the first control character, or -1. Ledgers are long, so it skips eight bytes at a time.
func controlIn(s string) int {
	i := 0
	for ; i+8 <= len(s); i += 8 {
		if w := ascii.Word(s[i:]); (w-ascii.Ones*' ')&^w&ascii.Tops != 0 {
			break
		}
	}
	for ; i < len(s); i++ {
		if s[i] < ' ' {
			return i
		}
	}
	return -1
}

// plainNumber returns 007,50 as 7.5, and text that is no such number as it is.
func plainNumber(s string) string {
	mark := -1
	for i := 1; i < len(s); i++ {
		switch c := s[i]; {
		case (c == '.' || c == ',') && mark < 0:
			mark = i
		case !ascii.IsDigit(c):
			return s
		}
	}
	if mark >= 0 {
		if s = strings.TrimRight(s, "0"); len(s) == mark+1 {
			s = s[:mark]
		} else if s[mark] == ',' {
			s = s[:mark] + "." + s[mark+1:]
		}
	}
	for len(s) > 1 && s[0] == '0' && s[1] != '.' {
		s = s[1:]
	}
	return s
}

// leadingZeros counts the zeros that a cell starts with, after what plainText takes off.
func leadingZeros(s string) (n uint64) {
	for i := 0; i < len(s) && (s[i] <= ' ' || s[i] == '0' || s[i] == '+' || s[i] == '\''); i++ {
		if s[i] == '0' {
			n++
		}
	}
	return n
}
