package codec

import (
	"errors"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	"filemill/rules/records/stream"
)

// A log holds whatever its clients sent. It also holds padding: runs of NULs,
// left by a crash or by truncating it while it was open. Padding ends an entry.

// BadBytes is the code of the warning that a log's text was not all UTF-8.
const BadBytes = "bad_bytes"

// badBytes knows the first line that was mended. It is safe for goroutines.
type badBytes struct {
	mu   sync.Mutex
	line int
}

// mend returns text as valid UTF-8.
func (b *badBytes) mend(text string, line int) string {
	fault, ok := errors.AsType[*LineError](checkUTF8(text, line, '\n'))
	if !ok {
		return text
	}
	b.mu.Lock()
	if b.line == 0 || fault.Line < b.line {
		b.line = fault.Line
	}
	b.mu.Unlock()
	return strings.ToValidUTF8(text, "\ufffd")
}

// leastPadding is more NULs than UTF-16 has in a row. Fewer are padding only at a line's start.
const leastPadding = "\x00\x00\x00\x00"

// cutPadding returns what stands before and after the first padding in text.
func cutPadding(text string) (before, after string, found bool) {
	for at := 0; ; at++ {
		n := strings.IndexByte(text[at:], 0)
		if n < 0 {
			return text, "", false
		}
		if at += n; at == 0 || text[at-1] == '\n' || strings.HasPrefix(text[at:], leastPadding) {
			// Padding may be gigabytes long, so most of it is passed 32 bytes at a time.
			const block = leastPadding + leastPadding + leastPadding + leastPadding + leastPadding + leastPadding + leastPadding + leastPadding
			for after = text[at:]; strings.HasPrefix(after, block); {
				after = after[len(block):]
			}
			return text[:at], strings.TrimLeft(after, "\x00"), true
		}
	}
}

// betweenPadding parses each stretch of text by itself.
func betweenPadding(parse logParser, text string, line int, emit stream.Emit) (unfit int, err error) {
	for {
		before, after, found := cutPadding(text)
		n, err := parse(before, line, emit)
		if unfit += n; err != nil || !found {
			return unfit, err
		}
		text, line = after, line+strings.Count(before, "\n")
	}
}

// cutAtPadding lets a chunk end after padding too, which may be longer than any record.
func cutAtPadding(cut func(string) int) func(string) int {
	return func(text string) int {
		n := cut(text)
		// Padding in the line above may have misled cut.
		from := cutAtLine(strings.TrimRight(text[:n], "\r\n"))
		rest, padded := text[from:], false
		for more := true; more; {
			var after string
			if _, after, more = cutPadding(rest); more {
				rest, padded = after, true
			}
		}
		if padded {
			return len(text) - len(rest) + cut(rest)
		}
		return n
	}
}

// logSample returns the whole lines in the first size bytes of text, padding aside.
func (f *file) logSample(size int) (string, error) {
	sample, whole := withoutPadding(f.head.text), f.head.whole
	if !whole && (size > headSize || len(sample) < len(f.head.text)/2) {
		r, err := f.decoded()
		if err != nil {
			return "", err
		}
		defer r.Close()
		if sample, whole, err = readPastPadding(r, size); err != nil {
			return "", err
		}
	}
	if !whole {
		sample = sample[:cutAtLine(sample)]
	}
	return f.log.encoding.decode(sample), nil
}

func readPastPadding(r io.Reader, size int) (sample string, whole bool, err error) {
	var text strings.Builder
	buf := make([]byte, headSize)
	for text.Len() < size {
		n, err := io.ReadFull(r, buf)
		text.WriteString(withoutPadding(stream.View(buf[:n])))
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return text.String(), true, nil
		} else if err != nil {
			return "", false, err
		}
	}
	return text.String(), false, nil
}

// withoutPadding returns text without its padding, and with a line end where padding cut a line short.
func withoutPadding(text string) string {
	if strings.IndexByte(text, 0) < 0 {
		return text
	}
	var kept strings.Builder
	for more := true; more; {
		var before string
		before, text, more = cutPadding(text)
		if kept.WriteString(before); more && before != "" && !strings.HasSuffix(before, "\n") {
			kept.WriteByte('\n')
		}
	}
	return kept.String()
}

// isBinaryAs is isBinary, except that a log may hold any bytes between its entries.
func (f *file) isBinaryAs(format string) bool {
	if !f.isBinary() {
		return false
	}
	if format != Log || mayBeUTF16(f.head.text) {
		return true
	}
	// An archive or a database may hold a log too, but does not begin with one.
	start, _, _ := cutPadding(f.head.text)
	if start != "" && !strings.Contains(start, "\n") && !f.isCalledLog() || hasControls(firstLine(start)) {
		return true
	}
	sample, err := f.logSample(headSize)
	if err != nil || hasControls(firstLine(sample)) {
		return true
	}
	return !f.looksLikeLog() && (!f.isCalledLog() || hasControls(sample) || !utf8.ValidString(sample))
}

// hasControls reports whether text has a control character that no terminal is sent.
func hasControls(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r < '\a' || r > '\r' && r < ' ' && r != '\x1b' })
}
