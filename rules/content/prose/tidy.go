package prose

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"filemill/rules/content/charset"
)

// ErrBinary is Tidy's refusal of what is not text, or is UTF-16.
var ErrBinary = errors.New("not plain text, so there is nothing to tidy: leave the file out with include or exclude")

const (
	tidyBuffer  = 64 << 10
	maxTidyLine = 16 << 20
	bom         = "\ufeff"
)

// Tidy copies r to w with \n for line ends, no space at the ends of lines and one
// newline at the end, or for JSON, indented by two spaces. ext, in lower case and
// with no dot, says which of those would change the file's meaning and are left.
// Lines keep their bytes in any encoding. JSON that is not UTF-8 is read in the given one, and becomes UTF-8.
// After an error, what was written is of no use.
func Tidy(w io.Writer, r io.ReadSeeker, ext, encoding string) error {
	if ext == "json" || ext == "geojson" {
		text, err := asUTF8(r, encoding)
		if err != nil {
			return err
		}
		return tidyText(w, text, ext)
	}
	return tidyText(w, r, ext)
}

// asUTF8 returns r, decoded from fallback if there is one and r is not UTF-8.
func asUTF8(r io.ReadSeeker, fallback string) (io.Reader, error) {
	if fallback == "" {
		return r, nil
	}
	isUTF8, _, err := charset.Scan(r, fallback, tidyBuffer)
	if err != nil {
		return nil, err
	}
	if _, err := r.Seek(0, io.SeekStart); err != nil || isUTF8 {
		return r, err
	}
	decoder, err := charset.Decoder(fallback)
	if err != nil {
		return nil, err
	}
	return decoder.Reader(r), nil
}

func tidyText(w io.Writer, r io.Reader, ext string) error {
	in := spareReaders.Get().(*bufio.Reader)
	defer spareReaders.Put(in)
	in.Reset(r)
	start, err := in.Peek(tidyBuffer)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if isBinary(start) || bytes.HasPrefix(start, []byte("%PDF-")) {
		return ErrBinary
	}
	switch ext {
	case "json", "geojson":
		if bytes.HasPrefix(start, []byte(bom)) {
			_, _ = in.Discard(len(bom)) // It was peeked.
		}
		return tidyJSON(w, in)
	case "patch", "diff", "eml", "mbox", "ics", "vcf", "reg", "sln", "rtf", "bat", "cmd":
		// Line ends and trailing spaces are part of these formats.
		_, err := in.WriteTo(w)
		return err
	}
	lineEnd := byte('\n')
	if !bytes.Contains(start, []byte("\n")) && bytes.Contains(start, []byte("\r")) {
		lineEnd = '\r'
	}
	return tidyLines(bufio.NewWriter(w), lineScanner(in, lineEnd), dialectOf(ext))
}

func isBinary(text []byte) bool {
	for _, c := range text {
		if c < '\a' {
			return true
		}
	}
	return false
}

// lineScanner returns lines with their ends.
func lineScanner(r io.Reader, lineEnd byte) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxTidyLine)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if i := bytes.IndexByte(data, lineEnd); i >= 0 {
			return i + 1, data[:i+1], nil
		}
		if atEOF && len(data) > 0 {
			return len(data), data, nil
		}
		return 0, nil, nil
	})
	return lines
}

// tidyLines holds a line's end back until it knows what follows: blank lines go
// at the end of the file, and so does a hard break at the end of a paragraph.
func tidyLines(out *bufio.Writer, lines *bufio.Scanner, judge dialect) error {
	newlines, hardBreak, started := 0, false, false
	for lines.Scan() {
		if isBinary(lines.Bytes()) {
			return ErrBinary
		}
		raw := lines.Text()
		line := strings.TrimRight(raw, "\r\n")
		bare := strings.TrimRight(line, " \t\r")
		care := judge(line)
		text := care.apply(raw, line, bare)
		if text == "" && care != keepLine {
			newlines, hardBreak = newlines+1, false
			continue
		}
		if hardBreak {
			_, _ = out.WriteString("  ") // The writer keeps the error for Flush.
		}
		for ; newlines > 0; newlines-- {
			_ = out.WriteByte('\n')
		}
		_, _ = out.WriteString(text)
		hardBreak, started = care == keepBreak, true
		if care != keepAll && (care != keepLine || raw != line) {
			newlines = 1
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a line is longer than %d MB, the most that tidy takes", maxTidyLine>>20)
	}
	if started && newlines > 0 {
		_ = out.WriteByte('\n')
	}
	return errors.Join(lines.Err(), out.Flush())
}

// tidyJSON keeps every key, digit and escape as it is spelled.
func tidyJSON(w io.Writer, r io.Reader) error {
	in := jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true))
	out := jsontext.NewEncoder(w, jsontext.AllowDuplicateNames(true), jsontext.PreserveRawStrings(true), jsontext.WithIndent("  "))
	for values := 0; ; {
		token, err := in.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && strings.Contains(err.Error(), "invalid UTF-8") { // The library does not export this error.
			return charset.ErrUnnamed
		}
		if err != nil {
			return fmt.Errorf("not valid JSON, so it is left as it is: %s", strings.TrimPrefix(err.Error(), "jsontext: "))
		}
		if values > 0 {
			return errors.New("holds more than one JSON value, so it is left as it is: name JSON Lines .jsonl")
		}
		if err := out.WriteToken(token); err != nil {
			return err
		}
		if in.StackDepth() == 0 {
			values++
		}
	}
}

// spareReaders save each small file its own large buffer.
var spareReaders = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, tidyBuffer) }}
