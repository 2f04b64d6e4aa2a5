package preview

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// style is a terminal's code for a look.
type style string

const (
	bold    style = "1"
	dim     style = "2"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	cyan    style = "36"
	removed style = "1;31"
	added   style = "1;32"
	flagged style = "41"
)

func (o *Options) paint(s style, text string) string {
	if !o.Color || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// Escape returns s with nothing that could steer a terminal or disguise a name:
// control characters, bidirectional controls and bytes that are not UTF-8 are
// spelled as in a Go string.
func Escape(s string) string {
	i := plainPrefix(s)
	for i < len(s) {
		r, size := utf8.DecodeRuneInString(s[i:])
		if isHidden(r, size) {
			return escapeFrom(s, i)
		}
		i += size
	}
	return s
}

// plainPrefix returns the length of a start of s that is printable ASCII. It
// looks at eight bytes at a time, as it sees every path of a plan.
func plainPrefix(s string) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	i := 0
	for ; i+8 <= len(s); i += 8 {
		b := s[i : i+8]
		x := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		if (x|(x-ones*' ')|(x+ones))&tops != 0 {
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
		if char := s[i : i+size]; isHidden(r, size) {
			quoted := strconv.QuoteToASCII(char)
			out = append(out, quoted[1:len(quoted)-1]...)
		} else {
			out = append(out, char...)
		}
		i += size
	}
	return string(out)
}

func isHidden(r rune, size int) bool {
	switch r {
	case utf8.RuneError:
		return size == 1
	case 0x061c, 0x200b, 0x200e, 0x200f, 0xfeff:
		return true
	}
	return r < ' ' || r >= 0x7f && r <= 0x9f || r >= 0x2028 && r <= 0x202e || r >= 0x2066 && r <= 0x2069
}

// width returns the columns that s takes on a terminal.
func width(s string) int {
	if plainPrefix(s) == len(s) {
		return len(s)
	}
	return runewidth.StringWidth(s)
}

func spaces(n int) string { return strings.Repeat(" ", max(0, n)) }

// wrap breaks s at spaces into lines of at most columns, where it can.
func wrap(s string, columns int) []string {
	var lines []string
	line := ""
	for i, word := range strings.Split(s, " ") {
		switch {
		case i == 0:
			line = word
		case width(line)+1+width(word) > columns:
			lines, line = append(lines, line), word
		default:
			line += " " + word
		}
	}
	return append(lines, line)
}

// number spells n with its thousands marked.
func number(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// Size words a number of bytes for a person.
func Size(bytes int64) string {
	if bytes < 1000 {
		return count(int(bytes), "byte")
	}
	n, unit := float64(bytes)/1000, 0
	for ; n >= 999.95 && unit < 3; unit++ {
		n /= 1000
	}
	return fmt.Sprintf("%.1f %cB", n, "KMGT"[unit])
}
