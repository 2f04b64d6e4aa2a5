package cli

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"filemill/pipeline/preview"
)

// dataOutput returns where the data that a job prints goes.
func dataOutput(bar *progress) io.Writer {
	if !isTerminal(os.Stdout) {
		return os.Stdout
	}
	return &screen{w: os.Stdout, before: bar.Stop}
}

// screen shows data on a terminal, where a file's text must not turn into commands.
type screen struct {
	w      io.Writer
	before func()
	begun  bool
	held   []byte // the start of a character that the next write ends
}

func (s *screen) Write(p []byte) (int, error) {
	s.before()
	if !s.begun && (bytes.HasPrefix(p, []byte("\x89PNG")) || bytes.HasPrefix(p, []byte("PK\x03\x04"))) {
		return 0, errors.New("this output is not text, so it is not printed on a terminal: add --to FILE, or redirect it")
	}
	data := slices.Concat(s.held, p)
	whole := len(data)
	for i := max(whole-utf8.UTFMax+1, 0); i < len(data); i++ {
		if !utf8.FullRune(data[i:]) {
			whole = i
			break
		}
	}
	s.begun, s.held = true, bytes.Clone(data[whole:])
	_, err := io.WriteString(s.w, preview.EscapeLines(strings.ReplaceAll(string(data[:whole]), "\r\n", "\n")))
	return len(p), err
}
