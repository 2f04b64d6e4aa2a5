package table

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
)

// shareRuns brings each share's packed records together in flat memory. It
// writes them in runs, and then merges those. A run has one piece for each
// share that is in it, in the order of their numbers.
type shareRuns struct {
	budget int
	totals []int64 // bytes of each share in all runs
	runs   Runs

	rows   []byte  // not yet in a run
	shares []int32 // of each of rows
	sizes  []int   // bytes of each share in rows
	run    []byte
}

// label starts a piece.
type label struct {
	share int
	size  int64
}

const labelSize = 12

func (l label) put(dst []byte) {
	binary.LittleEndian.PutUint32(dst, uint32(l.share))
	binary.LittleEndian.PutUint64(dst[4:], uint64(l.size))
}

// add takes a record of a share that has had one, or of the next new share.
func (s *shareRuns) add(share int, row string) error {
	if len(s.rows)+len(row) > s.budget && len(s.rows) > 0 {
		if err := s.spill(); err != nil {
			return err
		}
	}
	if share == len(s.totals) {
		s.totals, s.sizes = append(s.totals, 0), append(s.sizes, 0)
	}
	s.rows, s.shares = append(s.rows, row...), append(s.shares, int32(share))
	s.sizes[share] += len(row)
	return nil
}

// spill writes the records in memory as a run.
func (s *shareRuns) spill() error {
	s.run = slices.Grow(s.run[:0], len(s.rows)+labelSize*len(s.sizes))
	next := s.sizes // Reuses the memory: where in the run each share's next record goes.
	for share, size := range s.sizes {
		if at := len(s.run); size > 0 {
			s.run = s.run[:at+labelSize+size]
			label{share, int64(size)}.put(s.run[at:])
			s.totals[share] += int64(size)
			next[share] = at + labelSize
		}
	}
	rest := stream.View(s.rows)
	for _, share := range s.shares {
		var row string
		row, rest = cutRow(rest)
		next[share] += copy(s.run[next[share]:], row)
	}
	clear(s.sizes)
	s.rows, s.shares = s.rows[:0], s.shares[:0]
	run, err := scratch.Fill(s.runs.Space, func(w io.Writer) error {
		_, err := w.Write(s.run)
		return err
	})
	s.runs.All = append(s.runs.All, run)
	return err
}

// join returns the one run that holds every record.
func (s *shareRuns) join(ctx context.Context) (scratch.Content, error) {
	if err := s.spill(); err != nil {
		return nil, err
	}
	s.rows, s.shares, s.run = nil, nil, nil
	err := s.runs.Reduce(1, fanIn, func(w *bufio.Writer, runs []scratch.Content) error { return s.merge(ctx, w, runs) })
	if err != nil {
		return nil, err
	}
	return s.runs.All[0], nil
}

// merge writes runs as one.
func (s *shareRuns) merge(ctx context.Context, w io.Writer, runs []scratch.Content) error {
	open := make([]pieceReader, len(runs))
	for i, run := range runs {
		open[i].r = bufio.NewReaderSize(run.Open(), min(max(s.budget/len(runs), rowBlock), writeBlock))
		if err := open[i].advance(); err != nil {
			return err
		}
	}
	for share := range s.totals {
		if err := cmp.Or(ctx.Err(), mergePieces(w, open, share)); err != nil {
			return err
		}
	}
	return nil
}

// mergePieces writes as one piece those that are next in their runs and belong to share.
func mergePieces(w io.Writer, open []pieceReader, share int) error {
	whole := label{share: share}
	for i := range open {
		if open[i].share == share {
			whole.size += open[i].size
		}
	}
	if whole.size == 0 {
		return nil
	}
	var spelled [labelSize]byte
	whole.put(spelled[:])
	_, err := w.Write(spelled[:])
	for i := 0; i < len(open) && err == nil; i++ {
		if open[i].share == share {
			err = open[i].copyTo(w)
		}
	}
	return err
}

// pieceReader is a place in a run, just past a label. At the run's end its share is -1.
type pieceReader struct {
	label
	r *bufio.Reader
}

func (p *pieceReader) advance() error {
	b, err := p.r.Peek(labelSize)
	if len(b) == 0 && errors.Is(err, io.EOF) {
		p.share = -1
		return nil
	} else if err != nil {
		return err
	}
	p.label = label{int(binary.LittleEndian.Uint32(b)), int64(binary.LittleEndian.Uint64(b[4:]))}
	_, err = p.r.Discard(labelSize)
	return err
}

// copyTo writes the piece and goes on to the next. Unlike io.CopyN it allocates
// nothing, which counts with millions of small pieces.
func (p *pieceReader) copyTo(w io.Writer) error {
	for p.size > 0 {
		b, err := p.r.Peek(int(min(p.size, int64(p.r.Size()))))
		if err != nil {
			return err
		}
		if _, err := w.Write(b); err != nil {
			return err
		}
		_, _ = p.r.Discard(len(b)) // It has been peeked at.
		p.size -= int64(len(b))
	}
	return p.advance()
}
