package option

import (
	"fmt"
	"strings"
)

// Error is a mistake in a job, a flag or a call, with its place.
type Error struct {
	Pos     Pos
	Message string
}

// Errorf returns the mistake at p.
func (p Pos) Errorf(format string, args ...any) *Error {
	return &Error{Pos: p, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	switch {
	case e.Pos.Source == nil:
		return e.Message
	case e.Pos.Line == 0:
		return e.Pos.Source.Name + ": " + e.Message
	default:
		return fmt.Sprintf("%s:%d:%d: %s", e.Pos.Source.Name, e.Pos.Line, e.Pos.Column, e.Message)
	}
}

// SourceLine returns the line that p is on, or "" if it is on none.
func (p Pos) SourceLine() string {
	if p.Source == nil {
		return ""
	}
	n := 0
	for line := range strings.Lines(p.Source.Text) {
		if n++; n == p.Line {
			return strings.TrimRight(line, "\r\n")
		}
	}
	return ""
}

// At returns the place of a byte of t's value. Where quoting or folding hides
// that, it returns the place of t.
func (t Text) At(offset int) Pos {
	pos, line := t.Pos, []rune(t.Pos.SourceLine())
	if pos.Column < 1 || pos.Column > len(line) || offset > len(t.Value) {
		return pos
	}
	rest := string(line[pos.Column-1:])
	if start := strings.Index(rest, t.Value); start >= 0 {
		pos.Column += len([]rune(rest[:start+offset]))
	}
	return pos
}
