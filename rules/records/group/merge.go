package group

import (
	"container/heap"
	"context"
	"errors"
	"io"
	"strings"

	"filemill/rules/value"
)

// reader gives a sorted run's next entry, or io.EOF.
type reader func(entry *value.Record) error

// merger gives the groups of sorted runs one at a time, in the order of their keys.
type merger struct {
	ctx  context.Context
	open cursors
	one  *tally
}

func newMerger(ctx context.Context, one *tally, runs []reader) (*merger, error) {
	m := &merger{ctx: ctx, one: one}
	for i, read := range runs {
		c := &cursor{read: read, run: i}
		if err := c.advance(); err == nil {
			heap.Push(&m.open, c)
		} else if !errors.Is(err, io.EOF) {
			return nil, err
		}
	}
	return m, nil
}

func (m *merger) more() bool      { return len(m.open) > 0 }
func (m *merger) nextKey() string { return m.open[0].key }

// next returns a tally whose only group is the next one. It holds until the
// next call, but the values of its results last.
func (m *merger) next() (*tally, error) {
	m.one.reset()
	for key := m.nextKey(); m.more() && m.nextKey() == key; {
		c := m.open[0]
		m.one.merge(c.entry.Values)
		switch err := c.advance(); {
		case err == nil:
			heap.Fix(&m.open, 0)
		case errors.Is(err, io.EOF):
			heap.Pop(&m.open)
		default:
			return nil, err
		}
	}
	return m.one, m.ctx.Err()
}

func (m *merger) each(visit func(entry []value.Value) error) error {
	var entry []value.Value
	for m.more() {
		one, err := m.next()
		if err != nil {
			return err
		}
		entry = one.save(entry, 0)
		if err := visit(entry); err != nil {
			return err
		}
	}
	return nil
}

// cursor is a place in one run.
type cursor struct {
	key   string
	run   int
	entry value.Record
	read  reader
}

func (c *cursor) advance() error {
	err := c.read(&c.entry)
	if err == nil {
		c.key = c.entry.Values[0].String()
	}
	return err
}

// cursors is a heap with the least key on top, the earlier run's on a tie.
type cursors []*cursor

func (c cursors) Len() int      { return len(c) }
func (c cursors) Swap(i, j int) { c[i], c[j] = c[j], c[i] }
func (c *cursors) Push(x any)   { *c = append(*c, x.(*cursor)) }

func (c *cursors) Pop() any {
	*c = (*c)[:len(*c)-1]
	return nil
}

func (c cursors) Less(i, j int) bool {
	order := strings.Compare(c[i].key, c[j].key)
	return order < 0 || order == 0 && c[i].run < c[j].run
}
