package facts

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/rules/content/media"
)

// dearFacts are those that cost more than a stat. They are kept outside Content,
// because most files of a large run need none.
type dearFacts struct {
	born, taken atomic.Pointer[Lazy[time.Time]]
	hash, mime  atomic.Pointer[Lazy[string]]
	sum         atomic.Pointer[Lazy[plan.Sum]]
	survey      atomic.Pointer[Lazy[fsys.Survey]]
	exif, audio atomic.Pointer[Lazy[media.Tags]]
	text        atomic.Pointer[heldText]
}

func (c *Content) facts() *dearFacts { return ensure(&c.dear) }

// readOnce reads a fact of the bytes. A folder has none.
func readOnce[T any](c *Content, into *atomic.Pointer[Lazy[T]], read func(*io.SectionReader) (T, error)) (none T, err error) {
	if stamp, err := c.Stat(); err != nil || stamp.Mode.IsDir() {
		return none, err
	}
	return ensure(into).Get(func() (T, error) { return Read(c, read) })
}

// Hash returns the SHA-256 of the bytes.
func (c *Content) Hash() (string, error) {
	return readOnce(c, &c.bytesOf().facts().hash, func(r *io.SectionReader) (string, error) {
		h := sha256.New()
		_, err := io.Copy(h, r)
		return hex.EncodeToString(h.Sum(nil)), err
	})
}

// MIME returns the media type that the bytes show.
func (c *Content) MIME() (string, error) {
	return readOnce(c, &c.facts().mime, func(r *io.SectionReader) (string, error) { return media.MIME(r) })
}

// Exif returns the tags of a photo whose name ends in ext.
func (c *Content) Exif(ext string) (media.Tags, error) {
	return readOnce(c, &c.facts().exif, func(r *io.SectionReader) (media.Tags, error) { return media.Exif(ext, r) })
}

// Audio returns the tags of a track, given the job's encoding.
func (c *Content) Audio(encoding string) (media.Tags, error) {
	return readOnce(c, &c.facts().audio, func(r *io.SectionReader) (media.Tags, error) { return media.Audio(r, encoding) })
}

// Taken returns when a photo or video whose name ends in ext was shot, or the zero time.
func (c *Content) Taken(ext string, zone *time.Location) (time.Time, error) {
	if kind := media.Type(ext); kind != "images" && kind != "video" && kind != "other" {
		return time.Time{}, nil
	}
	return readOnce(c, &c.facts().taken, func(r *io.SectionReader) (time.Time, error) { return media.Taken(ext, r, zone) })
}

// Born returns when the file was made, or the zero time if its disk does not keep that.
func (c *Content) Born() (time.Time, error) {
	_, err := c.Stat()
	if c.born != 0 {
		return time.Unix(0, c.born), err
	}
	return ensure(&c.facts().born).Get(func() (time.Time, error) {
		if c.made != nil {
			return c.made.born, err
		}
		if born, ok := fsys.Born(c.disk.Path()); ok {
			return born, err
		}
		return time.Time{}, err
	})
}

// Origin returns the mark that the system puts on a downloaded file, or "".
func (c *Content) Origin() string {
	if c.made != nil {
		return c.made.origin
	}
	return fsys.Origin(c.disk.Path())
}

// Link returns the target of a symlink, and "" for anything else.
func (c *Content) Link() string {
	if c.made != nil {
		return c.made.link
	}
	target, _ := fsys.Disk{}.Readlink(c.disk.Path()) // It fails for what is no link.
	return target
}

// Identity tells the file from every other, also from a later one that is given its
// inode. It stays the same when the file is renamed, and on most disks when it is written to.
func (c *Content) Identity() uint64 {
	stamp, _ := c.Stat() // A file that is not there has an identity that no other has.
	born, _ := c.Born()
	if born.IsZero() {
		born = time.Unix(0, stamp.Modified)
	}
	key := fmt.Sprint(stamp.Inode, born.UnixNano())
	if stamp.Inode == 0 {
		key += cmp.Or(c.Path(), fmt.Sprint(c.ID))
	}
	return xxh3.HashString(key)
}

// Arrived returns the later of when the file was made and when it was last written.
func (c *Content) Arrived() (time.Time, error) {
	born, err := c.Born()
	if modified := time.Unix(0, c.stamp.value.Modified); modified.After(born) {
		return modified, err
	}
	return born, err
}

// Survey returns what lies below a folder. A file has nothing.
func (c *Content) Survey() (fsys.Survey, error) {
	if stamp, err := c.Stat(); err != nil || !stamp.Mode.IsDir() || c.made != nil {
		return fsys.Survey{}, err
	}
	return ensure(&c.facts().survey).Get(func() (fsys.Survey, error) { return fsys.SurveyOf(fsys.Disk{}, c.disk.Path()) })
}
