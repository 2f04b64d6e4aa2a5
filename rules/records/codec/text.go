package codec

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"

	simd "github.com/segmentio/asm/utf8"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"filemill/rules/content/charset"
	"filemill/rules/records/stream"
)

// ErrBinary says that a file is not text.
var ErrBinary = errors.New("the file is not text")

// OpenText returns the file as UTF-8 text.
func OpenText(ctx context.Context, in Input, o Options) (io.ReadCloser, error) {
	f, err := newFile(in, o)
	if err != nil {
		return nil, err
	}
	return f.text(ctx)
}

// CheckEncoding returns an error unless name can be Options.Encoding.
func CheckEncoding(name string) error {
	_, err := decoderFor(name)
	return err
}

func decoderFor(name string) (transform.Transformer, error) {
	if name == "" {
		return unicode.BOMOverride(transform.Nop), nil
	}
	return charset.Decoder(name)
}

// decode turns bytes into UTF-8. Those that already should be are passed on
// uncopied, and checked later, where their line is known.
func (f *file) decode(r io.Reader) (io.Reader, error) {
	if raw := f.head.raw; f.needsNoDecoding() {
		_, err := io.CopyN(io.Discard, r, int64(len(raw)-len(bytes.TrimPrefix(raw, []byte("\ufeff")))))
		return r, err
	}
	decoder, err := decoderFor(f.Encoding)
	return transform.NewReader(r, decoder), err
}

func (f *file) needsNoDecoding() bool { return f.Encoding == "" && !charset.HasUTF16Mark(f.head.raw) }

func (f *file) decodeHead() (text string, err error) {
	text = strings.TrimPrefix(stream.View(f.head.raw), "\ufeff")
	if !f.needsNoDecoding() {
		var r io.Reader
		if r, err = f.decode(bytes.NewReader(f.head.raw)); err != nil {
			return "", err
		}
		var decoded strings.Builder
		_, err = io.Copy(&decoded, r)
		text = decoded.String()
	}
	if endsLinesInCR(text) {
		f.head.returns = true
		return strings.ReplaceAll(text, "\r", "\n"), err
	}
	return text, err
}

func endsLinesInCR(text string) bool {
	return !strings.Contains(text, "\n") && strings.Contains(strings.TrimSuffix(text, "\r"), "\r")
}

// isBinary reports whether the file's start has many NULs, or some among bytes that are not UTF-8.
// Text may hold a few, as exports and crashes leave them.
func (f *file) isBinary() bool {
	start := f.head.text[:min(len(f.head.text), 4096)]
	nuls := strings.Count(start, "\x00")
	if nuls == 0 {
		return false
	}
	return nuls*8 > len(start) || len(strings.ToValidUTF8(start, "")) <= len(start)-utf8.UTFMax
}

// decoded returns the file's text, which may still hold invalid bytes.
func (f *file) decoded() (io.ReadCloser, error) {
	if f.head.whole {
		return io.NopCloser(strings.NewReader(f.head.text)), nil
	}
	raw, err := f.unpacked()
	if err != nil {
		return nil, err
	}
	r, err := f.decode(raw)
	if err != nil {
		raw.Close()
		return nil, err
	}
	if f.head.returns {
		r = returnsToNewlines{r}
	}
	return readCloser{r, raw.Close}, nil
}

// plainText returns the file's text, and fails where it is not valid.
func (f *file) plainText() (io.ReadCloser, error) {
	if f.isBinary() {
		return nil, f.notText()
	}
	if f.head.whole && utf8.ValidString(f.head.text) {
		return f.decoded()
	}
	r, err := f.decoded()
	if err != nil {
		return nil, err
	}
	if f.log.encoding != "" {
		return f.log.encoding.reader(r), nil
	}
	return readCloser{&lineCounter{r: transform.NewReader(r, encoding.UTF8Validator), line: 1, file: f}, r.Close}, nil
}

type returnsToNewlines struct{ r io.Reader }

func (c returnsToNewlines) Read(b []byte) (int, error) {
	n, err := c.r.Read(b)
	for i := range b[:n] {
		if b[i] == '\r' {
			b[i] = '\n'
		}
	}
	return n, err
}

// lineCounter gives the validator's error its line.
type lineCounter struct {
	r    io.Reader
	line int
	file *file
}

func (c *lineCounter) Read(b []byte) (int, error) {
	n, err := c.r.Read(b)
	c.line += bytes.Count(b[:n], []byte("\n"))
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = c.file.namingEncoding(&LineError{Line: c.line, Err: charset.ErrUnnamed})
	}
	return n, err
}

// namingEncoding makes a fault about bad bytes name the encoding that they were read in.
func (f *file) namingEncoding(err error) error {
	if fault, ok := errors.AsType[*LineError](err); ok && f.Encoding != "" && errors.Is(fault.Err, charset.ErrUnnamed) {
		return &LineError{Line: fault.Line, Err: charset.Invalid(f.Encoding)}
	}
	return err
}

// validated lets parse see only valid UTF-8.
func validated(parse stream.Parser, newline byte) stream.Parser {
	return func(c stream.Chunk, emit stream.Emit) error {
		if err := checkUTF8(c.Text, c.Line, cmp.Or(newline, '\n')); err != nil {
			return err
		}
		return parse(c, emit)
	}
}

func checkUTF8(text string, line int, newline byte) error {
	if simd.Valid(unsafe.Slice(unsafe.StringData(text), len(text))) { // Every byte of every chunk comes through here.
		return nil
	}
	for part := range strings.SplitSeq(text, string(rune(newline))) {
		if !utf8.ValidString(part) {
			break
		}
		line++
	}
	return &LineError{Line: line, Err: charset.ErrUnnamed}
}
