// Package archive lists and reads zip and tar archives. Every path that it
// hands out is relative, distinct, and stays inside the folder it is joined to.
package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	"filemill/rules/content/compression"
)

// The limits on one archive.
const (
	maxEntries = 200_000
	maxSize    = 32 << 30
	// Above plainSize, an archive may grow maxGrowth times. Real data seldom grows thirty.
	plainSize = 256 << 20
	maxGrowth = 200
)

// File is a file in an archive.
type File struct {
	Path     string // with slashes
	Size     int64
	CRC      uint32 // IEEE, of its content
	Mode     fs.FileMode
	Modified time.Time
	Content  int // its number for Read; a link shares that of its target
}

// Archive is what an archive unpacks to.
type Archive struct {
	Files   []File
	Folders []string // those that the archive lists
	Notes   []string // what is not unpacked as the archive has it
	// LeftOut counts the entries that are not unpacked at all: devices, pipes,
	// and links to a folder or to nothing. Each has a note.
	LeftOut int
}

// Options say where an archive is unpacked.
type Options struct {
	Zone      *time.Location // for a zip's times, which have none
	FoldsCase bool           // README and readme are one name there
	Encoding  string         // of the names that are not UTF-8
}

type kind uint8

const (
	regular kind = iota
	folder
	symlink
	hardLink
	special
)

// entry is a member as the archive has it.
type entry struct {
	File
	kind   kind
	target string // of a link
	summed bool   // CRC is set
}

// walker calls visit with each member, and a way to its content that holds during the call.
type walker func(visit func(e entry, open func() (io.ReadCloser, error)) error) error

// Is reports whether ext, in lower case and with no leading dot, is that of an archive that can be opened.
func Is(ext string) bool {
	parts := strings.Split(ext, ".")
	switch parts[len(parts)-1] {
	case "zip", "tar", "tgz", "tbz", "tbz2", "txz", "tzst":
		return true
	case "gz", "bz2", "xz", "zst":
		return len(parts) > 1 && parts[len(parts)-2] == "tar"
	}
	return false
}

// newWalker tells the format by f's first bytes.
func newWalker(f *io.SectionReader, o Options) (walker, error) {
	var head [compression.MagicSize]byte
	if _, err := f.ReadAt(head[:], 0); err != nil {
		return nil, damaged(err)
	}
	if magic := string(head[:4]); magic == "PK\x03\x04" || magic == "PK\x05\x06" || magic == "PK\x07\x08" {
		return zipWalker(f, o)
	}
	return tarWalker(f, string(head[:]), o.Encoding), nil
}

// List says what the archive in f unpacks to. It refuses one that is damaged,
// encrypted, past a limit, or reaches outside its folder.
func List(ctx context.Context, f *io.SectionReader, o Options) (*Archive, error) {
	walk, err := newWalker(f, o)
	if err != nil {
		return nil, err
	}
	entries, err := walk.list(ctx, f.Size())
	if err != nil {
		return nil, err
	}
	a := &Archive{}
	if err := a.lay(entries, o.FoldsCase); err != nil {
		return nil, err
	}
	room := roomFor(f.Size())
	for _, file := range a.Files { // Links count too, since they become copies.
		if room -= file.Size; room < 0 {
			return nil, tooLarge(f.Size())
		}
	}
	return a, nil
}

// roomFor returns how much an archive of the given size may unpack to.
func roomFor(size int64) int64 { return min(maxSize, max(plainSize, maxGrowth*size)) }

func tooLarge(size int64) error {
	return fmt.Errorf("the archive unpacks to more than %d MB, the limit for one of its size", roomFor(size)>>20)
}

func (walk walker) list(ctx context.Context, size int64) ([]entry, error) {
	var entries []entry
	room := roomFor(size)
	err := walk(func(e entry, open func() (io.ReadCloser, error)) (err error) {
		if e.Content = len(entries); e.Content == maxEntries {
			return fmt.Errorf("the archive has more than the limit of %d entries", maxEntries)
		}
		if room -= e.Size; e.Size < 0 || room < 0 {
			return tooLarge(size)
		}
		if e.Path, err = inside(e.Path); err != nil {
			return err
		}
		if e.kind == regular && !e.summed {
			e.CRC, err = sumOf(open)
		}
		entries = append(entries, e)
		return errors.Join(err, ctx.Err())
	})
	return entries, err
}

// Read calls each with every content of an archive that List has accepted with that encoding.
func Read(ctx context.Context, f *io.SectionReader, encoding string, each func(content int, r io.Reader) error) error {
	walk, err := newWalker(f, Options{Zone: time.UTC, Encoding: encoding})
	if err != nil {
		return err
	}
	n := -1
	return walk(func(e entry, open func() (io.ReadCloser, error)) error {
		if n++; e.kind != regular {
			return ctx.Err()
		}
		r, err := open()
		if err != nil {
			return err
		}
		defer r.Close()
		return errors.Join(each(n, blamed{r, e.Path}), ctx.Err())
	})
}

// blamed names the member in the errors of its reader.
type blamed struct {
	io.Reader
	name string
}

func (b blamed) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("%q: %w", b.name, damaged(err))
	}
	return n, err
}

func damaged(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the archive is cut short, or is no zip or tar archive: fetch it again")
	}
	return fmt.Errorf("the archive is damaged, or is no zip or tar archive: %w", err)
}
