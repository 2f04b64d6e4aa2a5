package codec

import (
	"strings"
	"testing"

	"filemill/rules/records/stream"
)

func TestYAMLListsAreReadInPieces(t *testing.T) {
	check(t, []reading{
		{about: "anchors and lines", name: "a.yaml", content: "# pets\n- &tom\n  a: 1\n- b: |\n    - x\n\n- <<: *tom\n  c:\n  - 2\n---\n  - 3\n  - 4\n",
			want: `2:a=1 | 4:b="- x\n" | 7:a=1 c=[2] | 11:value=3 | 12:value=4`},
		{about: "a list under a key", name: "a.yaml", content: "pets:\n- a\n- b\n", want: `1:pets=["a","b"]`},
		{about: "a fault further down", name: "a.yaml", content: "- 1\n- 2\n- 3\n- a: b: c\n", fault: "line 4: this is not valid YAML"},
	})
}

func TestYAMLLimitIsForOneItem(t *testing.T) {
	list := strings.Repeat("- "+strings.Repeat("x", 1<<10)+"\n", 5<<10)
	if all, err := records(input("a.yaml", list), Options{}, stream.Sink{}); err != nil || len(all) != 5<<10 || all[len(all)-1].Line != 5<<10 {
		t.Errorf("a list: %d records, %v", len(all), err)
	}
	if _, err := Open(t.Context(), input("a.yaml", "a: 1\n---\nall:\n"+list), Options{}); err == nil || !strings.Contains(err.Error(), "line 2: what starts here is over the limit of 4 MB") {
		t.Errorf("one document: %v", err)
	}
}

func FuzzYAMLPieces(f *testing.F) {
	f.Add("- &a 1\n- b: |+\n   x\n\n- *a\n---\n- 2\n")
	f.Fuzz(func(t *testing.T, text string) {
		// A piece may be refused where the whole is not, as the parser lets a quote run over a line that starts with "- ".
		whole, err := records(input("a.yaml", text), Options{}, stream.Sink{})
		cut, cutErr := records(input("a.yaml", text), Options{chunkSize: 1}, stream.Sink{})
		if err == nil && cutErr == nil && show(whole) != show(cut) {
			t.Fatalf("whole: %s\n  cut: %s", show(whole), show(cut))
		}
	})
}
