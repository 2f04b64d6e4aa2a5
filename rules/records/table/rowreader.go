package table

import (
	"errors"
	"io"

	"filemill/rules/records/stream"
)

// rowBlock is how much a RowReader reads at a time. A merge has many at once.
const rowBlock = 4 << 10

// RowReader reads packed records from scratch space.
type RowReader struct {
	r       io.Reader
	pending string
	block   []byte // if set, it serves for every read, and a row holds only until the next
}

// NewRowReader returns a reader of the rows that AppendRow wrote to r.
func NewRowReader(r io.Reader) *RowReader { return &RowReader{r: r} }

// Next returns the next packed record, which stays valid, or io.EOF.
func (r *RowReader) Next() (row string, err error) {
	if err := r.need(frameSize); err != nil {
		return "", err
	}
	if err := r.need(rowSize(r.pending)); err != nil {
		return "", err
	}
	row, r.pending = cutRow(r.pending)
	return row, nil
}

func (r *RowReader) need(size int) error {
	if len(r.pending) >= size {
		return nil
	}
	block := r.block
	if len(block) < size {
		block = make([]byte, max(size, rowBlock))
	}
	kept := copy(block, r.pending)
	n, err := io.ReadFull(r.r, block[kept:])
	if r.pending = stream.View(block[:kept+n]); len(r.pending) >= size {
		return nil
	}
	if kept > 0 && errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
