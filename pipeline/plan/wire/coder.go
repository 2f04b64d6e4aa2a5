// Package wire is the binary encoding that plans, journals and the index of
// outputs share. Strings are bytes, so any file name survives it.
package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"path/filepath"
	"slices"
)

// ErrDamaged means that bytes are not what was written.
var ErrDamaged = errors.New("it is damaged")

// maxPath is the longest path of any platform.
const maxPath = 32 << 10

// Coder writes values or reads them, through the same calls, so that a layout
// is stated once. The zero value writes. After a fault, reads yield zeros.
type Coder struct {
	data    []byte
	reading bool
	damaged bool
	path    []byte            // the last that was coded
	next    []byte            // room for the one after it
	dirs    map[string]string // the folders that have been read, so that each has one string
	// A frame is too large to hold whole, so its Coder reads from in, or writes to out, a block at a time.
	in     io.Reader
	unread int64 // how much of in is not in data yet
	block  []byte
	out    io.Writer
	ioErr  error
}

// Reader returns a Coder that reads data.
func Reader(data []byte) *Coder { return &Coder{data: data, reading: true} }

// Bytes returns what has been written.
func (c *Coder) Bytes() []byte { return c.data }

// Left returns how many bytes are still to be read.
func (c *Coder) Left() int64 { return int64(len(c.data)) + c.unread }

// Reading reports whether c reads.
func (c *Coder) Reading() bool { return c.reading }

// Require marks the input as damaged unless ok, and reports whether all is well.
func (c *Coder) Require(ok bool) bool {
	if !ok && c.reading {
		c.damaged, c.data, c.unread = true, nil, 0
	}
	return !c.damaged
}

// Err returns ErrDamaged if a read failed or input is left over.
func (c *Coder) Err() error {
	if c.ioErr == nil && (c.damaged || c.reading && c.Left() > 0) {
		return ErrDamaged
	}
	return c.ioErr
}

type integer interface {
	~int | ~int32 | ~int64 | ~uint8 | ~uint32 | ~uint64
}

// Int codes an integer as a signed varint.
func Int[T integer](c *Coder, v *T) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, int64(*v))
		return
	}
	c.fill(binary.MaxVarintLen64)
	n, size := binary.Varint(c.data)
	if *v = 0; c.Require(size > 0 && int64(T(n)) == n) {
		*v, c.data = T(n), c.data[size:]
	}
}

// Flags codes booleans as the bits of one integer, the first lowest.
func (c *Coder) Flags(flags ...*bool) {
	bits := 0
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	if Int(c, &bits); c.reading {
		for i, flag := range flags {
			*flag = bits&(1<<i) != 0
		}
	}
}

// Raw codes bytes whose length both sides know.
func (c *Coder) Raw(b []byte) {
	if c.reading {
		copy(b, c.take(len(b)))
	} else {
		c.data = append(c.data, b...)
	}
}

// Text codes a length and that many bytes.
func (c *Coder) Text(s *string) {
	size := len(*s)
	if Int(c, &size); c.reading {
		*s = string(c.take(size))
	} else {
		c.data = append(c.data, *s...)
	}
}

// Path codes how many bytes s shares with the path before it, then the rest.
func (c *Coder) Path(s *string) {
	if path := c.codePath(*s, ""); c.reading {
		*s = string(path)
	}
}

// SplitPath is Path for one that is kept in two parts: up to and with its last separator, and the rest.
func (c *Coder) SplitPath(dir, name *string) {
	path := c.codePath(*dir, *name)
	if !c.reading {
		return
	}
	cut := bytes.LastIndexByte(path, filepath.Separator) + 1
	known := false
	if *dir, known = c.dirs[string(path[:cut])]; !known {
		if *dir = string(path[:cut]); c.dirs == nil {
			c.dirs = map[string]string{}
		}
		c.dirs[*dir] = *dir
	}
	*name = string(path[cut:])
}

// SkipPath reads past a path.
func (c *Coder) SkipPath() { c.codePath("", "") }

// codePath writes the path dir+name, or reads one. It returns its bytes, which last until the next call.
func (c *Coder) codePath(dir, name string) []byte {
	path, shared := c.next[:0], 0
	if !c.reading {
		path = append(append(path, dir...), name...)
		for most := min(len(path), len(c.path), maxPath); shared < most && path[shared] == c.path[shared]; {
			shared++
		}
	}
	if Int(c, &shared); !c.Require(0 <= shared && shared <= min(len(c.path), maxPath)) {
		return nil
	}
	size := len(path) - shared
	if Int(c, &size); c.reading {
		path = append(append(path, c.path[:shared]...), c.take(size)...)
	} else {
		c.data = append(c.data, path[shared:]...)
	}
	if len(path) > 0 {
		c.path, c.next = path, c.path
	}
	return path
}

func (c *Coder) take(n int) (b []byte) {
	if c.fill(n); c.Require(0 <= n && n <= len(c.data)) {
		b, c.data = c.data[:n], c.data[n:]
	}
	return b
}

// maxList is the most items that a list may have when it is read.
const maxList = 10_000_000

// Count codes the length of a list whose items take at least each bytes, and returns it.
func (c *Coder) Count(count, each int) int {
	if Int(c, &count); !c.Require(0 <= count && count <= maxList && int64(count*each) <= c.Left()) {
		return 0
	}
	return count
}

// Items calls item with each index below count, or until there is a fault.
func (c *Coder) Items(count int, item func(i int)) {
	for i := 0; i < count && !c.damaged; i++ {
		if item(i); c.out != nil && len(c.data) >= blockSize {
			c.spill()
		}
	}
}

// List codes a count and then each item, which must take at least one byte.
func List[T any](c *Coder, list *[]T, item func(*T)) {
	count := c.Count(len(*list), 1)
	if c.reading {
		*list = slices.Grow([]T(nil), min(count, 1<<17)) // A false count must not cost much memory.
	}
	c.Items(count, func(i int) {
		if c.reading {
			var zero T
			*list = append(*list, zero)
		}
		item(&(*list)[i])
	})
}

// Optional codes whether there is a value, and then the value.
func Optional[T any](c *Coder, v **T, item func(*T)) {
	present := *v != nil
	if c.Flags(&present); !present {
		return
	}
	if c.reading {
		*v = new(T)
	}
	item(*v)
}
