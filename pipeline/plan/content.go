package plan

import (
	"io"
	"io/fs"
	"sort"
	"sync"
	"time"

	"github.com/zeebo/xxh3"
)

// Sum is the 128-bit XXH3 of some bytes. It detects change, not forgery.
type Sum [16]byte

// SumOf reads r to its end and returns its Sum.
func SumOf(r io.Reader) (Sum, error) {
	return SumWritten(func(w io.Writer) error {
		_, err := io.Copy(w, r)
		return err
	})
}

// hashers are reused, since one is larger than many a file.
var hashers = sync.Pool{New: func() any { return xxh3.New() }}

// SumWritten returns the Sum of what write writes.
func SumWritten(write func(io.Writer) error) (Sum, error) {
	h := hashers.Get().(*xxh3.Hasher)
	defer hashers.Put(h)
	h.Reset()
	err := write(h)
	return h.Sum128().Bytes(), err
}

// Content is the bytes that a Create or Replace writes. Goroutines may read it at once.
type Content struct {
	Size     int64
	Sum      Sum
	Mode     fs.FileMode // 0: the default, or what the replaced file has
	Modified time.Time   // zero: when it is written
	// Link, in a Create, makes a symlink whose target is the bytes.
	Link bool
	// Origin, if not "", is the system's mark of coming from the internet, for the file to carry.
	Origin string
	parts  []part
}

// part is a stretch of content, and where in the content it ends.
type part struct {
	bytes *io.SectionReader
	end   int64
}

func (c *Content) add(bytes *io.SectionReader) {
	c.Size += bytes.Size()
	c.parts = append(c.parts, part{bytes, c.Size})
}

// summed reads c to give it its Sum.
func (c *Content) summed() (_ *Content, err error) {
	c.Sum, err = SumOf(c.Open())
	return c, err
}

// ContentAt returns the first size bytes of r as content. It reads them once
// now, for their Sum, and again whenever the content is opened.
func ContentAt(r io.ReaderAt, size int64) (*Content, error) {
	c := new(Content)
	c.add(io.NewSectionReader(r, 0, size))
	return c.summed()
}

// Open returns a reader of the content, from its start.
func (c *Content) Open() io.Reader { return c.Section() }

// Section returns a reader of the content that can also seek.
func (c *Content) Section() *io.SectionReader { return io.NewSectionReader(c, 0, c.Size) }

// ReadAt implements io.ReaderAt.
func (c *Content) ReadAt(p []byte, off int64) (n int, err error) {
	if off < 0 {
		return 0, fs.ErrInvalid
	}
	for i := sort.Search(len(c.parts), func(i int) bool { return c.parts[i].end > off }); n < len(p); i++ {
		if i == len(c.parts) {
			return n, io.EOF
		}
		bytes, left := c.parts[i].bytes, c.parts[i].end-off
		want := int(min(left, int64(len(p)-n)))
		got, err := bytes.ReadAt(p[n:n+want], bytes.Size()-left)
		if n, off = n+got, off+int64(got); got < want {
			return n, err
		}
	}
	return n, nil
}
