package codec

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"filemill/rules/content/compression"
)

// headSize is how much of a file is looked at to learn its format and layout.
const headSize = 64 << 10

// head is the start of a file.
type head struct {
	raw     []byte // decompressed
	text    string // decoded, but not checked
	whole   bool   // there is nothing more, so the file need not be opened again
	packed  bool   // the file is compressed
	returns bool   // lines end in a lone CR, which is read as LF
}

func (f *file) readHead(size int) error {
	r, err := f.unpacked()
	if err != nil {
		return err
	}
	defer r.Close()
	buf := bytes.NewBuffer(make([]byte, 0, min(f.Size, int64(size))+bytes.MinRead))
	if _, err := buf.ReadFrom(io.LimitReader(r, int64(size))); err != nil {
		return err
	}
	f.head = head{raw: buf.Bytes(), whole: buf.Len() < size}
	if opened, ok := r.(readCloser); ok {
		_, f.head.packed = opened.Reader.(decompressor)
	}
	f.head.text, err = f.decodeHead()
	return err
}

type readCloser struct {
	io.Reader
	close func() error
}

func (r readCloser) Close() error { return r.close() }

// unpacked returns the file's bytes, read through gzip, zstd, bzip2 or xz.
func (f *file) unpacked() (io.ReadCloser, error) {
	if f.head.whole {
		return io.NopCloser(bytes.NewReader(f.head.raw)), nil
	}
	opened, err := f.Open()
	if err != nil {
		return nil, err
	}
	r, room := io.Reader(opened), int64(4<<10)
	if f.Size > 0 {
		r, room = io.LimitReader(r, f.Size), min(room, f.Size+compression.MagicSize)
	}
	unpacked, err := decompress(bufio.NewReaderSize(r, int(room)))
	if err != nil {
		opened.Close()
		return nil, err
	}
	return readCloser{unpacked, func() error { return errors.Join(unpacked.Close(), opened.Close()) }}, nil
}

func decompress(r *bufio.Reader) (io.ReadCloser, error) {
	magic, err := r.Peek(compression.MagicSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	format := compression.Detect(string(magic))
	if format == compression.None {
		return io.NopCloser(r), nil
	}
	z, err := format.Reader(r)
	return decompressor{z}, damaged(err)
}

// decompressor words the errors of a reader of compressed data for the user.
type decompressor struct{ io.ReadCloser }

func (d decompressor) Read(b []byte) (int, error) {
	n, err := d.ReadCloser.Read(b)
	if err == io.EOF {
		return n, err
	}
	return n, damaged(err)
}

func damaged(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the compressed data is damaged or cut short: %s", err.Error())
}

// section returns the file's bytes for a format that is read out of order.
func (f *file) section(kind string) (*io.SectionReader, io.Closer, error) {
	if !f.head.whole && f.Size > 0 {
		opened, err := f.Open()
		if err != nil {
			return nil, nil, err
		}
		if at, ok := opened.(io.ReaderAt); ok && startsWith(at, f.head.raw[:4]) {
			return io.NewSectionReader(at, 0, f.Size), opened, nil
		}
		opened.Close()
	}
	r, err := f.unpacked()
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	data, err := readAll(r, 256<<20, kind)
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), io.NopCloser(nil), err
}

// startsWith reports whether the bytes on disk begin with magic. They do not in a compressed file, and a pipe cannot tell.
func startsWith(r io.ReaderAt, magic []byte) bool {
	start := make([]byte, len(magic))
	_, err := r.ReadAt(start, 0)
	return err == nil && bytes.Equal(start, magic)
}

// readAll returns what r holds, or refuses it as too large for its kind.
func readAll(r io.Reader, limit int, kind string) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err == nil && len(data) > limit {
		return nil, tooLarge(limit, kind)
	}
	return data, err
}

func tooLarge(limit int, kind string) error {
	return fmt.Errorf("the file is over the limit of %d MB for %s; split it", limit>>20, kind)
}
