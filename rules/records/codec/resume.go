package codec

import (
	"errors"
	"io"
	"strings"

	"filemill/rules/records/stream"
)

// ErrChanged says that a file no longer has the text that it had a moment ago.
var ErrChanged = errors.New("the file changed while it was read")

// textFrom returns the file's text from an offset on. Only a file that is
// compressed or must be decoded is read from its start.
func (f *file) textFrom(offset int64) (io.ReadCloser, error) {
	if r, err := f.seek(offset); r != nil || err != nil {
		return r, err
	}
	r, err := f.decoded()
	if err != nil {
		return nil, err
	}
	if _, err := io.CopyN(io.Discard, r, offset); err != nil {
		r.Close()
		return nil, changedAtEOF(err)
	}
	return r, nil
}

// isSeekable reports whether the file's bytes, after any byte order mark, are its text.
func (f *file) isSeekable() bool {
	return !f.head.whole && !f.head.packed && f.Size > 0 && f.Encoding == "" && strings.HasSuffix(stream.View(f.head.raw), f.head.text)
}

// seek returns nil if the file must be read from its start.
func (f *file) seek(offset int64) (io.ReadCloser, error) {
	if !f.isSeekable() {
		return nil, nil
	}
	opened, err := f.Open()
	if err != nil {
		return nil, err
	}
	at, ok := opened.(io.ReaderAt)
	if !ok {
		return nil, opened.Close()
	}
	start := offset + int64(len(f.head.raw)-len(f.head.text))
	return readCloser{io.NewSectionReader(at, start, max(0, f.Size-start)), opened.Close}, nil
}

func changedAtEOF(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrChanged
	}
	return err
}

// exactly reads N bytes, and fails if there are fewer: a bookmark would pass over what is missing.
type exactly struct{ io.LimitedReader }

func (e *exactly) Read(p []byte) (int, error) {
	n, err := e.LimitedReader.Read(p)
	if e.N > 0 {
		err = changedAtEOF(err)
	}
	return n, err
}

// lineEnd returns the length of the line break that text starts with.
func lineEnd(text string, newline byte) int {
	if rest := strings.TrimLeft(text, "\r"); rest != "" && rest[0] == '\n' {
		return len(text) - len(rest) + 1
	} else if text != "" && text[0] == newline {
		return 1
	}
	return 0
}
