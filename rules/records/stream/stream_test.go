package stream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"filemill/rules/value"
)

// collector keeps each record as "line:text", and stops at its limit.
type collector struct {
	all     *[]string
	pending []string
	limit   int
}

func (c *collector) Record(r *value.Record) error {
	c.pending = append(c.pending, fmt.Sprint(r.Line, ":", r.Text))
	return nil
}

func (c *collector) Flush() error {
	*c.all, c.pending = append(*c.all, c.pending...), nil
	if c.limit > 0 && len(*c.all) >= c.limit {
		return ErrStop
	}
	return nil
}

func lineFormat(chunkSize int) Format {
	return Format{
		ChunkSize: chunkSize,
		Cut:       func(text string) int { return strings.LastIndexByte(text, '\n') + 1 },
		Parser: func() Parser {
			return func(c Chunk, emit Emit) error {
				for text := range strings.Lines(c.Text) {
					if text = strings.TrimSuffix(text, "\n"); text == "bad" {
						return &LineError{c.Line, errors.New("bad")}
					}
					if err := emit(&value.Record{Line: c.Line, Text: text}); err != nil {
						return err
					}
					c.Line++
				}
				return nil
			}
		},
	}
}

func collect(ctx context.Context, f Format, r io.Reader, limit int) (all []string, workers int, err error) {
	err = f.Run(ctx, r, Sink{Worker: func() Worker { workers++; return &collector{all: &all, limit: limit} }})
	return all, workers, err
}

func numbered(n int) (text string, want []string) {
	for i := range n {
		line := strings.Repeat("x", i%13)
		text += line + "\n"
		want = append(want, fmt.Sprint(i+1, ":", line))
	}
	return text, want
}

func TestOrderAndLinesDoNotDependOnChunks(t *testing.T) {
	text, want := numbered(500)
	for _, size := range []int{1, 2, 7, 64, len(text), 0} {
		got, _, err := collect(t.Context(), lineFormat(size), iotest.HalfReader(strings.NewReader(text)), 0)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("chunks of %d: %d records, %v", size, len(got), err)
		}
	}
}

func TestFirstFaultWinsAndEarlierRecordsAreFlushed(t *testing.T) {
	text, want := numbered(100)
	for _, size := range []int{1, 30, 0} {
		got, _, err := collect(t.Context(), lineFormat(size), strings.NewReader(text+"bad\nx\nbad\n"), 0)
		if err == nil || err.Error() != "line 101: bad" || !slices.Equal(got, want) {
			t.Errorf("chunks of %d: %d records, %v", size, len(got), err)
		}
		if _, _, err := collect(t.Context(), lineFormat(size), strings.NewReader(text+"bad\n"), 5); err != nil {
			t.Errorf("chunks of %d: a fault after the stop was reported: %v", size, err)
		}
	}
}

func TestOneChunkNeedsOneWorker(t *testing.T) {
	if got, workers, _ := collect(t.Context(), lineFormat(0), strings.NewReader("a\nb"), 0); workers != 1 || len(got) != 2 {
		t.Errorf("%d workers, records %q", workers, got)
	}
}

func TestRecordOverTheLimit(t *testing.T) {
	f := lineFormat(1 << 10)
	f.Limit = 1 << 20
	_, _, err := collect(t.Context(), f, strings.NewReader("a\n"+strings.Repeat("x", 2<<20)), 0)
	if err == nil || !strings.HasPrefix(err.Error(), "line 2: the record that starts here is over the limit of 1 MB") {
		t.Errorf("got %v", err)
	}
}

func TestDamageIsNotTakenForTheEnd(t *testing.T) {
	r := io.MultiReader(strings.NewReader("a\n"), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, _, err := collect(t.Context(), lineFormat(0), r, 0); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

func TestCancelledRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := collect(ctx, lineFormat(1), strings.NewReader("a\n"), 0); !errors.Is(err, context.Canceled) {
		t.Errorf("chunks: got %v", err)
	}
	err := Each(ctx, List{Records: []*value.Record{{}}}, func(*value.Record) error { return nil })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("list: got %v", err)
	}
}

func TestListStopsAtAFlush(t *testing.T) {
	var all []string
	list := List{Records: slices.Repeat([]*value.Record{{}}, 3*batch)}
	err := list.Run(t.Context(), Sink{Worker: func() Worker { return &collector{all: &all, limit: 1} }})
	if err != nil || len(all) != batch {
		t.Errorf("%d records, %v", len(all), err)
	}
}
