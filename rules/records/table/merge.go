package table

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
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
	entries := stream.View(w.buf)
	w.buf = w.buf[:0]
	return w.sorter.add(entries)
}

// cursor is a place in one sorted run.
type cursor struct {
	rows  *RowReader
	entry string      // holds until the cursor moves
	keys  []value.Key // empty until they are needed
}

// head is the entry at which a run's cursor is.
type head struct {
	rank uint64
	run  int
}

// merger gives the entries of sorted runs in order, and of two equal ones the earlier run's first.
type merger struct {
	sorter  *sorter
	cursors []cursor
	heads   []head // a heap, with the least on top
	given   bool   // next has returned the entry on top
}

func (s *sorter) newMerger(runs []scratch.Content) (*merger, error) {
	m := &merger{sorter: s, cursors: make([]cursor, len(runs))}
	for i, run := range runs {
		m.cursors[i].rows = &RowReader{r: run.Open(), block: make([]byte, min(max(s.Budget/len(runs), rowBlock), writeBlock))}
		h := head{run: i}
		if err := m.advance(&h); err == nil {
			m.heads = append(m.heads, h)
		} else if !errors.Is(err, io.EOF) {
			return nil, err
		}
	}
	for i := len(m.heads)/2 - 1; i >= 0; i-- {
		m.sink(i)
	}
	return m, nil
}

// next returns an entry that holds until the next call, or io.EOF.
func (m *merger) next() (entry string, err error) {
	if m.given && len(m.heads) > 0 {
		if err := m.advance(&m.heads[0]); errors.Is(err, io.EOF) {
			last := len(m.heads) - 1
			m.heads[0], m.heads = m.heads[last], m.heads[:last]
		} else if err != nil {
			return "", err
		}
		m.sink(0)
	}
	if m.given = true; len(m.heads) == 0 {
		return "", io.EOF
	}
	return m.cursors[m.heads[0].run].entry, nil
}

func (m *merger) advance(h *head) (err error) {
	c := &m.cursors[h.run]
	if c.entry, err = c.rows.Next(); err == nil {
		h.rank, c.keys = rankOf(c.entry), c.keys[:0]
	}
	return err
}

// sink moves heads[i] down to its place. With container/heap, the calls would take longer than the comparing.
func (m *merger) sink(i int) {
	heads := m.heads
	for child := 2*i + 1; child < len(heads); i, child = child, 2*child+1 {
		if child+1 < len(heads) && m.isBefore(heads[child+1], heads[child]) {
			child++
		}
		if !m.isBefore(heads[child], heads[i]) {
			return
		}
		heads[i], heads[child] = heads[child], heads[i]
	}
}

func (m *merger) isBefore(a, b head) bool {
	return a.rank < b.rank || a.rank == b.rank && m.breakTie(a.run, b.run)
}

// breakTie is isBefore for two runs whose entries have one rank.
func (m *merger) breakTie(a, b int) bool {
	order := 0
	if x, y := &m.cursors[a], &m.cursors[b]; !sameKeys(x.entry, y.entry) {
		order = m.sorter.compare(m.keysOf(x), m.keysOf(y))
	}
	return order < 0 || order == 0 && a < b
}

func (m *merger) keysOf(at *cursor) []value.Key {
	if len(at.keys) == 0 {
		at.keys = m.sorter.appendKeys(at.keys, at.entry)
	}
	return at.keys
}

// joined reads the texts that next gives as one.
type joined struct {
	next func() (string, error)
	rest string
}

func (j *joined) Read(b []byte) (n int, err error) {
	for n < len(b) && err == nil {
		if j.rest == "" {
			j.rest, err = j.next()
		}
		copied := copy(b[n:], j.rest)
		n, j.rest = n+copied, j.rest[copied:]
	}
	return n, err
}
