package codec

import (
	"errors"
	"strings"
)

// maxCells is the most cells that a row may have.
const maxCells = 100_000

var (
	errUnclosedQuote = errors.New(`a cell opens a quote here that is never closed; close it, and write a quote inside a cell as ""`)
	errInnerQuote    = errors.New(`a quote inside a cell ends that cell too early, which would shift the others; write it as ""`)
	errBareSeparator = errors.New(`a cell holds a separator, which would shift the others; put it in double quotes, as a backslash or single quotes do not keep it whole`)
	errTooWide       = errors.New("the row has more than the limit of 100,000 cells; look for line ends that were lost")
)

// dialect is how one CSV file is written.
type dialect struct {
	comma     byte
	newline   byte
	padded    bool // a space follows each separator
	comments  bool // the file opens with a comment, so it may have more
	bare      bool // no cell is in quotes, so a quote is a character like any other
	backslash bool // a quote inside a cell is written \", and a backslash \\
}

// isComment reports whether line is a comment. A row whose first cell is such as #1042 is none.
func (d dialect) isComment(line string) bool {
	rest, marked := strings.CutPrefix(line, "#")
	rest = strings.TrimRightFunc(rest, func(c rune) bool { return c == '\r' || c == rune(d.comma) })
	return marked && (strings.IndexByte(rest, d.comma) < 0 || rest[0] == ' ' || rest[0] == '#')
}

// quoted looks at the cell whose opening quote is s[open]. It returns the
// offset of the first quote after that which is not doubled (-1 if none), and
// whether doubled ones came before it.
func (d dialect) quoted(s string, open int) (closing int, doubled bool) {
	if d.backslash {
		return quotedWithEscapes(s, open)
	}
	for i := open + 1; ; i += 2 {
		n := strings.IndexByte(s[i:], '"')
		if n < 0 {
			return -1, doubled
		}
		if i += n; i+1 == len(s) || s[i+1] != '"' {
			return i, doubled
		}
		doubled = true
	}
}

func quotedWithEscapes(s string, open int) (closing int, escaped bool) {
	for i := open + 1; i < len(s); i++ {
		if isEscape(s, i) {
			i, escaped = i+1, true
		} else if s[i] == '"' {
			return i, escaped
		}
	}
	return -1, escaped
}

// isEscape reports whether s[i] starts \", \\ or "", each of which stands for its second byte.
func isEscape(s string, i int) bool {
	return i+1 < len(s) && (s[i] == '\\' && s[i+1] == '\\' || (s[i] == '\\' || s[i] == '"') && s[i+1] == '"')
}

func nextEscape(s string) int {
	for i := range len(s) {
		if isEscape(s, i) {
			return i
		}
	}
	return -1
}

// cut returns the end of the last whole row, which is nearly always close to the end.
func (d dialect) cut(s string) int {
	if d.bare {
		return strings.LastIndexByte(s, d.newline) + 1
	}
	if cut := d.cutNear(s, len(s)-4096); cut > 0 {
		return cut
	}
	if cut := d.cutNear(s, 0); cut > 0 || len(s) <= maxCells || d.comments && s[0] == '#' {
		return cut
	}
	// A row that has too many cells already is cut there, so that it fails before the rest is read.
	scanner := csvScanner{dialect: d, text: s}
	if _, err := scanner.row(); errors.Is(err, errTooWide) {
		return scanner.pos
	}
	return 0
}

// cutNear returns the end of the last whole row, but looks for line ends only from about the offset near.
// Only a quote at the start of a cell can hide a line end, so it goes from quote to quote.
func (d dialect) cutNear(s string, near int) int {
	cut := 0
	for i := 0; ; {
		n := strings.IndexByte(s[i:], '"')
		if n < 0 {
			n = len(s) - i
		}
		if i+n >= near {
			if eol := strings.LastIndexByte(s[i:i+n], d.newline); eol >= 0 {
				cut = i + eol + 1
			}
		}
		from := i
		if i += n; i == len(s) {
			return cut
		}
		if d.comments {
			if end, ok := d.commentEnd(s, from, i); ok {
				i = end
				continue
			}
		}
		if d.startsCell(s, i) {
			if i, _ = d.quoted(s, i); i < 0 {
				return cut
			}
		}
		i++
	}
}

// commentEnd returns the end of the comment that a quote is in, if it is in one. No other quote lies between from and it.
func (d dialect) commentEnd(s string, from, quote int) (int, bool) {
	start := from + strings.LastIndexByte(s[from:quote], d.newline) + 1
	if start == from && from > 0 || s[start] != '#' {
		return 0, false
	}
	line, _, _ := strings.Cut(s[start:], string(rune(d.newline)))
	return start + len(line), d.isComment(line)
}

func (d dialect) startsCell(s string, i int) bool {
	for i > 0 && s[i-1] == ' ' && d.comma != ' ' {
		i--
	}
	return i == 0 || s[i-1] == d.comma || s[i-1] == d.newline
}
