// Package twins finds files with the same bytes, and says which of them to keep.
package twins

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"runtime"
	"slices"

	"github.com/zeebo/xxh3"

	"filemill/rules/parallel"
)

// Content is an open file.
type Content interface {
	io.ReaderAt
	io.Closer
}

// Fault is a file that could not be read.
type Fault struct {
	Index int
	Err   error
}

// bufferSize lets what was read stay in the processor's cache until it is hashed.
const bufferSize = 128 << 10

// candidate is a file that so far looks like another.
type candidate struct {
	index int
	size  int64
	sum   xxh3.Uint128 // of all that was read
	err   error
}

func compare(a, b candidate) int {
	return cmp.Or(cmp.Compare(a.size, b.size), cmp.Compare(a.sum.Hi, b.sum.Hi), cmp.Compare(a.sum.Lo, b.sum.Lo))
}

// Find returns the groups of files with equal content, as ascending indexes
// into sizes. Empty files are in none. A file is opened only if another has
// its size, and is read only as far as it still looks like another.
//
// Equal means an equal 128-bit hash: compare the bytes before deleting any.
func Find(ctx context.Context, sizes []int64, open func(index int) (Content, error)) ([][]int, []Fault, error) {
	files := make([]candidate, 0, len(sizes))
	for i, size := range sizes {
		if size > 0 {
			files = append(files, candidate{index: i, size: size})
		}
	}
	var faults []Fault
	from := int64(0)
	for _, to := range [...]int64{4 << 10, 1 << 20, math.MaxInt64} {
		files = slices.Concat(alike(files)...)
		hashAll(ctx, files, from, to, open)
		files = slices.DeleteFunc(files, func(c candidate) bool {
			if c.err != nil {
				faults = append(faults, Fault{c.index, c.err})
			}
			return c.err != nil
		})
		from = to
	}
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	return indexes(alike(files)), faults, nil
}

// alike sorts files and returns the runs of two or more that cannot be told apart yet.
func alike(files []candidate) [][]candidate {
	slices.SortFunc(files, func(a, b candidate) int { return cmp.Or(compare(a, b), a.index-b.index) })
	var groups [][]candidate
	for len(files) > 0 {
		n := 1
		for n < len(files) && compare(files[0], files[n]) == 0 {
			n++
		}
		if n > 1 {
			groups = append(groups, files[:n])
		}
		files = files[n:]
	}
	return groups
}

func indexes(groups [][]candidate) [][]int {
	out := make([][]int, len(groups))
	for i, group := range groups {
		for _, c := range group {
			out[i] = append(out[i], c.index)
		}
	}
	slices.SortFunc(out, func(a, b []int) int { return a[0] - b[0] })
	return out
}

// hashAll adds the bytes between from and to of every file to its sum. The
// files come by size, and the largest go first so that the workers end together.
func hashAll(ctx context.Context, files []candidate, from, to int64, open func(int) (Content, error)) {
	first, _ := slices.BinarySearchFunc(files, from+1, func(c candidate, size int64) int { return cmp.Compare(c.size, size) })
	files = files[first:]
	loop := parallel.Loop{N: len(files), Grain: 1, Workers: runtime.GOMAXPROCS(0)}
	loop.Run(ctx, func(q *parallel.Queue) {
		h := hasher{open: open, buffer: make([]byte, min(bufferSize, to-from))}
		for i := range q.Batches {
			c := &files[len(files)-1-i]
			c.err = h.add(ctx, c, from, min(to, c.size))
		}
	})
}

type hasher struct {
	open   func(int) (Content, error)
	buffer []byte
}

func (h *hasher) add(ctx context.Context, c *candidate, from, to int64) error {
	f, err := h.open(c.index)
	if err != nil {
		return err
	}
	defer f.Close()
	for from < to && ctx.Err() == nil {
		block := h.buffer[:min(int64(len(h.buffer)), to-from)]
		if n, err := f.ReadAt(block, from); n < len(block) {
			if errors.Is(err, io.EOF) {
				return errors.New("the file got shorter while it was read")
			}
			return err
		}
		c.sum = chain(c.sum, xxh3.Hash128(block))
		from += int64(len(block))
	}
	return nil
}

// chain joins the sums of two runs of bytes. Files of one size are cut into the same blocks.
func chain(before, next xxh3.Uint128) xxh3.Uint128 {
	var both [32]byte
	*(*[16]byte)(both[:]), *(*[16]byte)(both[16:]) = before.Bytes(), next.Bytes()
	return xxh3.Hash128(both[:])
}
