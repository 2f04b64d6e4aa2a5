package codec

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"strings"

	"filemill/rules/records/stream"
	"filemill/rules/value"
)

var errUnclosedQuote = errors.New(`a cell opens a quote here that is never closed; close it, and write a quote inside a cell as ""`)

// dialect is how one CSV file is written.
type dialect struct {
	comma   byte
	newline byte
	padded  bool // a space follows each separator
}

// quoted looks at the cell whose opening quote is s[open]. It returns the
// offset of the first quote after that which is not doubled (-1 if none), and
// whether doubled ones came before it.
func quoted(s string, open int) (closing int, doubled bool) {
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

// cut returns the end of the last whole row, which is nearly always close to the end.
func (d dialect) cut(s string) int {
	if cut := d.cutNear(s, len(s)-4096); cut > 0 {
		return cut
	}
	return d.cutNear(s, 0)
}

// cutNear may miss a row's end that lies before near. Only a quote at the start
// of a cell can hide a line end, so it goes from quote to quote.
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
		if i += n; i == len(s) {
			return cut
		}
		if d.startsCell(s, i) {
			if i, _ = quoted(s, i); i < 0 {
				return cut
			}
		}
		i++
	}
}

func (d dialect) startsCell(s string, i int) bool {
	for i > 0 && s[i-1] == ' ' && d.comma != ' ' {
		i--
	}
	return i == 0 || s[i-1] == d.comma || s[i-1] == d.newline
}

// csvScanner reads the rows of a chunk.
type csvScanner struct {
	dialect
	text   string
	pos    int
	line   int
	eol    int // the end of the line that pos is on
	strays int // cells whose quotes did not pair up
	cells  []value.Value
	spare  []byte // holds the cells that differ from their text
}

func (s *csvScanner) reset(text string, line int) {
	s.text, s.pos, s.line, s.spare = text, 0, line, s.spare[:0]
}

func (s *csvScanner) findEOL() {
	if n := strings.IndexByte(s.text[s.pos:], s.newline); n >= 0 {
		s.eol = s.pos + n
	} else {
		s.eol = len(s.text)
	}
}

// row reads the next row into cells, and returns its text.
func (s *csvScanner) row() (string, error) {
	start := s.pos
	s.cells = s.cells[:0]
	s.findEOL()
	for {
		s.takePlainCells()
		cell, err := s.cell()
		if err != nil {
			return "", err
		}
		s.cells = append(s.cells, value.OfText(cell))
		if s.pos++; s.pos > s.eol {
			s.pos = min(s.pos, len(s.text))
			s.line++
			return trimReturns(s.text[start:s.eol]), nil
		}
	}
}

// takePlainCells goes on up to the line's last cell, or one that starts with a
// quote or a space. Cells are short, so it looks at eight bytes at a time
// rather than pay for a call to search each.
func (s *csvScanner) takePlainCells() {
	line, start, cells := s.text[:s.eol], s.pos, s.cells
	commas := ones * uint64(s.comma)
scan:
	for i := start; i+8 <= len(line); i += 8 {
		for found := zeroBytes(wordAt(line, i) ^ commas); found != 0; found &= found - 1 {
			if c := line[start]; c == '"' || c == ' ' {
				break scan
			}
			end := i + bits.TrailingZeros64(found)/8
			cells, start = append(cells, value.OfText(line[start:end])), end+1
		}
	}
	s.pos, s.cells = start, cells
}

// ones has 1 in each byte of a word, and tops has each byte's top bit.
const ones, tops = 0x0101010101010101, 0x8080808080808080

func wordAt(text string, i int) uint64 { return binary.LittleEndian.Uint64([]byte(text[i : i+8])) }

// zeroBytes returns the top bit of each byte of w that is zero.
func zeroBytes(w uint64) uint64 { return ^(w&^tops + ones*0x7f | w) & tops }

// bareCell takes the text up to the next separator or the end of the line.
func (s *csvScanner) bareCell() string {
	rest := s.text[s.pos:s.eol]
	if n := strings.IndexByte(rest, s.comma); n >= 0 {
		s.pos += n
		return rest[:n]
	}
	s.pos = s.eol
	return trimReturns(rest)
}

func trimReturns(s string) string {
	for s != "" && s[len(s)-1] == '\r' {
		s = s[:len(s)-1]
	}
	return s
}

// cell reads any cell.
func (s *csvScanner) cell() (string, error) {
	open := s.pos
	for open < s.eol && s.text[open] == ' ' && s.comma != ' ' {
		open++
	}
	if open < s.eol && s.text[open] == '"' {
		return s.quotedCell(open)
	}
	if s.padded {
		s.pos = open
	}
	return s.bareCell(), nil
}

func (s *csvScanner) quotedCell(open int) (string, error) {
	closing, doubled := quoted(s.text, open)
	if closing < 0 {
		return "", &LineError{Line: s.line, Err: errUnclosedQuote}
	}
	cell, line := s.text[open+1:closing], s.line
	s.pos = closing + 1
	if closing > s.eol {
		s.line += strings.Count(cell, string(rune(s.newline)))
		s.findEOL()
	}
	if s.pos < s.eol && s.text[s.pos] != s.comma {
		if tail := s.bareCell(); strings.TrimSpace(tail) != "" {
			return s.strayCell(s.text[open:closing+1+len(tail)], line)
		}
	}
	if doubled {
		cell = s.undouble(cell)
	}
	return cell, nil
}

// strayCell keeps a cell such as `"Big" Bob` as it was typed. One that runs
// over lines has swallowed rows up to some other cell's quote.
func (s *csvScanner) strayCell(typed string, line int) (string, error) {
	if line != s.line {
		return "", &LineError{Line: line, Err: errUnclosedQuote}
	}
	s.strays++
	if strings.HasSuffix(typed, `"`) {
		return typed[1 : len(typed)-1], nil
	}
	return typed, nil
}

func (s *csvScanner) undouble(cell string) string {
	start := len(s.spare)
	for {
		n := strings.IndexByte(cell, '"')
		if n < 0 {
			s.spare = append(s.spare, cell...)
			return stream.View(s.spare[start:])
		}
		s.spare = append(s.spare, cell[:n+1]...)
		cell = cell[n+2:]
	}
}
