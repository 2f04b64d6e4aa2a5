package encode

import (
	"regexp"
	"strings"
	"sync"

	"filemill/rules/ascii"
	"filemill/rules/value"
)

// separated writes the cells of CSV and TSV.
type separated struct {
	delimiter byte // a comma, a semicolon or a tab
	guard     bool // formulas get a ' in front
}

func (c separated) appendCells(dst []byte, row []value.Value) ([]byte, error) {
	start := len(dst)
	for i := range row {
		s := row[i].String()
		switch {
		case s == "":
		case plainCSV(s) && !startsFormula(s[0]):
			dst = append(dst, s...)
		default:
			dst = c.appendEscaped(dst, row[i])
		}
		dst = append(dst, c.delimiter)
	}
	if len(dst) == start+1 {
		return append(dst[:start], '"', '"'), nil // An empty line would be no row.
	}
	return dst[:len(dst)-1], nil
}

// appendEscaped adds a cell in quotes if it needs them, and with a ' before a formula.
func (c separated) appendEscaped(dst []byte, v value.Value) []byte {
	s := Cell(v)
	guarded := c.guard && v.Kind() != value.Number && IsFormula(s)
	quoted := c.needsQuotes(s)
	if quoted {
		dst = append(dst, '"')
	}
	if guarded {
		dst = append(dst, '\'')
	}
	if !quoted {
		return append(dst, s...)
	}
	for {
		at := strings.IndexByte(s, '"') + 1
		if at == 0 {
			return append(append(dst, s...), '"')
		}
		dst, s = append(append(dst, s[:at]...), '"'), s[at:]
	}
}

func (c separated) needsQuotes(s string) bool {
	for _, b := range [...]byte{c.delimiter, '"', '\n', '\r'} {
		if strings.IndexByte(s, b) >= 0 {
			return true
		}
	}
	// A spreadsheet may split at another separator than ours, which must not
	// uncover a formula.
	for _, other := range [...]string{",", ";", "\t"} {
		for rest, found := s, c.guard; found; {
			if _, rest, found = strings.Cut(rest, other); found && strings.HasPrefix(rest, "=") {
				return true
			}
		}
	}
	return false
}

// startsFormula reports whether a formula can start with c.
func startsFormula(c byte) bool {
	const starts = 1<<'=' | 1<<'+' | 1<<'-' | 1<<' ' | 1<<'\t' | 1<<'\r' | 1<<'\n'
	return c == '@' || c < 64 && uint64(starts)>>c&1 != 0
}

// active matches what makes a spreadsheet do work after a leading +, - or @: a
// call, a link to a program or another sheet, a cell's address, or a sum.
var active = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\pL[\pL\d._]*\(` +
		`|^[+-][-+=@\s]*\pL[\pL\d._]*\s+\(` +
		`|\|[^!]*!|['\]]!|!\$?[A-Za-z]{1,3}\$?\d` +
		`|^[-+@][-+\s(\d.]*[=@]` +
		`|^[+-](?:[-+\s(\d.]*[-+(/])?\$?[A-Za-z]{1,3}\$?\d+(?:$|[-+*/^&:)=<>])` +
		`|^[-+@][-+/\s(\d.,%]*[\d)%]\s*[+*^&<>]` +
		`|^[+-]\s*"`)
})

// IsFormula reports whether a spreadsheet would run s. Signed numbers, phone
// numbers and @names only look as if it might.
func IsFormula(s string) bool {
	s = strings.TrimLeft(s, " \t\r\n")
	if len(s) < 2 || !startsFormula(s[0]) {
		return false
	}
	if s[0] == '=' {
		return true
	}
	for i := 1; i < len(s); i++ {
		if s[i] != '.' && !ascii.IsDigit(s[i]) {
			return active().MatchString(s)
		}
	}
	return false
}

// Unguarded returns a cell without the ' that CSV and TSV put before a formula.
func Unguarded(cell string) string {
	if rest, ok := strings.CutPrefix(cell, "'"); ok && IsFormula(rest) {
		return rest
	}
	return cell
}
