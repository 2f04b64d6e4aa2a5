package stream

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"unsafe"
)

// RecordLimit is the most bytes that one line, row or log entry may hold.
const RecordLimit = 16 << 20

// chunkSize shares 1.5 MB among the workers, so that memory does not grow with the cores.
func chunkSize() int { return (1536 << 10) / workers() }

// bufferSize leaves room for the end of the chunk before.
func bufferSize() int { return chunkSize() + 64<<10 }

// A small file touches only the start of its buffer, and the next file reuses it.
var buffers = sync.Pool{New: func() any {
	buf := make([]byte, 0, bufferSize())
	return &buf
}}

func takeBuffer() *[]byte { return buffers.Get().(*[]byte) }

func releaseBuffer(buf *[]byte) {
	if cap(*buf) == bufferSize() {
		buffers.Put(buf)
	}
}

// chunker cuts a reader's text at the ends of records.
type chunker struct {
	Format
	r       io.Reader
	rest    []byte // read, but past the last cut
	started bool
	ended   bool
}

func newChunker(f Format, r io.Reader) *chunker {
	f.Line = cmp.Or(f.Line, 1)
	f.Newline = cmp.Or(f.Newline, '\n')
	f.Limit = cmp.Or(f.Limit, RecordLimit)
	f.ChunkSize = cmp.Or(f.ChunkSize, chunkSize())
	return &chunker{Format: f, r: r}
}

// next reads a chunk into buf. The last one may be empty.
func (c *chunker) next(buf *[]byte) (Chunk, error) {
	*buf = append((*buf)[:0], c.rest...)
	n, err := c.fill(buf)
	if err != nil {
		c.ended = true
		return Chunk{}, err
	}
	data := (*buf)[:n]
	chunk := Chunk{Text: View(data), Line: c.Line, First: !c.started, Last: c.ended}
	c.started = true
	c.rest = append(c.rest[:0], (*buf)[n:]...)
	c.Line += bytes.Count(data, []byte{c.Newline})
	return chunk, nil
}

// fill reads until buf holds a whole record, and returns where to cut it.
func (c *chunker) fill(buf *[]byte) (int, error) {
	for {
		err := c.read(buf, max(c.ChunkSize, min(len(*buf), c.Limit-len(*buf))))
		if errors.Is(err, io.EOF) {
			c.ended = true
			return len(*buf), nil
		}
		if err != nil {
			return 0, err
		}
		if n := c.Cut(View(*buf)); n > 0 {
			return n, nil
		}
		if len(*buf) >= c.Limit {
			return 0, &LineError{c.Line, fmt.Errorf(
				"the record that starts here is over the limit of %d MB; look for a quote or bracket that is never closed, or split it", c.Limit>>20)}
		}
	}
}

// read adds n bytes to buf. Unlike io.ReadFull, it keeps the end of the text
// apart from a reader's own io.ErrUnexpectedEOF, which means a damaged file.
func (c *chunker) read(buf *[]byte, n int) error {
	*buf = slices.Grow(*buf, n)
	for end := len(*buf) + n; len(*buf) < end; {
		got, err := c.r.Read((*buf)[len(*buf):end])
		*buf = (*buf)[:len(*buf)+got]
		if err != nil {
			return err
		}
	}
	return nil
}

// View returns b as a string without copying it. The string holds only as long
// as b is left unchanged.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
