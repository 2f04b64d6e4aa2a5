package plan

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"testing/iotest"
)

func TestJoinedContentReadsAsItsParts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	stage := NewStage(t.TempDir())
	defer stage.Close()
	must := func(c *Content, err error) *Content {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
	for _, count := range []int{0, 1, 2, 9, 3000} {
		var want []byte
		var parts []*Content
		for i := range count {
			data := bytes.Repeat([]byte{byte(i)}, random.IntN(5))
			if want = append(want, data...); i%3 == 0 {
				parts = append(parts, must(ContentAt(bytes.NewReader(data), int64(len(data)))))
				continue
			}
			draft := stage.Draft()
			_, _ = draft.Write(data) // Done reports what goes wrong with so little.
			parts = append(parts, must(draft.Done()))
		}
		staged := stage.size
		joined := must(Join(must(Join(parts[:count/2]...)), must(Join(parts[count/2:]...))))
		if sum, _ := SumOf(bytes.NewReader(want)); joined.Sum != sum || joined.Size != int64(len(want)) || stage.size != staged {
			t.Errorf("%d parts: size %d of %d, the stage grew by %d, sums %x and %x", count, joined.Size, len(want), stage.size-staged, joined.Sum, sum)
		}
		if err := iotest.TestReader(joined.Section(), want); err != nil {
			t.Errorf("%d parts: %v", count, err)
		}
		if n, err := joined.ReadAt(make([]byte, len(want)+1), 0); n != len(want) || err == nil {
			t.Errorf("%d parts: reading past the end gave %d, %v", count, n, err)
		}
	}
}
