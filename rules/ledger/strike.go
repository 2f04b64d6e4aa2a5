package ledger

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"

	"github.com/zeebo/xxh3"

	"filemill/rules/encode"
	"filemill/rules/scratch"
	"filemill/rules/stream"
	"filemill/rules/table"
	"filemill/rules/value"
)

const defaultPartRows = 200_000

// mark is a row's identity and, for a candidate, its number.
type mark struct {
	identity
	row int64
}

const markSize = 32

func (m mark) append(dst []byte) []byte {
	for _, n := range [...]uint64{m.cells.Hi, m.cells.Lo, m.file, uint64(m.row)} {
		dst = binary.LittleEndian.AppendUint64(dst, n)
	}
	return dst
}

func (m mark) key() xxh3.Uint128 { return xxh3.Uint128{Hi: m.cells.Hi + m.file, Lo: m.cells.Lo} }

func eachMark(marks scratch.Content, visit func(mark)) error {
	r := bufio.NewReaderSize(marks.Open(), 64<<10)
	for {
		b, err := r.Peek(markSize)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		word := binary.LittleEndian.Uint64
		visit(mark{identity{xxh3.Uint128{Hi: word(b), Lo: word(b[8:])}, word(b[16:])}, int64(word(b[24:]))})
		_, _ = r.Discard(markSize) // It has been peeked at.
	}
}

// parts divides marks by their cells, so that equal rows meet in one part and
// one part at a time fits in memory.
type parts struct {
	drafts  []scratch.Draft
	buf     []byte
	unfiled bool // some row names no file
	err     error
}

func newParts(space scratch.Space, n int) *parts {
	p := &parts{}
	for range n {
		p.drafts = append(p.drafts, space.Draft())
	}
	return p
}

func (p *parts) add(m mark) {
	p.buf, p.unfiled = m.append(p.buf[:0]), p.unfiled || m.file == 0
	if p.err == nil {
		_, p.err = p.drafts[m.cells.Lo%uint64(len(p.drafts))].Write(p.buf)
	}
}

func (p *parts) done() (contents []scratch.Content, err error) {
	contents = make([]scratch.Content, len(p.drafts))
	for i := 0; i < len(contents) && p.err == nil; i++ {
		contents[i], p.err = p.drafts[i].Done()
	}
	p.drafts = nil
	return contents, p.err
}

// strike marks the candidates that ledger holds. Its columns that no candidate
// has, such as someone's notes, do not count.
func (c *candidates) strike(ctx context.Context, ledger stream.Source) error {
	n := int(c.count)/cmp.Or(c.PartRows, defaultPartRows) + 1
	ours, theirs := newParts(c.space, n), newParts(c.space, n)
	if err := eachMark(c.marks, ours.add); err != nil {
		return err
	}
	offered, err := ours.done()
	if err != nil {
		return err
	}
	known := map[string]bool{}
	for _, name := range c.columns.Names() {
		known[table.Fold(name)] = c.counts(table.Fold(name))
	}
	err = ledger.Run(ctx, stream.Sink{Worker: func() stream.Worker {
		return &marker{parts: theirs, hasher: hasher{counts: func(name string) bool { return known[name] }, sheet: c.Format == encode.XLSX}}
	}})
	if err != nil {
		return err
	}
	held, err := theirs.done()
	c.held = make([]uint64, c.count/64+1)
	counts := map[xxh3.Uint128]int64{}
	for i := 0; i < n && err == nil; i++ {
		err = cmp.Or(ctx.Err(), c.strikePart(offered[i], held[i], counts, false))
		if err == nil && theirs.unfiled {
			err = c.strikePart(offered[i], held[i], counts, true)
		}
	}
	return err
}

// strikePart strikes out one candidate for each held row like it, the earliest
// first. With anyFile it does so for the held rows that name no file, as in a
// table that was begun by hand.
func (c *candidates) strikePart(offered, held scratch.Content, counts map[xxh3.Uint128]int64, anyFile bool) error {
	eachOffered := func(visit func(key xxh3.Uint128, row int64)) error {
		return eachMark(offered, func(m mark) {
			if anyFile {
				if m.file == 0 || c.held[m.row/64]>>(m.row%64)&1 == 1 {
					return
				}
				m.file = 0
			}
			visit(m.key(), m.row)
		})
	}
	clear(counts)
	return cmp.Or(
		eachOffered(func(key xxh3.Uint128, _ int64) { counts[key] = 0 }),
		eachMark(held, func(m mark) {
			if n, ok := counts[m.key()]; ok {
				counts[m.key()] = n + 1
			}
		}),
		eachOffered(func(key xxh3.Uint128, row int64) {
			if n := counts[key]; n > 0 {
				counts[key] = n - 1
				c.held[row/64] |= 1 << (row % 64)
				c.struck++
			}
		}),
	)
}

// marker identifies a chunk of the ledger's rows.
type marker struct {
	hasher
	parts *parts
	found []identity
}

func (m *marker) Record(r *value.Record) error {
	id, err := m.identify(r)
	m.found = append(m.found, id)
	return err
}

func (m *marker) Flush() error {
	for _, id := range m.found {
		m.parts.add(mark{identity: id})
	}
	m.found = m.found[:0]
	return m.parts.err
}
