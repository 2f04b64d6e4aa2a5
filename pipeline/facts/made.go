package facts

import (
	"errors"
	"io"
	"io/fs"
	"strings"
	"sync"
	"time"

	"filemill/pipeline/plan"
)

// made describes content that a run makes, as the file that it will be.
type made struct {
	born   time.Time
	stamp  func() (plan.Stamp, error)
	bytes  func() (*plan.Content, error) // nil for a copy
	copyOf *Content
	origin string // as in plan.Content
	link   string // of a symlink: its target
}

// Staged returns bytes that are ready, as a file written at the given time.
func Staged(bytes *plan.Content, at time.Time) *Content {
	modified := at
	if !bytes.Modified.IsZero() {
		modified = bytes.Modified
	}
	return Deferred(func() (*plan.Content, error) { return bytes, nil }, bytes.Size, bytes.Mode, modified, at)
}

// Deferred returns content whose bytes are staged only if something reads them.
// bytes may be called more than once.
func Deferred(bytes func() (*plan.Content, error), size int64, mode fs.FileMode, modified, born time.Time) *Content {
	return &Content{ID: lastID.Add(1), made: &made{born: born, bytes: bytes, stamp: func() (plan.Stamp, error) {
		return plan.Stamp{Size: size, Mode: mode, Modified: modified.UnixNano()}, nil
	}}}
}

// Copy returns c as a new file with the same bytes, and the mode and time of like.
func (c *Content) Copy(like *Content) *Content {
	return &Content{ID: lastID.Add(1), made: &made{born: time.Now(), copyOf: c, stamp: func() (plan.Stamp, error) {
		own, errOwn := c.Stat()
		stamp, err := like.Stat()
		return plan.Stamp{Size: own.Size, Mode: stamp.Mode, Modified: stamp.Modified}, errors.Join(errOwn, err)
	}}}
}

// Packed returns c compressed, with the mode and time of like. Most jobs never
// look at the result, and then apply does the work.
func (c *Content) Packed(stage *plan.Stage, how plan.Packing, like *Content) *Content {
	bytes := sync.OnceValues(func() (*plan.Content, error) {
		return Read(c, func(r *io.SectionReader) (*plan.Content, error) {
			return stage.Fill(func(draft io.Writer) error {
				w, err := how.Writer(draft)
				if err != nil {
					return err
				}
				_, err = io.Copy(w, r)
				return errors.Join(err, w.Close())
			})
		})
	})
	return &Content{ID: lastID.Add(1), made: &made{born: time.Now(), bytes: bytes, stamp: func() (plan.Stamp, error) {
		stamp, errStat := like.Stat()
		packed, err := bytes()
		if err = errors.Join(errStat, err); err != nil {
			return plan.Stamp{}, err
		}
		return plan.Stamp{Size: packed.Size, Mode: stamp.Mode, Modified: stamp.Modified}, nil
	}}}
}

// Extended returns c, which has been stamped, with tail after it.
func (c *Content) Extended(stage *plan.Stage, tail *plan.Content) *Content {
	bytes := sync.OnceValues(func() (*plan.Content, error) {
		return Read(c, func(r *io.SectionReader) (*plan.Content, error) {
			return stage.Copy(io.MultiReader(r, tail.Open()))
		})
	})
	now := time.Now()
	return Deferred(bytes, c.stamp.value.Size+tail.Size, 0, now, now)
}

// Bytes returns what to write for content that the run has made, with the mode
// and time of like unless that is nil.
func (c *Content) Bytes(like *Content) (*plan.Content, error) {
	staged, err := c.bytesOf().made.bytes()
	if err != nil || like == nil {
		return staged, err
	}
	stamp, err := like.Stat()
	file := *staged
	file.Mode, file.Modified = stamp.Mode.Perm(), time.Unix(0, stamp.Modified)
	file.Origin = like.Origin()
	return &file, err
}

// NewLink returns a symlink that the run makes.
func NewLink(target string) *Content {
	now := time.Now()
	c := Deferred(func() (*plan.Content, error) {
		content, err := plan.ContentAt(strings.NewReader(target), int64(len(target)))
		content.Link = true
		return content, err
	}, int64(len(target)), fs.ModeSymlink, now, now)
	c.made.link = target
	return c
}

// WithOrigin gives content that has just been made a mark of coming from the internet, and returns it.
func (c *Content) WithOrigin(origin string) *Content {
	c.made.origin = origin
	return c
}

// NewFolder returns what can be known of a folder that the run makes.
func NewFolder() *Content {
	now := time.Now()
	return Deferred(func() (*plan.Content, error) { return &plan.Content{}, nil }, 0, fs.ModeDir, now, now)
}
