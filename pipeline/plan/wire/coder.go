// Package wire is the binary encoding that plans, journals and the index of
// outputs share. Strings are bytes, so any file name survives it.
package wire

import (
	"encoding/binary"
	"errors"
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
	path    string // the last that went through Path
}

// Reader returns a Coder that reads data.
func Reader(data []byte) *Coder { return &Coder{data: data, reading: true} }

// Writer returns a Coder that writes, with room for size bytes.
func Writer(size int) *Coder { return &Coder{data: make([]byte, 0, size)} }

// Bytes returns what has been written, or is still to be read.
func (c *Coder) Bytes() []byte { return c.data }

// Require marks the input as damaged unless ok, and reports whether all is well.
func (c *Coder) Require(ok bool) bool {
	if !ok && c.reading {
		c.damaged, c.data = true, nil
	}
	return !c.damaged
}

// Err returns ErrDamaged if a read failed or input is left over.
func (c *Coder) Err() error {
	if c.damaged || c.reading && len(c.data) > 0 {
		return ErrDamaged
	}
	return nil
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
func (c *Coder) Text(s *string) { c.rest("", s) }

// Path codes how many bytes s shares with the path before it, then the rest.
func (c *Coder) Path(s *string) {
	shared := 0
	for !c.reading && shared < min(len(*s), len(c.path), maxPath) && (*s)[shared] == c.path[shared] {
		shared++
	}
	if Int(c, &shared); !c.Require(0 <= shared && shared <= min(len(c.path), maxPath)) {
		return
	}
	if c.rest(c.path[:shared], s); *s != "" {
		c.path = *s
	}
}

func (c *Coder) rest(prefix string, s *string) {
	size := len(*s) - len(prefix)
	if Int(c, &size); c.reading {
		*s = prefix + string(c.take(size))
	} else {
		c.data = append(c.data, (*s)[len(prefix):]...)
	}
}

func (c *Coder) take(n int) (b []byte) {
	if c.Require(0 <= n && n <= len(c.data)) {
		b, c.data = c.data[:n], c.data[n:]
	}
	return b
}

// maxList is the most items that a list may have when it is read.
const maxList = 10_000_000

// List codes a count and then each item, which must take at least one byte.
func List[T any](c *Coder, list *[]T, item func(*T)) {
	count := len(*list)
	if Int(c, &count); c.reading {
		if *list = nil; count == 0 || !c.Require(0 < count && count <= min(len(c.data), maxList)) {
			return
		}
		*list = make([]T, 0, min(count, 1<<17)) // A false count must not cost memory.
	}
	for i := 0; i < count && !c.damaged; i++ {
		if c.reading {
			var zero T
			*list = append(*list, zero)
		}
		item(&(*list)[i])
	}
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
