package table_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"filemill/rules/records/scratch/scratchtest"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/records/table/tabletest"
	"filemill/rules/value"
)

// randomRecords returns records of every kind of value. Their first column is one of so many keys.
func randomRecords(r *rand.Rand, n, keys int) stream.List {
	at := time.Date(1960, 3, 1, 10, 0, 0, 5000, time.FixedZone("", -3*3600))
	cells := []value.Value{{}, value.OfNull(), value.OfText(strings.Repeat("x\n", 3000)), value.OfNumber("1.50"), value.OfBool(false),
		value.OfDate(at), value.OfDateTime(at), value.OfDateTime(time.Unix(0, 0).UTC()), value.OfDuration(-1500 * time.Microsecond),
		value.OfJSON("[1]"), value.OfLevel("WARN"), value.OfStamp("01/02 10:00:00", value.DayFirst, at)}
	schemas := []*value.Schema{{Names: []string{"key", "a"}}, {Names: []string{"key", "b", "a"}}}
	l := stream.List{Header: stream.Header{Schema: schemas[0], Single: r.IntN(2) == 0, Flat: r.IntN(2) == 0}}
	for range n {
		record := &value.Record{Schema: schemas[r.IntN(2)], Line: r.IntN(300), Values: []value.Value{value.OfText(strings.Repeat("k", r.IntN(keys)))}}
		for range record.Schema.Names[1:] {
			record.Values = append(record.Values, cells[r.IntN(len(cells))])
		}
		l.Records = append(l.Records, record)
	}
	return l
}

func expectSame(t *testing.T, src stream.Source, want stream.List) {
	t.Helper()
	got, usual := tabletest.Collect(t, src), want.Header.Schema
	same := func(a, b *value.Record) bool {
		return a.Line == b.Line && slices.Equal(a.Values, b.Values) && slices.Equal(a.Schema.Names, b.Schema.Names) && (a.Schema == usual) == (b.Schema == usual)
	}
	if got.Header != want.Header || !slices.EqualFunc(got.Records, want.Records, same) {
		t.Errorf("%d records under %v differ from the %d under %v", len(got.Records), got.Header, len(want.Records), want.Header)
	}
}

// byFirst routes by the first column, with keys that hold only until the next.
func byFirst() func(*value.Record) (string, error) {
	var buf []byte
	return func(r *value.Record) (string, error) {
		clear(buf)
		buf = append(buf[:0], r.Values[0].String()...)
		return stream.View(buf), nil
	}
}

func TestKeepGivesBackWhatItWasGiven(t *testing.T) {
	for _, n := range []int{0, 1, 3000} {
		want := randomRecords(rand.New(rand.NewPCG(1, 5)), n, 3)
		if n == 1 {
			want.Records[0].Values[1] = value.OfText(strings.Repeat("x", stream.RecordLimit+1))
		}
		kept, err := table.Keep(t.Context(), tabletest.Chunked(want), scratchtest.Memory{})
		if err != nil {
			t.Fatal(err)
		}
		expectSame(t, kept, want)
		expectSame(t, kept, want)
	}
}

func TestSortKeepsValuesAndLines(t *testing.T) {
	want := randomRecords(rand.New(rand.NewPCG(2, 5)), 100, 3)
	want.Header.Schema = nil
	keyed := table.Pick(want, table.Choice{All: true, Columns: []table.Column{{Value: value.OfInt(1)}}})
	expectSame(t, table.Sort(keyed, scratchtest.Memory{}, table.Order{Descending: []bool{false}, Budget: 500}), want)
}

func TestSplitAgreesWithAMap(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 6))
		n, budget := r.IntN(200), []int{1, 300, 20_000, 1 << 20}[seed%4]
		if seed == 0 {
			n = 2100 // more runs than are merged at once
		}
		src := randomRecords(r, n, 1+r.IntN(30))
		var keys []string
		want := map[string][]*value.Record{}
		for _, record := range src.Records {
			key := record.Values[0].String()
			if want[key] = append(want[key], record); len(want[key]) == 1 {
				keys = append(keys, key)
			}
		}
		shares, err := table.SplitWithin(t.Context(), tabletest.Chunked(src), scratchtest.Memory{}, byFirst, len(keys), budget)
		if err != nil || !slices.EqualFunc(shares, keys, func(s table.Share, key string) bool { return s.Key == key }) {
			t.Fatalf("seed %d: %v (%v), want the keys %q", seed, shares, err, keys)
		}
		var readers sync.WaitGroup
		for _, share := range slices.Concat(shares, shares) {
			readers.Go(func() { expectSame(t, share.Records, stream.List{Header: src.Header, Records: want[share.Key]}) })
		}
		readers.Wait()
	}
}

func TestSplitFaults(t *testing.T) {
	src := tabletest.Generated("n", 3, func(dst []byte, i int) []byte { return strconv.AppendInt(dst, int64(i), 10) })
	if _, err := table.Split(t.Context(), src, scratchtest.Memory{}, byFirst, 2); !errors.Is(err, table.ErrTooMany) {
		t.Errorf("three keys of two: %v", err)
	}
	if _, err := table.Split(t.Context(), src, scratchtest.Full{}, byFirst, 3); !errors.Is(err, scratchtest.ErrFull) {
		t.Errorf("a full disk: %v", err)
	}
	lost := errors.New("lost")
	router := func() func(*value.Record) (string, error) {
		return func(*value.Record) (string, error) { return "", lost }
	}
	joined := table.Concat(1, func(int) (stream.Source, error) { return src, nil }, func(_ int, err error) error { return err })
	for _, src := range []stream.Source{src, joined} {
		if _, err := table.Split(t.Context(), src, scratchtest.Memory{}, router, 9); !errors.Is(err, lost) || err.Error() != "line 1: lost" {
			t.Errorf("a router's fault: %v", err)
		}
	}
}

func BenchmarkSplit(b *testing.B) {
	padding := strings.Repeat(",abcdefghijklmnopqr", 5)
	for _, c := range []struct{ files, records, keys int }{{1, 1e6, 10}, {1, 1e6, 1e4}, {1, 1e7, 1e4}, {1e4, 1, 1}} {
		src := tabletest.Generated("key,a,b,c,d,e", c.records, func(dst []byte, i int) []byte {
			return append(strconv.AppendInt(dst, int64(i%c.keys), 10), padding...)
		})
		b.Run(fmt.Sprintf("files=%d/records=%d/keys=%d", c.files, c.records, c.keys), func(b *testing.B) {
			defer scratchtest.ReportMemory(b)()
			b.SetBytes(int64(100 * c.files * c.records))
			space := scratchtest.Disk(b)
			for b.Loop() {
				for range c.files {
					shares, err := table.Split(b.Context(), src, space, byFirst, c.keys)
					if err != nil {
						b.Fatal(err)
					}
					for _, share := range shares {
						tabletest.Drain(b, share.Records, stream.Sink{})
					}
				}
			}
		})
	}
}
