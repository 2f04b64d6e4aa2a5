// Package facts reads what there is to know of a file's bytes: each fact when
// it is first asked for, and only once.
package facts

import (
	"errors"
	"io"
	"io/fs"
	"sync/atomic"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/rules/records/codec"
)

// Content is the bytes of one file, on the disk or staged by the run. It stays
// the same Content wherever the file is planned to go, so what was read of it
// serves every pass and the rehearsal. Its methods are safe for many goroutines.
type Content struct {
	// ID tells the content from every other that the process has met.
	ID           uint64
	disk         Located // nil unless the bytes are in a file on the disk
	made         *made   // nil for a file that is there before the run
	stamp        Lazy[plan.Stamp]
	born         int64 // in nanoseconds since 1970, if that came with the stamp
	read, pinned atomic.Bool
	dear         atomic.Pointer[dearFacts]
}

// Located is an entry on the disk.
type Located interface {
	Path() string
	// Stamp is fsys.LstatBorn of that path.
	Stamp() (stamp plan.Stamp, born int64, err error)
	// OpenStamped is Stamp, and may also open the file: see fsys.Stamper.Open.
	OpenStamped() (file *fsys.Bare, stamp plan.Stamp, born int64, err error)
}

// At is the Located that is only a path.
type At string

// Path implements Located.
func (path At) Path() string { return string(path) }

// Stamp implements Located.
func (path At) Stamp() (plan.Stamp, int64, error) { return fsys.LstatBorn(string(path)) }

// OpenStamped implements Located.
func (path At) OpenStamped() (*fsys.Bare, plan.Stamp, int64, error) {
	stamp, born, err := path.Stamp()
	return nil, stamp, born, err
}

// OnDisk returns the content of the file at a path.
func OnDisk(at Located) *Content { return &Content{ID: lastID.Add(1), disk: at} }

var lastID atomic.Uint64

// Stat returns the file's stamp, as it was when first asked for.
func (c *Content) Stat() (*plan.Stamp, error) {
	_, err := c.stamp.Get(func() (stamp plan.Stamp, err error) {
		if c.made != nil {
			return c.made.stamp()
		}
		stamp, c.born, err = c.disk.Stamp()
		return stamp, err
	})
	return &c.stamp.value, err
}

// Stamped returns the stamp if anything has asked for it, since the plan may then depend on it. Otherwise it returns nil.
func (c *Content) Stamped() *plan.Stamp {
	if c != nil && c.stamp.done && c.stamp.err == nil {
		return &c.stamp.value
	}
	return nil
}

// Path returns where the bytes are on the disk, or "" if the run makes them.
func (c *Content) Path() string {
	if c.disk == nil {
		return ""
	}
	return c.disk.Path()
}

// HasVanished reports whether the file, which a scan has found, was gone by the time it was stamped.
func (c *Content) HasVanished() bool {
	_, err := c.Stat()
	return errors.Is(err, fs.ErrNotExist)
}

// Pin makes Open fail with codec.ErrChanged once the path has another file than was stamped, or none.
func (c *Content) Pin() { c.pinned.Store(true) }

// WasRead reports whether anything has opened the file, so that the plan may depend on its bytes.
func (c *Content) WasRead() bool { return c.read.Load() }

// bytesOf returns the content that c is a copy of, or else c.
func (c *Content) bytesOf() *Content {
	for c.made != nil && c.made.copyOf != nil {
		c = c.made.copyOf
	}
	return c
}

// Reader is an open file.
type Reader interface {
	io.ReadSeekCloser
	io.ReaderAt
}

// Open opens the content, as an *os.File unless it is staged. The file is
// stamped first, so that any later change is seen before the plan is applied.
func (c *Content) Open() (Reader, error) {
	c = c.bytesOf()
	if _, err := c.Stat(); err != nil {
		return nil, err
	}
	if c.made != nil {
		staged, err := c.made.bytes()
		if err != nil {
			return nil, err
		}
		return stagedReader{staged.Section()}, nil
	}
	if err := c.beginRead(); err != nil {
		return nil, err
	}
	f, err := fsys.OpenRegular(c.disk.Path())
	if errors.Is(err, fs.ErrNotExist) && c.pinned.Load() {
		return nil, codec.ErrChanged
	} else if err != nil {
		return nil, err
	}
	if c.pinned.Load() && !fsys.IsFile(f, c.stamp.value) {
		f.Close()
		return nil, codec.ErrChanged
	}
	return f, nil
}

// beginRead refuses a file that reading would download.
func (c *Content) beginRead() error {
	if fsys.InCloud(c.disk.Path()) {
		return &fs.PathError{Op: "open", Path: c.disk.Path(), Err: fsys.ErrInCloud}
	}
	c.read.Store(true)
	return nil
}

type stagedReader struct{ *io.SectionReader }

func (stagedReader) Close() error { return nil }

// ReaderAt is a file that is open for reading at offsets.
type ReaderAt interface {
	io.ReaderAt
	io.Closer
}

// OpenAt is a cheaper Open, for reading a little of very many files. It ignores Pin.
func (c *Content) OpenAt() (ReaderAt, error) {
	if c = c.bytesOf(); c.made != nil {
		return c.Open()
	}
	var f *fsys.Bare
	stamp, err := c.stamp.Get(func() (stamp plan.Stamp, err error) {
		f, stamp, c.born, err = c.disk.OpenStamped()
		return stamp, err
	})
	if f != nil {
		c.read.Store(true)
		return f, nil
	}
	if err != nil || !stamp.Mode.IsRegular() {
		return c.Open()
	}
	if err := c.beginRead(); err != nil {
		return nil, err
	}
	if f, err = fsys.OpenBare(c.disk.Path()); err != nil {
		return nil, err
	}
	return f, nil
}

// Read hands the content, up to the size that it was stamped with, to use.
func Read[T any](c *Content, use func(*io.SectionReader) (T, error)) (result T, err error) {
	f, err := c.OpenAt()
	if err != nil {
		return result, err
	}
	defer f.Close()
	return use(io.NewSectionReader(f, 0, c.bytesOf().stamp.value.Size))
}

// Sum returns the quick checksum of the bytes.
func (c *Content) Sum() (plan.Sum, error) {
	if c = c.bytesOf(); c.made != nil {
		staged, err := c.made.bytes()
		if err != nil {
			return plan.Sum{}, err
		}
		return staged.Sum, nil
	}
	return ensure(&c.facts().sum).Get(func() (plan.Sum, error) {
		return Read(c, func(r *io.SectionReader) (plan.Sum, error) { return plan.SumOf(r) })
	})
}

// Same reports whether both are regular files with the same bytes.
func (c *Content) Same(other *Content) (bool, error) {
	a, errA := c.Stat()
	b, errB := other.Stat()
	if err := errors.Join(errA, errB); err != nil || a.Size != b.Size || (a.Mode|b.Mode)&fs.ModeType != 0 {
		return false, err
	}
	if c.bytesOf() == other.bytesOf() {
		return true, nil
	}
	sumA, errA := c.Sum()
	sumB, errB := other.Sum()
	return sumA == sumB, errors.Join(errA, errB)
}
