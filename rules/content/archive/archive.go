// Package archive lists and reads zip, 7z, rar and tar archives. Every path that it
// hands out is relative, distinct, and stays inside the folder it is joined to.
package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"strings"
	"time"

	"filemill/rules/content/compression"
	"filemill/rules/parallel"
)

// The limits on one archive.
const (
	maxEntries = 200_000
	maxSize    = 64 << 30 // Google Takeout makes parts of up to 50 GB.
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
	// Link, if not "", is the target of a symlink to make. The fields above then
	// describe the file at which it ends, and Content is NoContent if that is none.
	Link string
}

// NoContent is the Content of a link to a folder or to nothing.
const NoContent = -1

// Archive is what an archive unpacks to.
type Archive struct {
	Files   []File
	Folders []string // those that the archive lists
	Notes   []string // what is not unpacked as the archive has it
	// LeftOut counts the entries that are not unpacked at all: devices, pipes,
	// and links that can be neither made nor copied. Each has a note.
	LeftOut int
	// Top is the one folder that holds everything, if there is one and no link needs the way above it.
	Top string
	// Unused counts the last of the volumes that were given, which are no part of it.
	Unused int
}

// Options say where an archive is unpacked.
type Options struct {
	Zone      *time.Location // for a zip's times, which have none
	FoldsCase bool           // README and readme are one name there
	Encoding  string         // of the names that are not UTF-8
	Links     bool           // symlinks can be made; otherwise one to a file becomes a copy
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
	kind    kind
	target  string // of a link
	summed  bool   // CRC is set
	anyTime bool   // its opener also holds after the visit, and beside those of others
}

// opener opens a member's content.
type opener func() (io.ReadCloser, error)

// walker calls visit with each member, and a way to its content that holds during the call.
type walker func(visit func(entry, opener) error) error

// newWalker tells the format by the first bytes. A walk to the end sets unused, as in Archive.
func newWalker(v Volumes, o Options, unused *int) (walker, error) {
	f := v.apart()[0]
	var head [max(compression.MagicSize, len(rarMagic)+1)]byte
	if _, err := f.ReadAt(head[:], 0); err != nil {
		return nil, damaged(err)
	}
	*unused = len(v.apart()) - 1
	switch magic := string(head[:]); {
	case strings.HasPrefix(magic, rarMagic):
		return rarWalker(v, head[len(rarMagic)] == 0, o, unused), nil
	case strings.HasPrefix(magic, sevenZipMagic):
		return sevenZipWalker(f, o.Encoding)
	case isSpanned(f):
		return nil, errSpanned
	case magic[:4] == "PK\x03\x04" || magic[:4] == "PK\x05\x06" || magic[:4] == "PK\x07\x08":
		return zipWalker(f, o)
	default:
		return tarWalker(f, magic, o.Encoding), nil
	}
}

// List says what an archive unpacks to. It refuses one that is damaged,
// encrypted, past a limit, or reaches outside its folder.
func List(ctx context.Context, v Volumes, o Options) (*Archive, error) {
	a := &Archive{}
	walk, err := newWalker(v, o, &a.Unused)
	if err != nil {
		return nil, v.explained(err)
	}
	entries, err := walk.list(ctx, v.Size())
	if err != nil {
		return nil, v.explained(err)
	}
	if err := a.addEntries(entries, o); err != nil {
		return nil, err
	}
	room := roomFor(v.Size())
	for _, file := range a.Files { // The links that become copies count too.
		if file.Link != "" {
			continue
		}
		if room -= file.Size; room < 0 {
			return nil, tooLarge(v.Size())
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
	err := walk(func(e entry, open opener) (err error) {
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
// Those of a zip are read side by side, so each may be called on several goroutines at once.
func Read(ctx context.Context, v Volumes, encoding string, each func(content int, r io.Reader) error) error {
	walk, err := newWalker(v, Options{Zone: time.UTC, Encoding: encoding}, new(int))
	if err != nil {
		return err
	}
	var later []func() error
	count := 0
	err = walk(func(e entry, open opener) error {
		n, path := count, e.Path
		read := func() error {
			r, err := open()
			if err != nil {
				return err
			}
			defer r.Close()
			return errors.Join(each(n, namedReader{r, path}), ctx.Err())
		}
		switch count++; {
		case e.kind != regular:
		case e.anyTime:
			later = append(later, read)
		default:
			return read()
		}
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	return cmp.Or(sideBySide(ctx, later), ctx.Err())
}

// sideBySide does the work on several cores, and returns the error that doing it in order would.
func sideBySide(ctx context.Context, work []func() error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	errs := make([]error, len(work))
	parallel.Loop{N: len(work), Grain: 32, Workers: min(runtime.GOMAXPROCS(0), 4)}.Run(ctx, func(q *parallel.Queue) {
		for start, end := range q.Batches {
			for i := start; i < end; i++ {
				if errs[i] = work[i](); errs[i] != nil {
					stop()
					return
				}
			}
		}
	})
	return cmp.Or(errs...)
}

// namedReader names the member in the errors of its reader.
type namedReader struct {
	io.Reader
	name string
}

func (r namedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // Only a bare EOF is the end.
		err = fmt.Errorf("%q: %w", r.name, damaged(err))
	}
	return n, err
}

// refusal is an error that says its cause already.
type refusal struct{ error }

var (
	errCutShort  = refusal{errors.New("the archive is cut short, or is no zip, 7z, rar or tar archive: fetch it again")}
	errEncrypted = refusal{errors.New("the archive is encrypted: unpack it with a program that asks for the password")}
	errChecksum  = errors.New("checksum error")
)

func damaged(err error) error {
	if known, ok := errors.AsType[refusal](err); ok {
		return known
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return fmt.Errorf("the archive is damaged, or is no zip, 7z, rar or tar archive: %w", err)
}
