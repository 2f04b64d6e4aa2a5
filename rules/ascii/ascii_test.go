package ascii_test

import (
	"testing"

	"filemill/rules/ascii"
)

func TestDigits(t *testing.T) {
	for _, c := range []struct {
		text      string
		from, end int
		all       bool
	}{
		{"", 0, 0, true},
		{"0123456789", 0, 10, true},
		{"a12b3", 1, 3, false},
		{"/1", 0, 0, false},
		{"1:", 0, 1, false},
		{"1٣", 0, 1, false},
		{"12", 3, 3, true},
	} {
		if end, all := ascii.DigitsEnd(c.text, c.from), ascii.AllDigits(c.text); end != c.end || all != c.all {
			t.Errorf("%q from %d: got %d and %t, want %d and %t", c.text, c.from, end, all, c.end, c.all)
		}
	}
}
