package table

import (
	"bufio"
	"cmp"
	"io"
	"slices"

	"filemill/rules/records/scratch"
)

// Runs is the sorted runs of an external merge sort, in scratch space.
type Runs struct {
	Space scratch.Space
	Block int               // bytes that are written at a time
	All   []scratch.Content // the earliest first
	out   *bufio.Writer
}

// Add appends a run of what write writes.
func (r *Runs) Add(write func(*bufio.Writer) error) error {
	if r.out == nil {
		r.out = bufio.NewWriterSize(nil, r.Block)
	}
	run, err := scratch.Fill(r.Space, func(w io.Writer) error {
		r.out.Reset(w)
		return cmp.Or(write(r.out), r.out.Flush())
	})
	r.All = append(r.All, run)
	return err
}

// Reduce merges neighbouring runs, fanIn at a time, until no more than most are left.
func (r *Runs) Reduce(most, fanIn int, merge func(w *bufio.Writer, runs []scratch.Content) error) error {
	for len(r.All) > most {
		runs := r.All
		r.All = nil
		for some := range slices.Chunk(runs, fanIn) {
			if err := r.Add(func(w *bufio.Writer) error { return merge(w, some) }); err != nil {
				return err
			}
		}
	}
	return nil
}
