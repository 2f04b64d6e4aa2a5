package table

import (
	"context"
	"io"
	"math"

	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// Keep reads src once into scratch space. The result has the same header, and
// can be run any number of times, also at once.
func Keep(ctx context.Context, src stream.Source, space scratch.Space) (stream.Source, error) {
	k := &kept{packing: &packing{}}
	var err error
	k.content, err = scratch.Fill(space, func(w io.Writer) error {
		return src.Run(ctx, stream.Sink{Start: k.start, Worker: func() stream.Worker {
			return &chunkPacker{packing: k.packing, flush: func(rows []byte) error {
				k.size += int64(len(rows))
				_, err := w.Write(rows)
				return err
			}}
		}})
	})
	if err != nil {
		return nil, err
	}
	return k, nil
}

// packing is what it takes to give a source's packed records back.
type packing struct {
	header stream.Header
	packer Packer
}

// start notes the header. Records that had its schema come back with that very
// one, since readers know it by its address.
func (p *packing) start(h stream.Header) error {
	if p.header = h; h.Schema != nil {
		p.packer.Tag(h.Schema)
		p.packer.schemas[0] = h.Schema
	}
	return nil
}

// chunkPacker packs a chunk's records and hands them to flush.
type chunkPacker struct {
	*packing
	flush func(rows []byte) error
	tags  value.Memo[string]
	buf   []byte
}

func (w *chunkPacker) Record(r *value.Record) error {
	w.buf = appendNumbered(w.buf, w.tags.Get(r.Schema, w.packer.Tag), r.Values, r.Line)
	return nil
}

func (w *chunkPacker) Flush() error {
	rows := w.buf
	w.buf = w.buf[:0]
	return w.flush(rows)
}

// kept is a stretch of packed records in scratch space.
type kept struct {
	*packing
	content      scratch.Content
	offset, size int64
}

// Run implements stream.Source.
func (k *kept) Run(ctx context.Context, sink stream.Sink) error {
	return k.packer.run(ctx, io.NewSectionReader(k.content, k.offset, k.size), k.header, sink)
}

// run hands sink the records that p has packed.
func (p *Packer) run(ctx context.Context, packed io.Reader, header stream.Header, sink stream.Sink) error {
	if err := sink.Begin(header); err != nil {
		return err
	}
	return stream.Format{Cut: wholeRows, Parser: p.parser, Limit: math.MaxInt}.Run(ctx, packed, sink)
}

// wholeRows returns how many bytes of text are whole packed records.
func wholeRows(text string) int {
	rest := text
	for len(rest) >= frameSize && rowSize(rest) <= len(rest) {
		_, rest = cutRow(rest)
	}
	return len(text) - len(rest)
}

func (p *Packer) parser() stream.Parser {
	var r value.Record
	return func(c stream.Chunk, emit stream.Emit) error {
		for rows := c.Text; rows != ""; {
			var row string
			row, rows = cutRow(rows)
			p.Unpack(&r, row)
			if err := emit(&r); err != nil {
				return err
			}
		}
		return nil
	}
}
