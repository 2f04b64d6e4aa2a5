package preview

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"filemill/pipeline/plan"
	textedit "filemill/rules/content/edit"
)

const (
	contextLines = 3
	// window is how much of each side is compared, from the first difference on,
	// for a diff that will be cut anyway.
	window = 256 << 10
)

// hunk is one stretch of a unified diff.
type hunk struct {
	oldStart, oldCount int
	newStart, newCount int
	body               string // lines that begin with ' ', '-', '+' or '\'
}

func (h hunk) header() string {
	return fmt.Sprintf("@@ -%d,%d +%d,%d @@", h.oldStart, h.oldCount, h.newStart, h.newCount)
}

// hunks returns the diff of two texts that both follow skipped equal lines.
func hunks(before, after []byte, skipped int) []hunk {
	if len(before) == 0 && bytes.HasSuffix(after, []byte("\n")) { // A new file needs no comparing.
		var body strings.Builder
		lines := bytes.Count(after, []byte("\n"))
		body.Grow(len(after) + lines)
		for line := range bytes.Lines(after) {
			body.WriteByte('+')
			body.Write(line)
		}
		return []hunk{{oldStart: skipped, newStart: skipped + 1, newCount: lines, body: body.String()}}
	}
	text := string(diff.Diff("", before, "", after))
	var all []hunk
	for _, part := range strings.Split(text, "\n@@ ")[1:] {
		var h hunk
		header, body, _ := strings.Cut(part, "\n")
		_, _ = fmt.Sscanf(header, "-%d,%d +%d,%d", &h.oldStart, &h.oldCount, &h.newStart, &h.newCount) // as Diff wrote it
		h.oldStart, h.newStart = h.oldStart+skipped, h.newStart+skipped
		h.body = strings.TrimSuffix(body, "\n") + "\n"
		all = append(all, h)
	}
	return all
}

// comparison is the text of a file before and after an op, from just above the
// first difference.
type comparison struct {
	skipped       int // lines
	equal         int // lines of context that both sides start with
	before, after []byte
	unread        int64 // bytes of the new content beyond after
	partial       bool  // one side or both go on
	binary        bool
}

// compare reads what op writes and what it writes over, whole or in flat memory.
func (o *Options) compare(op *plan.Op, whole bool) (*comparison, error) {
	before, after := io.Reader(strings.NewReader("")), op.Content.Open()
	if op.Kind == plan.Replace {
		old, err := o.open(op.To.String())
		if err != nil {
			return nil, err
		}
		defer func() { _ = old.Close() }() // It was only read.
		before = old
	}
	c := &comparison{unread: op.Content.Size}
	var err error
	if op.Append {
		before, after, err = c.skipOld(before, after)
	} else {
		before, after, err = c.skipEqual(before, after)
	}
	if err != nil {
		return nil, err
	}
	var errBefore, errAfter error
	c.before, errBefore = c.read(before, 0, whole)
	c.after, errAfter = c.read(after, c.unread, whole)
	c.unread -= int64(len(c.after))
	c.binary = c.binary || textedit.IsBinary(c.before) || textedit.IsBinary(c.after)
	return c, errors.Join(errBefore, errAfter)
}

// read reads r, which is expected to have size bytes, whole or as far as the window goes.
func (c *comparison) read(r io.Reader, size int64, whole bool) ([]byte, error) {
	if empty, ok := r.(*strings.Reader); ok && empty.Len() == 0 {
		return nil, nil
	}
	if whole {
		return io.ReadAll(r)
	}
	buffer := bytes.NewBuffer(make([]byte, 0, min(size, window)+bytes.MinRead))
	_, err := buffer.ReadFrom(io.LimitReader(r, window))
	text := buffer.Bytes()
	if len(text) == window {
		c.partial = true
		if i := bytes.LastIndexByte(text, '\n'); i > window/2 {
			text = text[:i+1]
		}
	}
	return text, err
}

// skipEqual passes the start that a and b share, all but its last lines.
func (c *comparison) skipEqual(a, b io.Reader) (io.Reader, io.Reader, error) {
	block := int(min(c.unread+64, 32<<10)) // Most files are small.
	if empty, ok := a.(*strings.Reader); ok && empty.Len() == 0 {
		return a, b, nil
	}
	before, after := bufio.NewReaderSize(a, block), bufio.NewReaderSize(b, block)
	var kept []byte
	for {
		x, errX := before.Peek(block)
		y, errY := after.Peek(block)
		if err := errors.Join(butEOF(errX), butEOF(errY)); err != nil {
			return nil, nil, err
		}
		n := sharedPrefix(x, y)
		kept = c.keepLast(append(kept, x[:n]...))
		_, _ = before.Discard(n) // Both were peeked.
		_, _ = after.Discard(n)
		if c.unread -= int64(n); n < block {
			c.unread += int64(len(kept))
			return io.MultiReader(bytes.NewReader(kept), before), io.MultiReader(bytes.NewReader(kept), after), nil
		}
	}
}

// skipOld passes all that is appended to, but for its last lines.
func (c *comparison) skipOld(old, tail io.Reader) (io.Reader, io.Reader, error) {
	var kept []byte
	block := make([]byte, 32<<10)
	for {
		n, err := old.Read(block)
		if kept = c.keepLast(append(kept, block[:n]...)); err != nil {
			c.unread += int64(len(kept))
			return bytes.NewReader(kept), io.MultiReader(bytes.NewReader(kept), tail), butEOF(err)
		}
	}
}

// keepLast drops and counts the lines of text that come before the context. Of
// very long lines it keeps only the end.
func (c *comparison) keepLast(text []byte) []byte {
	c.binary = c.binary || textedit.IsBinary(text)
	start := len(text)
	for range contextLines + 1 {
		if start = bytes.LastIndexByte(text[:start], '\n'); start < 0 {
			break
		}
	}
	start = max(start+1, len(text)-window/4)
	c.skipped += bytes.Count(text[:start], []byte{'\n'})
	c.equal = bytes.Count(text[start:], []byte{'\n'})
	return text[:copy(text, text[start:])]
}

func sharedPrefix(a, b []byte) int {
	if bytes.Equal(a, b) {
		return len(a)
	}
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func butEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// hunks returns the diff. Of a partial comparison with several hunks it drops the
// last, which may only come from where the two sides were cut.
func (c *comparison) hunks() []hunk {
	all := hunks(c.before, c.after, c.skipped)
	if c.partial && len(all) > 1 {
		return all[:len(all)-1]
	}
	return all
}
