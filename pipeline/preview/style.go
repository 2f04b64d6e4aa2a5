package preview

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"filemill/rules/records/encode/display"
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

// Escape returns s as a preview shows a name or a message: see display.Escape.
func Escape(s string) string { return display.Escape(s) }

// EscapeLines is Escape that keeps tabs and line feeds.
func EscapeLines(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for {
		end := strings.IndexAny(text, "\t\n")
		if end < 0 {
			out.WriteString(Escape(text))
			return out.String()
		}
		out.WriteString(Escape(text[:end]))
		out.WriteByte(text[end])
		text = text[end+1:]
	}
}

// width returns the columns that s takes on a terminal.
func width(s string) int {
	if display.IsPlain(s) {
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
