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
	if s.cells = s.cells[:0]; s.cells == nil {
		s.cells = make([]value.Value, 0, 16)
	}
	s.findEOL()
	for {
		if !s.takePlainCells() {
			cell, err := s.cell()
			if err != nil {
				return "", err
			}
			s.cells = append(s.cells, value.OfText(cell))
		}
		if len(s.cells) > maxCells {
			return "", &LineError{Line: s.line, Err: errTooWide}
		}
		if s.pos++; s.pos > s.eol {
			s.pos = min(s.pos, len(s.text))
			s.line++
			return trimReturns(s.text[start:s.eol]), nil
		}
	}
}

// takePlainCells takes the cells before one that starts with a quote or a space, and reports whether
// those were all of the line. Cells are short, so it finds the separators of 64 bytes at once
// rather than pay for a call to search each. It also stops near the end of the text,
// and after maxCells bytes, so that row can check its limit before the memory is spent.
func (s *csvScanner) takePlainCells() (all bool) {
	text, stop, start, cells := s.text, min(s.eol, s.pos+maxCells, len(s.text)-64), s.pos, s.cells
	for i := start; i < stop; i += 64 {
		for found := placesOf(s.comma, text[i:i+64], stop-i); found != 0; found &= found - 1 {
			if !startsPlainCell(text[start]) {
				s.pos, s.cells = start, cells
				return false
			}
			end := i + bits.TrailingZeros64(found)
			cells, start = append(cells, value.OfText(text[start:end])), end+1
		}
	}
	if all = stop == s.eol && startsPlainCell(text[start]); all {
		cells, start = append(cells, value.OfText(trimReturns(text[start:stop]))), stop
	}
	s.pos, s.cells = start, cells
	return all
}

func startsPlainCell(c byte) bool { return c != '"' && c != ' ' }

// placesOf returns a bit for each of the first n bytes of block, which has 64, that is c.
func placesOf(c byte, block string, n int) (found uint64) {
	const gather = 0x0002040810204081 // Times this, the top bits of a word's bytes all land in its top byte.
	all := ascii.Ones * uint64(c)
	for i := 0; i < min(n, 64); i += 32 {
		b := block[i : i+32]
		found |= (zeroBytes(ascii.Word(b)^all)*gather>>56 | zeroBytes(ascii.Word(b[8:])^all)*gather>>56<<8 |
			zeroBytes(ascii.Word(b[16:])^all)*gather>>56<<16 | zeroBytes(ascii.Word(b[24:])^all)*gather>>56<<24) << (i & 32)
	}
	return found & (1<<uint(n) - 1)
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
