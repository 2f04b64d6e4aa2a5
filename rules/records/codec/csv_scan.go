package codec

import (
	"math/bits"
	"strings"

	"filemill/rules/ascii"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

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

// skipComment passes the next line if it is a comment.
func (s *csvScanner) skipComment() bool {
	if s.text[s.pos] != '#' {
		return false
	}
	if s.findEOL(); !s.isComment(s.text[s.pos:s.eol]) {
		return false
	}
	s.pos, s.line = min(s.eol+1, len(s.text)), s.line+1
	return true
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
		if s.cells = append(s.cells, value.OfText(cell)); len(s.cells) > maxCells {
			return "", &LineError{Line: s.line, Err: errTooWide}
		}
		if s.pos++; s.pos > s.eol {
			s.pos = min(s.pos, len(s.text))
			s.line++
			return trimReturns(s.text[start:s.eol]), nil
		}
	}
}

// takePlainCells goes on up to the line's last cell, or one that starts with a
// quote or a space. Cells are short, so it looks at eight bytes at a time
// rather than pay for a call to search each. It also stops after maxCells bytes,
// so that row can check its limit before the memory is spent.
func (s *csvScanner) takePlainCells() {
	line, start, cells := s.text[:min(s.eol, s.pos+maxCells)], s.pos, s.cells
	commas := ascii.Ones * uint64(s.comma)
scan:
	for i := start; i+8 <= len(line); i += 8 {
		for found := zeroBytes(ascii.Word(line[i:]) ^ commas); found != 0; found &= found - 1 {
			if c := line[start]; c == '"' || c == ' ' {
				break scan
			}
			end := i + bits.TrailingZeros64(found)/8
			cells, start = append(cells, value.OfText(line[start:end])), end+1
		}
	}
	s.pos, s.cells = start, cells
}

// zeroBytes returns the top bit of each byte of w that is zero.
func zeroBytes(w uint64) uint64 { return ^(w&^ascii.Tops + ascii.Ones*0x7f | w) & ascii.Tops }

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
	if open < s.eol && s.text[open] == '"' && !s.bare {
		return s.quotedCell(open)
	}
	if s.padded {
		s.pos = open
	}
	return s.bareCell(), nil
}

func (s *csvScanner) quotedCell(open int) (string, error) {
	closing, doubled := s.quoted(s.text, open)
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
	if strings.Contains(typed, `\"`) {
		return "", &LineError{Line: line, Err: errInnerQuote}
	}
	if strings.HasSuffix(typed, `"`) {
		return typed[1 : len(typed)-1], nil
	}
	return typed, nil
}

func (s *csvScanner) undouble(cell string) string {
	start := len(s.spare)
	for {
		n := strings.IndexByte(cell, '"')
		if s.backslash {
			n = nextEscape(cell)
		}
		if n < 0 {
			s.spare = append(s.spare, cell...)
			return stream.View(s.spare[start:])
		}
		s.spare = append(append(s.spare, cell[:n]...), cell[n+1])
		cell = cell[n+2:]
	}
}
