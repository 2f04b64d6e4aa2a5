package codec

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"filemill/rules/records/stream"
	"filemill/rules/value"
)

type seekable struct{ *strings.Reader }

func (seekable) Close() error { return nil }

func grown(name, text string) Input {
	return Input{Name: name, Size: int64(len(text)), Open: func() (io.ReadCloser, error) { return seekable{strings.NewReader(text)}, nil }}
}

func linesAndTexts(t *testing.T, in Input, span *stream.Span) (all []string) {
	file, err := Open(t.Context(), in, Options{})
	if err == nil {
		err = stream.Each(t.Context(), stream.Within(file, span), func(r *value.Record) error {
			all = append(all, fmt.Sprint(r.Line, ":", r.Text))
			return nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// A file that is read in stretches as it grows gives the records, and the line numbers, of one reading.
func TestReadingGoesOnWhereItStopped(t *testing.T) {
	entry := func(i int) string {
		return fmt.Sprintf("2026-03-01 10:00:00 INFO entry %d é\n", i) + strings.Repeat("  at a.b(C.java:1)\n", i%3)
	}
	for _, c := range []struct {
		name, start string
		record      func(int) string
		count       int
	}{
		{"a.log", "", entry, 4000},
		{"marked.log", "\ufeff", entry, 4000},
		{"large.log", "", func(i int) string { return entry(i) + "  " + strings.Repeat("x", 8000) + "\n" }, 3000},
		{"a.csv", "id,note\r\n", func(i int) string { return fmt.Sprintf("%d,\"two\r\nlines\"\r\n", i) }, 8000},
		{"a.jsonl", "", func(i int) string { return fmt.Sprintf("{\"id\": %d}\n", i) }, 8000},
	} {
		all := bytes.NewBufferString(c.start)
		for i := range c.count {
			all.WriteString(c.record(i))
		}
		text, random := all.String(), rand.New(rand.NewPCG(1, 2))
		sizes := []int{2000 + random.IntN(999), 70_000 + random.IntN(999), len(text) - random.IntN(999) - 1, len(text)}
		var at Place
		var got []string
		for _, size := range sizes {
			in := grown(c.name, text[:size])
			g, err := OpenGrowing(in, Options{}, false)
			if err != nil {
				t.Fatal(err)
			}
			ends, err := g.Ends(t.Context(), at, false)
			if err != nil {
				t.Fatal(c.name, err)
			}
			if at = ends.Entry; size == len(text) {
				at = ends.All
			}
			got = append(got, linesAndTexts(t, in, &stream.Span{From: ends.From, To: at.Position})...)
		}
		if want := linesAndTexts(t, grown(c.name, text), nil); !slices.Equal(got, want) {
			t.Errorf("%s: %d records, want %d", c.name, len(got), len(want))
		}
		g, _ := OpenGrowing(grown(c.name, text[:len(text)-2]+"?\n"), Options{}, false)
		if holds, err := g.Holds([]Place{at}); err != nil || holds[0] {
			t.Errorf("%s holds its bookmark once its end is changed: %v", c.name, err)
		}
	}
}

func TestOnlyTheRestOfAnEntryIsOrphaned(t *testing.T) {
	for name, wrap := range map[string]string{
		"plain.log":  "%s\n",
		"x-json.log": `{"log":"%s\n","stream":"stdout","time":"2026-03-01T10:00:00.123456789Z"}` + "\n",
		"cri.log":    "2026-03-01T10:00:00.123456789Z stdout F %s\n",
	} {
		const entry = "2026-03-01 10:00:00 ERROR it broke"
		for next, want := range map[string]bool{entry: false, "  at a.b(C.java:1)": true, "Traceback (most recent call last):": name != "plain.log"} {
			var ends Ends
			start := strings.Repeat(fmt.Sprintf(wrap, entry), 5)
			for _, text := range []string{start, start + fmt.Sprintf(wrap, next)} {
				g, err := OpenGrowing(grown(name, text), Options{}, false)
				if err == nil {
					ends, err = g.Ends(t.Context(), ends.All, false)
				}
				if err != nil {
					t.Fatal(name, err)
				}
			}
			if ends.Orphaned != want {
				t.Errorf("%s: %q is orphaned: %v", name, next, ends.Orphaned)
			}
		}
	}
}
