package wire

import (
	"encoding/binary"
	"io"

	"github.com/zeebo/xxh3"
)

// blockSize is about how much of a frame is in memory at a time.
const blockSize = 256 << 10

// WriteFrame writes start, and then a frame of what code writes, without holding it all. It returns
// how many bytes that is. code is called twice, since the frame's head has the payload's checksum.
func WriteFrame(w io.Writer, start []byte, code func(*Coder)) (int64, error) {
	sum := &summer{Hasher: xxh3.New()}
	c := &Coder{out: sum}
	code(c)
	c.spill()
	c = &Coder{out: w, data: appendHead(append(c.data, start...), sum.size, sum.Sum64())}
	code(c)
	c.spill()
	return int64(len(start)) + HeadSize + sum.size, c.ioErr
}

// summer hashes and counts what it is given.
type summer struct {
	*xxh3.Hasher
	size int64
}

func (s *summer) Write(p []byte) (int, error) {
	s.size += int64(len(p))
	return s.Hasher.Write(p)
}

func (c *Coder) spill() {
	if c.ioErr == nil && len(c.data) > 0 {
		_, c.ioErr = c.out.Write(c.data)
	}
	c.data = c.data[:0]
}

// FrameAt returns a Coder that reads the frame at an offset in file, without holding it all, and
// where the frame ends. The Coder is nil if the frame is not sound.
func FrameAt(file *io.SectionReader, at int64) (c *Coder, end int64, err error) {
	head := make([]byte, min(HeadSize, file.Size()-at))
	if _, err := io.ReadFull(io.NewSectionReader(file, at, HeadSize), head); err != nil {
		return nil, at, err
	}
	size, ok := FrameSize(head)
	if !ok || at+size > file.Size() {
		return nil, at, nil
	}
	payload, hash := io.NewSectionReader(file, at+HeadSize, size-HeadSize), xxh3.New()
	block := make([]byte, min(size, blockSize))
	if _, err := io.CopyBuffer(hash, payload, block); err != nil || hash.Sum64() != binary.LittleEndian.Uint64(head[4:]) {
		return nil, at, err
	}
	return &Coder{reading: true, in: io.NewSectionReader(payload, 0, payload.Size()), unread: payload.Size(), block: block}, at + size, nil
}

// fill reads on until data has n bytes, or all that are left.
func (c *Coder) fill(n int) {
	if len(c.data) < n && c.unread > 0 {
		c.readBlock(n)
	}
}

func (c *Coder) readBlock(least int) {
	size := int(min(int64(max(least, len(c.block))), c.Left()))
	if size > len(c.block) {
		c.block = make([]byte, size)
	}
	kept := copy(c.block, c.data)
	_, c.ioErr = io.ReadFull(c.in, c.block[kept:size])
	c.data, c.unread = c.block[:size], c.unread-int64(size-kept)
	c.Require(c.ioErr == nil)
}
