package ledger

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"

	"github.com/zeebo/xxh3"

	"filemill/rules/records/encode"
	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

const defaultPartRows = 100_000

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

// fanOut is the most parts that marks are divided into at once.
const fanOut = 32

// divide deals marks into n parts by their cells, so that equal rows meet in
// one part. Each depth goes by other bits.
func divide(space scratch.Space, marks scratch.Content, n int, depth uint) (parts []scratch.Content, err error) {
	drafts := make([]scratch.Draft, n)
	for i := range drafts {
		drafts[i] = space.Draft()
	}
	var buf []byte
	unread := eachMark(marks, func(m mark) {
		if buf = m.append(buf[:0]); err == nil {
			_, err = drafts[uint16(m.cells.Lo>>(16*depth))%uint16(n)].Write(buf)
		}
	})
	parts, err = make([]scratch.Content, n), cmp.Or(unread, err)
	for i := 0; i < n && err == nil; i++ {
		parts[i], err = drafts[i].Done()
	}
	return parts, err
}

// striker strikes out the candidates that a ledger holds.
type striker struct {
	*candidates
	unfiled bool // some row of the ledger names no file
	counts  map[xxh3.Uint128]int64
}

// strike marks the candidates that ledger holds. Its columns that no candidate
// has, such as someone's notes, do not count.
func (c *candidates) strike(ctx context.Context, ledger stream.Source) error {
	known := map[string]bool{}
	for _, name := range c.columns.Names() {
		known[table.Fold(name)] = c.counts(table.Fold(name))
	}
	s := &striker{candidates: c, counts: map[xxh3.Uint128]int64{}}
	held, err := scratch.Fill(c.space, func(w io.Writer) error {
		return ledger.Run(ctx, stream.Sink{Worker: func() stream.Worker {
			return &marker{striker: s, out: w, hasher: hasher{counts: func(name string) bool { return known[name] }, sheet: c.Format == encode.XLSX}}
		}})
	})
	if err != nil {
		return err
	}
	c.held = make([]uint64, c.count/64+1)
	return s.compare(ctx, c.marks, held, int(c.count), 0)
}

// compare divides the marks of about that many candidates until a part fits in memory.
func (s *striker) compare(ctx context.Context, offered, held scratch.Content, about int, depth uint) error {
	fit := cmp.Or(s.PartRows, defaultPartRows)
	if about <= fit {
		err := cmp.Or(ctx.Err(), s.strikePart(offered, held, false))
		if err == nil && s.unfiled {
			err = s.strikePart(offered, held, true)
		}
		return err
	}
	n := min(about/fit+1, fanOut)
	ours, err := divide(s.space, offered, n, depth)
	if err != nil {
		return err
	}
	theirs, err := divide(s.space, held, n, depth)
	for i := 0; i < n && err == nil; i++ {
		err = s.compare(ctx, ours[i], theirs[i], about/n, depth+1)
	}
	return err
}

// strikePart strikes out one candidate for each held row like it, the earliest
// first. With anyFile it does so for the held rows that name no file, as in a
// table that was begun by hand.
func (s *striker) strikePart(offered, held scratch.Content, anyFile bool) error {
	c, counts := s.candidates, s.counts
	eachOffered := func(visit func(key xxh3.Uint128, row int64)) error {
		return eachMark(offered, func(m mark) {
			if anyFile && m.file == 0 || c.held[m.row/64]>>(m.row%64)&1 == 1 {
				return
			}
			if anyFile {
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
	striker *striker
	out     io.Writer
	buf     []byte
	unfiled bool
}

func (m *marker) Record(r *value.Record) error {
	id, err := m.identify(r)
	m.buf, m.unfiled = mark{identity: id}.append(m.buf), m.unfiled || id.file == 0
	if format := m.striker.Format; err == nil && (format == encode.CSV || format == encode.TSV) {
		err = m.striker.checkSpelling(&m.hasher, id)
	}
	return err
}

func (m *marker) Flush() error {
	m.striker.unfiled = m.striker.unfiled || m.unfiled
	_, err := m.out.Write(m.buf)
	m.buf = m.buf[:0]
	return err
}
