package ledger_test

import (
	"fmt"
	"io"
	"strconv"
	"testing"

	"filemill/rules/records/encode"
	"filemill/rules/records/ledger"
	"filemill/rules/records/scratch"
	"filemill/rules/records/scratch/scratchtest"
	"filemill/rules/records/stream"
	"filemill/rules/records/table/tabletest"
)

// BenchmarkAppend offers a million rows to a ledger that has nine in ten of them.
func BenchmarkAppend(b *testing.B) {
	rest := ",abcdefghijklmnopq,12.50,2026-03-01,orders.csv," + ledger.IfLacking().String()
	rows := func(n int) stream.Source {
		return tabletest.Generated("id,a,b,c,file,", n, func(dst []byte, i int) []byte { return append(strconv.AppendInt(dst, int64(i), 10), rest...) })
	}
	old, err := scratch.Fill(scratchtest.Disk(b), func(w io.Writer) error {
		_, err := ledger.Append(b.Context(), w, rows(900_000), nil, scratchtest.Disk(b), as(encode.CSV))
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	size, _ := io.Copy(io.Discard, old.Open())
	for _, key := range [][]string{nil, {"id"}} {
		b.Run(fmt.Sprint("key=", key), func(b *testing.B) {
			defer scratchtest.ReportMemory(b)()
			o := as(encode.CSV)
			o.Key = key
			for b.Loop() {
				change, err := ledger.Append(b.Context(), io.Discard, rows(1e6), io.NewSectionReader(old, 0, size), scratchtest.Disk(b), o)
				if err != nil || change.Records != 100_000 {
					b.Fatal(change, err)
				}
			}
		})
	}
}
