package archive

import (
	"archive/tar"
	"bufio"
	"errors"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/gzip"

	"filemill/rules/content/compression"
)

// maxPadding is how much is read after a tar's end to reach its compressor's checksum.
const maxPadding = 16 << 20

func tarWalker(f *io.SectionReader, head, encoding string) walker {
	return func(visit func(entry, opener) error) error {
		stream, err := compressionOf(head).Reader(bufio.NewReaderSize(io.NewSectionReader(f, 0, f.Size()), 128<<10))
		if err != nil {
			return damaged(err)
		}
		defer stream.Close()
		watched := &endWatcher{Reader: stream}
		members := tar.NewReader(watched)
		open := func() (io.ReadCloser, error) { return io.NopCloser(members), nil }
		for {
			h, err := members.Next()
			switch {
			case errors.Is(err, io.EOF) && watched.ranOut:
				return damaged(err)
			case errors.Is(err, io.EOF):
				return checkEnd(stream)
			case err != nil:
				return damaged(err)
			case h.Typeflag == tar.TypeXGlobalHeader:
				continue
			}
			if h.Name, err = textOf(h.Name, encoding); err != nil {
				return err
			}
			if h.Linkname, err = textOf(h.Linkname, encoding); err != nil {
				return err
			}
			if err := visit(tarEntry(h), open); err != nil {
				return err
			}
		}
	}
}

// endWatcher notes a read that found nothing left. archive/tar takes a file that
// was cut between two members for a whole one, although it lacks the closing blocks.
type endWatcher struct {
	io.Reader
	ranOut bool
}

func (w *endWatcher) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	w.ranOut = n == 0 && err != nil
	return n, err
}

// checkEnd reads on to the checksum. What follows a whole gzip stream is only padding.
func checkEnd(stream io.Reader) error {
	if _, err := io.Copy(io.Discard, io.LimitReader(stream, maxPadding)); err != nil && !errors.Is(err, gzip.ErrHeader) {
		return damaged(err)
	}
	return nil
}

// compressionOf also knows zstd by a skippable frame, with which pzstd starts a file.
func compressionOf(head string) compression.Format {
	format := compression.Detect(head)
	if format == compression.None && head[1:4] == "\x2a\x4d\x18" {
		return compression.Zstd
	}
	return format
}

func tarEntry(h *tar.Header) entry {
	e := entry{File: File{Path: h.Name, Size: h.Size, Mode: h.FileInfo().Mode(), Modified: h.ModTime}, target: h.Linkname}
	switch h.Typeflag {
	case tar.TypeReg, tar.TypeGNUSparse, tar.TypeCont:
	case tar.TypeDir:
		e.kind = folder
	case tar.TypeSymlink:
		e.kind = symlink
	case tar.TypeLink:
		e.kind = hardLink
	default:
		e.kind = special
	}
	return e
}

func sumOf(open opener) (uint32, error) {
	r, err := open()
	if err != nil {
		return 0, err
	}
	defer r.Close()
	sum := crc32.NewIEEE()
	if _, err := io.Copy(sum, r); err != nil {
		return 0, damaged(err)
	}
	return sum.Sum32(), nil
}
