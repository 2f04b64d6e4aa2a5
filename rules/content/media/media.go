// Package media tells what a file is, and reads what photos, videos and music
// say about themselves. A file's first bytes decide how it is read; its
// extension only names it in messages.
package media

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/bep/imagemeta"
)

// container is a way of wrapping pictures and their tags.
type container uint8

const (
	unknown container = iota
	jpeg
	png
	webp
	jxl
	tiff // and the RAW formats built on it
	raf
	heif
	cr3
	movie
)

// sniff reads f's first bytes and names its container.
func sniff(f *io.SectionReader) (container, error) {
	var head [16]byte
	if _, err := f.ReadAt(head[:], 0); err != nil && !errors.Is(err, io.EOF) {
		return unknown, err
	}
	s := string(head[:])
	switch {
	case s[:3] == "\xff\xd8\xff":
		return jpeg, nil
	case s[:8] == "\x89PNG\r\n\x1a\n":
		return png, nil
	case s[:4] == "RIFF" && s[8:12] == "WEBP":
		return webp, nil
	case s[:8] == "\x00\x00\x00\x0cJXL ":
		return jxl, nil
	case s[:15] == "FUJIFILMCCD-RAW":
		return raf, nil
	case s[4:8] == "ftyp":
		return branded(s[8:12]), nil
	case listed("II*\x00 MM\x00* IIRO IIRS MMOR IIU\x00", s[:4]):
		return tiff, nil
	case head[0] < ' ' && listed("moov mdat wide free skip pnot", s[4:8]):
		return movie, nil // QuickTime from before ftyp
	}
	return unknown, nil
}

func branded(brand string) container {
	switch {
	case brand == "crx ":
		return cr3
	case listed("heic heix heim heis hevc hevx mif1 mif2 msf1 avif avis", brand):
		return heif
	}
	return movie
}

// readTags returns the tags of f that want accepts. What it returns with an
// error was read before the damage.
func readTags(c container, f *io.SectionReader, want func(name string) bool) (Tags, error) {
	r := &tagReader{want: want}
	var err error
	switch c {
	case jpeg:
		err = r.image(imagemeta.JPEG, f)
	case png:
		err = r.image(imagemeta.PNG, f)
	case webp:
		err = r.image(imagemeta.WebP, f)
	case jxl:
		err = r.image(imagemeta.JXL, f)
	case heif:
		err = r.image(imagemeta.HEIF, f)
	case tiff:
		err = r.tiff(f)
	case raf:
		err = r.raf(f)
	case cr3:
		err = r.cr3(f)
	case movie:
		err = r.movie(f)
	case unknown:
	}
	return r.tags, err
}

// damaged says what could not be read, in the words of the file's extension.
func damaged(ext string, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = errors.New("it ends too early")
	}
	if ext == "" {
		return fmt.Errorf("the file's tags cannot be read: %w", err)
	}
	return fmt.Errorf("the tags of this %s file cannot be read: %w", ext, err)
}

// fresh returns a reader of all of f with a position of its own.
func fresh(f *io.SectionReader) *io.SectionReader { return io.NewSectionReader(f, 0, f.Size()) }

// cString returns b up to its first NUL, without outer spaces.
func cString(b []byte) string {
	b, _, _ = bytes.Cut(b, []byte{0})
	return string(bytes.TrimSpace(b))
}
