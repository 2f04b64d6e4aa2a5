package codec

import (
	"bufio"
	"io"
	"strings"
	"unicode/utf8"

	"filemill/rules/content/charset"
)

// Each line of a log may come from another client, so a job's encoding applies
// only to those that are not UTF-8. Offsets stay those of the file.

// lineEncoding is the encoding of the lines that are not UTF-8, or "".
type lineEncoding string

// decodesByLine reports whether the file is a log whose lines can be decoded one by one, and if so sets f.log.encoding.
func (f *file) decodesByLine() bool {
	// UTF-16 and the encodings with states make something else of these bytes.
	const probe = "a\n\x1b$B~{"
	if text, err := charset.Decode([]byte(probe), f.Fallback); err != nil || text != probe {
		return false
	}
	// A table in that encoding may pass for a log until it is decoded.
	decoded := &file{Input: f.Input, Options: f.Options, ext: f.ext, head: f.head}
	f.log.encoding, decoded.Warn = lineEncoding(f.Fallback), nil
	decoded.head.text = f.log.encoding.decode(f.head.text)
	if decoded.format() == Log && f.format() == Log {
		return true
	}
	f.log = logState{}
	return false
}

// decode converts the lines of text that are not UTF-8. It keeps the number of lines.
func (e lineEncoding) decode(text string) string {
	if e == "" || utf8.ValidString(text) {
		return text
	}
	decoder, _ := charset.Decoder(string(e)) // decodesByLine has tried the name.
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if !utf8.ValidString(line) {
			lines[i], _ = decoder.String(line) // What it cannot read stays invalid.
		}
	}
	return strings.Join(lines, "\n")
}

// cutting wraps cut so that it sees decoded lines, as the parser does, but returns an offset in the undecoded text.
func (e lineEncoding) cutting(cut func(string) int) func(string) int {
	if e == "" {
		return cut
	}
	return func(text string) int {
		for size := 1 << 10; ; size *= 4 {
			from := cutAtLine(text[:max(0, len(text)-size)])
			tail := e.decode(text[from:])
			n := cut(tail)
			if n == 0 && from > 0 {
				continue
			}
			for range strings.Count(tail[:n], "\n") {
				from += strings.IndexByte(text[from:], '\n') + 1
			}
			return from
		}
	}
}

// decodedLines reads a log as UTF-8 text.
type decodedLines struct {
	r        *bufio.Reader
	encoding lineEncoding
	rest     string
	err      error
}

func (d *decodedLines) Read(b []byte) (int, error) {
	if d.rest == "" && d.err == nil {
		d.rest, d.err = d.r.ReadString('\n')
		d.rest = strings.ToValidUTF8(d.encoding.decode(d.rest), "\ufffd")
	}
	if d.rest == "" {
		return 0, d.err
	}
	n := copy(b, d.rest)
	d.rest = d.rest[n:]
	return n, nil
}

func (e lineEncoding) reader(r io.ReadCloser) io.ReadCloser {
	return readCloser{&decodedLines{r: bufio.NewReader(r), encoding: e}, r.Close}
}
