package encode_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"filemill/rules/records/encode"
	"filemill/rules/records/scratch"
	"filemill/rules/records/scratch/scratchtest"
)

func TestSparseRecordsGiveTheTableOfFullOnes(t *testing.T) {
	const keys = 300
	r := rand.New(rand.NewPCG(1, 4))
	var sparse, full strings.Builder
	for i := range 2 * keys {
		var some, all []string
		for key := range keys {
			cell := "null"
			if key == i || key < i && (i%50 == 0 || r.IntN(100) == 0) {
				cell = []string{"7", `"a,b"`, `"x|\"y\"\nz"`, `""`}[r.IntN(4)]
				some = append(some, fmt.Sprintf(`"k%d":%s`, key, cell))
			}
			all = append(all, fmt.Sprintf(`"k%d":%s`, key, cell))
		}
		if some != nil {
			sparse.WriteString("{" + strings.Join(some, ",") + "}\n")
			full.WriteString("{" + strings.Join(all, ",") + "}\n")
		}
	}
	for _, format := range []encode.Format{encode.CSV, encode.Markdown, encode.XLSX} {
		o := encode.Options{Format: format}
		got, want := write(t, read(t, "jsonl", sparse.String()), o), write(t, read(t, "jsonl", full.String()), o)
		if format == encode.XLSX {
			o.Format = encode.CSV
			got, want = write(t, read(t, "xlsx", got), o), write(t, read(t, "xlsx", want), o)
		}
		if got != want {
			t.Errorf("the tables differ as %s", format)
		}
	}
}

// nowhere is scratch space that keeps nothing.
type nowhere struct{}

func (nowhere) Draft() scratch.Draft           { return nowhere{} }
func (nowhere) Write(b []byte) (int, error)    { return io.Discard.Write(b) }
func (nowhere) Done() (scratch.Content, error) { return scratchtest.Memory{}.Draft().Done() }

func TestEmptyCellsTakeNoMemory(t *testing.T) {
	var lines strings.Builder
	for i := range 16_000 {
		fmt.Fprintf(&lines, "{\"k%d\":1}\n", i)
	}
	src := read(t, "jsonl", lines.String())
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	table, err := encode.Gather(t.Context(), src, nowhere{}, encode.Options{Format: encode.CSV})
	runtime.ReadMemStats(&after)
	if spent := (after.TotalAlloc - before.TotalAlloc) >> 20; err != nil || table.Records() != 16_000 || spent > 48 {
		t.Errorf("%d records took %d MB: %v", table.Records(), spent, err)
	}
}
