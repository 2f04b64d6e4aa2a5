package table

import (
	"container/heap"
	"context"
	"encoding/binary"
	"errors"
	"io"

	"filemill/rules/records/scratch"
	"filemill/rules/value"
)

// sortWorker packs a chunk's records as a sorter's entries.
type sortWorker struct {
	sorter *sorter
	tags   value.Memo[string]
	keys   []value.Value
	buf    []byte
}

func (w *sortWorker) tag(s *value.Schema) string { return w.sorter.packer.Tag(w.sorter.withoutKeys(s)) }

func (w *sortWorker) Record(r *value.Record) error {
	cells := len(r.Values) - len(w.sorter.Descending)
	w.keys = append(w.keys[:0], r.Values[cells:]...)
	for i, k := range w.keys {
		if k.Kind() != value.Stamp {
			continue
		}
		if t, ok := k.Time(w.sorter.Zone); ok {
			w.keys[i] = value.OfDateTime(t) // It is parsed here, in parallel, and not at every merge.
		}
	}
	at := len(w.buf)
	w.buf = AppendRow(append(w.buf, 0, 0, 0, 0), "", w.keys)
	w.buf = appendNumbered(w.buf, w.tags.Get(r.Schema, w.tag), r.Values[:cells], r.Line)
	binary.LittleEndian.PutUint32(w.buf[at:], uint32(len(w.buf)-at))
	return nil
}

func (w *sortWorker) Flush() error {
	entries := string(w.buf)
	w.buf = w.buf[:0]
	return w.sorter.add(entries)
}

// cursor is a place in one sorted run.
type cursor struct {
	rows  *RowReader
	run   int
	entry string
	keys  []value.Key
}

// cursors is a heap with the least entry on top, the earlier run's on a tie.
type cursors struct {
	sorter *sorter
	all    []*cursor
}

func (c *cursors) Len() int      { return len(c.all) }
func (c *cursors) Swap(i, j int) { c.all[i], c.all[j] = c.all[j], c.all[i] }
func (c *cursors) Push(x any)    { c.all = append(c.all, x.(*cursor)) }

func (c *cursors) Pop() any {
	c.all = c.all[:len(c.all)-1]
	return nil
}

func (c *cursors) Less(i, j int) bool {
	order := c.sorter.compare(c.all[i].keys, c.all[j].keys)
	return order < 0 || order == 0 && c.all[i].run < c.all[j].run
}

func (s *sorter) advance(c *cursor) (more bool, err error) {
	if c.entry, err = c.rows.Next(); errors.Is(err, io.EOF) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	c.keys = s.appendKeys(c.keys[:0], c.entry)
	return true, nil
}

// merge visits the entries of sorted runs in order.
func (s *sorter) merge(ctx context.Context, runs []scratch.Content, visit func(entry string) error) error {
	open := &cursors{sorter: s}
	for i, run := range runs {
		c := &cursor{rows: NewRowReader(run.Open()), run: i}
		if more, err := s.advance(c); err != nil {
			return err
		} else if more {
			heap.Push(open, c)
		}
	}
	for open.Len() > 0 && ctx.Err() == nil {
		if err := visit(open.all[0].entry); err != nil {
			return err
		}
		more, err := s.advance(open.all[0])
		switch {
		case err != nil:
			return err
		case more:
			heap.Fix(open, 0)
		default:
			heap.Pop(open)
		}
	}
	return ctx.Err()
}
