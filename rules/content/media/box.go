package media

import (
	"encoding/binary"
	"errors"
	"io"
)

// maxBoxes bounds the boxes looked at on one level. The ones with tags come
// long before, also in a fragmented video.
const maxBoxes = 10_000

var errFound = errors.New("found")

// eachBox calls visit with each box of an MP4, QuickTime or CR3 file, or of a
// box that holds others. Only headers are read.
func eachBox(f *io.SectionReader, visit func(kind string, body *io.SectionReader) error) error {
	var head [16]byte
	for at, n := int64(0), 0; f.Size()-at >= 8 && n < maxBoxes; n++ {
		got, err := f.ReadAt(head[:], at)
		if got < 8 {
			return err
		}
		size, start := int64(binary.BigEndian.Uint32(head[:])), int64(8)
		switch {
		case size == 0:
			size = f.Size() - at
		case size == 1 && got == len(head):
			size, start = int64(binary.BigEndian.Uint64(head[8:])), 16
		}
		if size < start {
			return errors.New("a part of it has an impossible length")
		}
		cut := size > f.Size()-at
		size = min(size, f.Size()-at)
		if err := visit(string(head[4:8]), io.NewSectionReader(f, at+start, size-start)); err != nil {
			return err
		}
		if cut {
			return io.ErrUnexpectedEOF
		}
		at += size
	}
	return nil
}

// findBox returns the body of the first box along path, or nil.
func findBox(f *io.SectionReader, path ...string) (*io.SectionReader, error) {
	for _, want := range path {
		err := eachBox(f, func(kind string, body *io.SectionReader) error {
			if kind != want {
				return nil
			}
			f = body
			return errFound
		})
		if !errors.Is(err, errFound) {
			return nil, err
		}
	}
	return f, nil
}

// metaBoxes returns the boxes in a meta box. MP4 puts a version before them, and QuickTime does not.
func metaBoxes(meta *io.SectionReader) *io.SectionReader {
	if string(peek(meta, 4)) == "\x00\x00\x00\x00" {
		return after(meta, 4)
	}
	return meta
}

// peek returns up to n bytes from the start of f.
func peek(f *io.SectionReader, n int) []byte {
	b := make([]byte, min(int64(n), f.Size()))
	n, _ = f.ReadAt(b, 0) // A short read shows in the length.
	return b[:n]
}

// after returns f without its first n bytes.
func after(f *io.SectionReader, n int) *io.SectionReader {
	return io.NewSectionReader(f, int64(n), max(0, f.Size()-int64(n)))
}
