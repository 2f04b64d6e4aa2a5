package group_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"filemill/rules/records/codec"
	"filemill/rules/records/scratch/scratchtest"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// orders returns a CSV file of about size bytes.
func orders(size int) []byte {
	r, text := rand.New(rand.NewPCG(1, 1)), []byte("id,day,region,product,qty,amount,note\n")
	for id := 0; len(text) < size; id++ {
		text = fmt.Appendf(text, "%d,2026-%02d-%02d,region %d,product %d,%d,%d.%02d,leave it at the door\n",
			id*7919%100_000_007, 1+r.IntN(12), 1+r.IntN(28), r.IntN(8), r.IntN(50), 1+r.IntN(9), r.IntN(10_000), r.IntN(100))
	}
	return text
}

func BenchmarkRows(b *testing.B) {
	text := orders(100 << 20)
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text)), nil }
	file, err := codec.Open(context.Background(), codec.Input{Name: "orders.csv", Open: open}, codec.Options{})
	if err != nil {
		b.Fatal(err)
	}
	few := []string{"region", "product"}
	for _, c := range []struct {
		name       string
		by, totals []string
	}{
		{"count", nil, []string{`count()`}},
		{"sum", few, []string{`sum(amount)`, `count()`}},
		{"product", few, []string{`sum(amount * qty)`}},
		{"extremes", few, []string{`min(amount)`, `max(day)`}},
		{"percentiles", few, []string{`median(amount)`, `percentile(amount, 95)`}},
		{"distinct", nil, []string{`distinct(id)`}},
		{"keys", []string{"id"}, []string{`sum(amount)`, `count()`}},
	} {
		r := rules(b, c.by, c.totals...)
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if err := stream.Each(context.Background(), r.Rows(picked(r, file), scratchtest.Memory{}), func(*value.Record) error { return nil }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
