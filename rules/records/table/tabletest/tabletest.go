// Package tabletest makes and reads sources of records, for tests and benchmarks.
package tabletest

import (
	"context"
	"io"
	"strings"
	"testing"

	"filemill/rules/lang"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// Chunked returns l as a source that hands one record at a time to parallel workers.
func Chunked(l stream.List) stream.Source {
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		if err := sink.Begin(l.Header); err != nil {
			return err
		}
		parse := func(c stream.Chunk, emit stream.Emit) error {
			if c.Text == "" {
				return nil
			}
			return emit(l.Records[c.Line-1])
		}
		format := stream.Format{ChunkSize: 1, Cut: func(text string) int { return len(text) }, Parser: func() stream.Parser { return parse }}
		return format.Run(ctx, strings.NewReader(strings.Repeat("\n", len(l.Records))), sink)
	})
}

// Generated returns n records that take no memory. line adds to dst the cells of
// record i, with commas between them.
func Generated(header string, n int, line func(dst []byte, i int) []byte) stream.Source {
	schema := &value.Schema{Names: strings.Split(header, ",")}
	format := stream.Format{
		Cut:    func(text string) int { return strings.LastIndexByte(text, '\n') + 1 },
		Parser: func() stream.Parser { return parser(schema) },
	}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		if err := sink.Begin(stream.Header{Schema: schema, Flat: true}); err != nil {
			return err
		}
		return format.Run(ctx, &generator{n: n, line: line}, sink)
	})
}

func parser(schema *value.Schema) stream.Parser {
	r := value.Record{Schema: schema}
	return func(c stream.Chunk, emit stream.Emit) error {
		r.Line = c.Line
		for line := range strings.Lines(c.Text) {
			r.Values = r.Values[:0]
			for cell := range strings.SplitSeq(line[:len(line)-1], ",") {
				r.Values = append(r.Values, value.OfText(cell))
			}
			if err := emit(&r); err != nil {
				return err
			}
			r.Line++
		}
		return nil
	}
}

type generator struct {
	i, n      int
	line      func([]byte, int) []byte
	buf, rest []byte
}

func (g *generator) Read(p []byte) (int, error) {
	if len(g.rest) == 0 {
		if g.i == g.n {
			return 0, io.EOF
		}
		g.buf = append(g.line(g.buf[:0], g.i), '\n')
		g.i, g.rest = g.i+1, g.buf
	}
	n := copy(p, g.rest)
	g.rest = g.rest[n:]
	return n, nil
}

// Collect runs src on as many workers as it likes, and returns what it gives.
func Collect(t testing.TB, src stream.Source) (l stream.List) {
	t.Helper()
	err := src.Run(t.Context(), stream.Sink{
		Start:  func(h stream.Header) error { l.Header = h; return nil },
		Worker: func() stream.Worker { return &collector{all: &l} },
	})
	if err != nil {
		t.Error(err)
	}
	return l
}

type collector struct {
	all   *stream.List
	chunk []*value.Record
}

func (c *collector) Record(r *value.Record) error {
	c.chunk = append(c.chunk, r.Clone())
	return nil
}

func (c *collector) Flush() error {
	c.all.Records, c.chunk = append(c.all.Records, c.chunk...), nil
	return nil
}

// Drain runs src for a sink that does nothing.
func Drain(t testing.TB, src stream.Source, sink stream.Sink) {
	t.Helper()
	sink.Worker = stream.Discard
	if err := src.Run(t.Context(), sink); err != nil {
		t.Fatal(err)
	}
}

// Spy returns src, and stores in seen each sink that it is run for.
func Spy(src stream.Source, seen *stream.Sink) stream.Source {
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		*seen = sink
		return src.Run(ctx, sink)
	})
}

// Expr compiles an expression about a record.
func Expr(t testing.TB, src string) *lang.Expr {
	t.Helper()
	e, err := lang.Compile(src, lang.Config{Records: true})
	if err != nil {
		t.Fatal(err)
	}
	return e
}
