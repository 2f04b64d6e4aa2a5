package codec

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"runtime"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"filemill/rules/parallel"
	"filemill/rules/records/stream"
)

// cursor goes forward through the text, and knows the checksum of a Place where it stands.
type cursor struct {
	g      *Growing
	file   io.Closer
	r      *bufio.Reader
	offset int64
	all    xxh3.Hasher // of the text so far, unless it is a log
	last   []byte      // the last window bytes, if it is a log
}

func (c *cursor) advance(to int64) error {
	if c.r == nil {
		if c.g.Log {
			c.offset = max(0, to-window)
		}
		r, err := c.g.f.textFrom(c.offset)
		if err != nil {
			return err
		}
		c.file, c.r = r, bufio.NewReaderSize(r, min(16<<10, len(c.g.f.head.raw)))
	}
	_, err := io.CopyN(c, c.r, to-c.offset)
	return changedAtEOF(err)
}

// Write moves the cursor over text.
func (c *cursor) Write(text []byte) (int, error) {
	c.pass(stream.View(text))
	return len(text), nil
}

func (c *cursor) pass(text string) {
	c.offset += int64(len(text))
	if !c.g.Log {
		_, _ = c.all.WriteString(text) // It cannot fail.
		return
	}
	c.last = append(c.last, text[max(0, len(text)-window):]...)
	c.last = c.last[:copy(c.last, c.last[max(0, len(c.last)-window):])]
}

func (c *cursor) sum() uint64 {
	if c.g.Log {
		return xxh3.Hash(c.last)
	}
	return c.all.Sum64()
}

func (c *cursor) close() {
	if c.file != nil {
		c.file.Close()
	}
}

// skipToEnd moves a cursor in a large, plain log to where the last record is sure not to have begun.
// It returns the number of line breaks on the way, which it counts on all cores.
func (c *cursor) skipToEnd(ctx context.Context) (int, error) {
	const block = 256 << 10
	f := c.g.f
	blocks := int((f.Size - c.offset - stream.RecordLimit - block) / block)
	if blocks <= 0 || c.g.format != Log || !f.isSeekable() {
		return 0, nil
	}
	var lines atomic.Int64
	var fault atomic.Pointer[error]
	parallel.Loop{N: blocks, Grain: 64, Workers: runtime.GOMAXPROCS(0)}.Run(ctx, func(q *parallel.Queue) {
		buf := make([]byte, block)
		for start, end := range q.Batches {
			r, err := f.textFrom(c.offset + int64(start)*block)
			for i := start; err == nil && i < end; i++ {
				_, err = io.ReadFull(r, buf)
				lines.Add(int64(bytes.Count(buf, []byte{'\n'})))
			}
			if r != nil {
				r.Close()
			}
			if err != nil {
				fault.Store(&err)
			}
		}
	})
	if err := fault.Load(); err != nil {
		return 0, changedAtEOF(*err)
	}
	to := c.offset + int64(blocks)*block
	c.close()
	*c = cursor{g: c.g}
	return int(lines.Load()), c.advance(to)
}
