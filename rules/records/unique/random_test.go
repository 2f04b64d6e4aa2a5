package unique

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"filemill/rules/records/scratch/scratchtest"
	"filemill/rules/records/stream"
	"filemill/rules/records/table/tabletest"
	"filemill/rules/value"
)

var errTorn = errors.New("torn")

// sample is a record as the reference sees it.
type sample struct {
	*value.Record
	file         int
	key, content string // key is empty if it equals no other
}

// randomInputs returns inputs, and the records of those that can be read.
func randomInputs(r *rand.Rand, rules *Rules) (inputs []Input, torn []bool, all []sample) {
	schema := &value.Schema{Names: []string{"id", "n"}}
	for file := range r.IntN(6) {
		var l stream.List
		line, step := 0, r.IntN(2) // With a step of 0, some records share a line.
		torn = append(torn, r.IntN(5) == 0)
		for range r.IntN(40) {
			id, n := []string{"", " ", "0"}[r.IntN(3)]+[]string{"", "1", "2", "3", "4", "5", "6"}[r.IntN(7)], strconv.Itoa(r.IntN(3))
			line += step + r.IntN(4)
			s := sample{Record: &value.Record{Schema: schema, Line: line, Values: []value.Value{value.OfText(id), value.OfText(n)}}, file: file}
			if s.key, s.content = strings.TrimSpace(id), strings.TrimSpace(id)+","+n; rules.Key == nil {
				s.key = s.content
			}
			if rules.Where != nil && n == "0" {
				s.key = ""
			}
			if l.Records = append(l.Records, s.Record); !torn[file] {
				all = append(all, s)
			}
		}
		src := []stream.Source{l, tabletest.Chunked(l)}[r.IntN(2)]
		if whole := src; torn[file] {
			src = stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error { return cmp.Or(whole.Run(ctx, sink), errTorn) })
		}
		inputs = append(inputs, Input{Records: src})
	}
	return inputs, torn, all
}

func reference(all []sample, files int, last bool) ([]Outcome, [][]*value.Record) {
	kept := map[string]sample{}
	for _, s := range all {
		if _, seen := kept[s.key]; !seen || last {
			kept[s.key] = s
		}
	}
	outcomes, records := make([]Outcome, files), make([][]*value.Record, files)
	for _, s := range all {
		if k, o := kept[s.key], &outcomes[s.file]; s.key == "" || k == s {
			records[s.file] = append(records[s.file], s.Record)
		} else if k.content != s.content {
			if o.Differing++; o.Differing == 1 {
				o.Line, o.KeptIn, o.KeptLine = s.Line, k.file, k.Line
			}
		}
	}
	return outcomes, records
}

func TestApplyAgreesWithAMap(t *testing.T) {
	where := tabletest.Expr(t, "n > 0")
	same := func(a, b *value.Record) bool { return a.Line == b.Line && slices.Equal(a.Values, b.Values) }
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 8))
		rules := &Rules{Last: r.IntN(2) == 0}
		if r.IntN(4) > 0 {
			rules.Key = by("id")
		}
		if r.IntN(3) == 0 {
			rules.Where = where
		}
		inputs, torn, all := randomInputs(r, rules)
		want, records := reference(all, len(inputs), rules.Last)
		got, err := rules.apply(t.Context(), inputs, scratchtest.Memory{}, []int{1, 10, 0}[seed%3])
		if err != nil || len(got) != len(want) {
			t.Fatalf("seed %d: %d outcomes (%v)", seed, len(got), err)
		}
		for i, o := range got {
			if torn[i] {
				want[i].Err = errTorn
			} else if !slices.EqualFunc(tabletest.Collect(t, o.Records).Records, records[i], same) {
				t.Fatalf("seed %d: file %d keeps the wrong records", seed, i)
			}
			if o.Records = nil; o != want[i] {
				t.Fatalf("seed %d, file %d: %+v, want %+v", seed, i, o, want[i])
			}
		}
	}
}

func BenchmarkApply(b *testing.B) {
	padding := strings.Repeat(",abcdefghijklmnopq", 5)
	for _, c := range []struct{ files, records int }{{1, 1e6}, {1, 1e7}, {1e4, 10}} {
		inputs, keys := make([]Input, c.files), c.files*c.records*9/10
		for file := range inputs {
			inputs[file].Records = tabletest.Generated("id,a,b,c,d,e", c.records, func(dst []byte, i int) []byte {
				return append(strconv.AppendInt(dst, int64((file*c.records+i)%keys), 10), padding...)
			})
		}
		b.Run(fmt.Sprintf("files=%d/records=%d", c.files, c.records), func(b *testing.B) {
			defer scratchtest.ReportMemory(b)()
			b.SetBytes(int64(100 * c.files * c.records))
			for b.Loop() {
				outcomes, err := (&Rules{Key: by("id")}).Apply(b.Context(), inputs, scratchtest.Disk(b))
				if err != nil {
					b.Fatal(err)
				}
				for _, o := range outcomes {
					tabletest.Drain(b, o.Records, stream.Sink{})
				}
			}
		})
	}
}
