// Package excerpt reads a whole text, log or table, in bounded memory, and
// chooses the little of it that a model needs to see. The same input always
// gives the same choice.
package excerpt

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is what an excerpt was made from.
type Kind string

// The kinds of excerpt.
const (
	Prose      Kind = "text"
	Transcript Kind = "transcript"
	Email      Kind = "email"
	Log        Kind = "log"
	Table      Kind = "table"
)

// Options say how much to choose.
type Options struct {
	Budget int  // characters
	Whole  bool // also cut everything into Parts
}

// Excerpt is what is known of a file after one reading.
type Excerpt struct {
	Kind Kind
	// Sum tells this content from any other, whatever the Options. Line ends do not count.
	Sum  [16]byte
	Read int64 // characters

	Text      string   // at most Budget characters
	Truncated bool     // Text leaves out more than cleaning does
	Parts     []string // with Whole, if Truncated: everything, in pieces of at most Budget
	Gist      []string // a few lines that stand for the file
	Lead      string   // one line that does

	Figures []string // of a log or table: its counts, totals and times, the whole file's first
	Trouble string   // of a log: when its errors, or else its warnings, began and ended

	Title string // the first line, or for a log or table what it is
}

// ErrEmpty is the error for input with nothing to summarize.
var ErrEmpty = errors.New("there is no text to summarize")

// The limits of Options.Whole.
const (
	maxParts      = 1000
	maxWholeBytes = 8 << 20
)

// ErrTooLong is the error for input with more Parts than a model could get through.
var ErrTooLong = fmt.Errorf("too long for long: whole, which takes %d parts or %d MB at most: use long: select", maxParts, maxWholeBytes>>20)

// packer fills parts with pieces of text, in order.
type packer struct {
	budget int
	header string // starts every part
	parts  []string
	open   strings.Builder
	used   int
	bytes  int
}

func (p *packer) add(piece string) error {
	for room := p.budget - chars(p.header); piece != ""; {
		head := prefix(piece, room)
		if p.used+chars(head) > room {
			p.close()
		}
		p.open.WriteString(head)
		p.used += chars(head)
		p.bytes += len(head)
		piece = piece[len(head):]
	}
	if len(p.parts) >= maxParts || p.bytes > maxWholeBytes {
		return ErrTooLong
	}
	return nil
}

func (p *packer) close() []string {
	if part := strings.TrimSpace(p.open.String()); part != "" {
		p.parts = append(p.parts, p.header+part)
	}
	p.open.Reset()
	p.used = 0
	return p.parts
}

// chars counts the characters of s, eight bytes at a time: every byte of a log goes through it.
func chars(s string) int {
	n := len(s)
	for ; len(s) >= 8; s = s[8:] {
		w := binary.LittleEndian.Uint64([]byte(s[:8]))
		n -= bits.OnesCount64(w &^ (w << 1) & 0x8080808080808080)
	}
	for i := range len(s) {
		if !utf8.RuneStart(s[i]) {
			n--
		}
	}
	return n
}

// prefix returns the first n characters of s.
func prefix(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for i := range s {
		if n--; n < 0 {
			return s[:i]
		}
	}
	return s
}

// Clip cuts s to n characters, and shows that it did.
func Clip(s string, n int) string {
	if len(prefix(s, n)) == len(s) {
		return s
	}
	return prefix(s, n-1) + "…"
}

// squeeze returns s on one line, with single spaces and nothing that does not print.
func squeeze(s string) string {
	if isPlain(s) {
		return s
	}
	if strings.Contains(s, "\x1b[") {
		s = patterns().colour.ReplaceAllString(s, "")
	}
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(s, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\uFEFF' || r == '\u200B'
	}), " ")
}

func isPlain(s string) bool {
	last := byte(' ')
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == ' ' && last == ' ' {
			return false
		}
		last = s[i]
	}
	return last != ' '
}
