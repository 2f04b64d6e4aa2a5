package table

import (
	"container/heap"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"filemill/rules/records/scratch"
	"filemill/rules/value"
)

// sortWorker packs a chunk's records as a sorter's entries.
type sortWorker struct {
	sorter *sorter
	tags   value.Memo[string]
	keys   []value.Value
	buf    []byte
	fits   value.Memo[bool]
	uneven bool
}

func (w *sortWorker) tag(s *value.Schema) string { return w.sorter.packer.Tag(w.sorter.withoutKeys(s)) }

func (w *sortWorker) isAsHeader(s *value.Schema) bool {
	return w.sorter.schema != nil && slices.Equal(s.Names, w.sorter.schema.Names)
}

func (w *sortWorker) Record(r *value.Record) error {
	w.uneven = w.uneven || !w.fits.Get(r.Schema, w.isAsHeader) || hasObject(r.Values)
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
	w.buf = binary.LittleEndian.AppendUint64(append(w.buf, 0, 0, 0, 0), w.sorter.rank(w.keys))
	w.buf = AppendRow(w.buf, "", w.keys)
	w.buf = appendNumbered(w.buf, w.tags.Get(r.Schema, w.tag), r.Values[:cells], r.Line)
	binary.LittleEndian.PutUint32(w.buf[at:], uint32(len(w.buf)-at))
	return nil
}

func (w *sortWorker) Flush() error {
	w.sorter.uneven = w.sorter.uneven || w.uneven
	entries := string(w.buf)
	w.buf = w.buf[:0]
	return w.sorter.add(entries)
}

// cursor is a place in one sorted run.
type cursor struct {
	rows  *RowReader
	run   int
	entry string
	rank  uint64
	keys  []value.Key // empty until they are needed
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
	a, b := c.all[i], c.all[j]
	if a.rank != b.rank {
		return a.rank < b.rank
	}
	order := 0
	if !sameKeys(a.entry, b.entry) {
		order = c.sorter.compare(c.keysOf(a), c.keysOf(b))
	}
	return order < 0 || order == 0 && a.run < b.run
}

func (c *cursors) keysOf(at *cursor) []value.Key {
	if len(at.keys) == 0 {
		at.keys = c.sorter.appendKeys(at.keys, at.entry)
	}
	return at.keys
}

func (s *sorter) advance(c *cursor) (more bool, err error) {
	if c.entry, err = c.rows.Next(); errors.Is(err, io.EOF) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	c.rank, c.keys = rankOf(c.entry), c.keys[:0]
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
