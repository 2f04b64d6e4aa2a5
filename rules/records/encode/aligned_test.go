package encode_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"filemill/rules/records/encode"
	"filemill/rules/records/encode/display"
	"filemill/rules/value"
)

func TestAligned(t *testing.T) {
	full, long := strings.Repeat("█", 30), strings.Repeat("x", 70)
	for _, c := range []struct {
		name, format, text, bar string
		want                    []string
	}{
		{"numbers", "csv", "name,amount,zip\n東京,1200.5,1\ne\u0301,-3,x\nb,0.125,\n,,3\n", "", []string{
			"name    amount  zip",
			"----  --------  ---",
			"東京  1200.5    1",
			"e\u0301       -3      x",
			"b        0.125",
			"                3"}},
		{"count", "csv", "k,count\na,6000\nb,300\nc,1\nd,0\n", "", []string{
			"k  count", "-  -----", "a   6000  " + full, "b    300  █▌", "c      1  ▏", "d      0"}},
		{"a named bar", "csv", "n,count\n2,5\n1,50\n", "n", []string{
			"n" + strings.Repeat(" ", 34) + "count", "-" + strings.Repeat(" ", 34) + "-----",
			"2  " + full + "      5", "1  " + strings.Repeat("█", 15) + strings.Repeat(" ", 20) + "50"}},
		{"no count", "csv", "count,k\n1.5,a\n2,b\n", "", []string{"count  k", "-----  -", "  1.5  a", "  2    b"}},
		{"text stays text", "jsonl", `{"a\u001b":"x\r\ny\tz ","b":"\u001b[2J\u202e"}` + "\n", "", []string{
			`a\x1b  b`, `-----  -------------`, `x y z  \x1b[2J\u202e`}},
		{"late and nested columns", "jsonl", `{"a":1}` + "\n{}\n" + `{"b":{"c":[1, 2]},"a":null}` + "\n", "", []string{
			"a  b.c", "-  -----", "1", "   [1,2]"}},
		{"a long cell", "csv", "a,b\nx,p\n" + long + ",q\nyy,r\n", "", []string{"a   b", "--  -", "x   p", long + "  q", "yy  r"}},
		{"a long column", "csv", "a,b\n" + long + ",p\n" + long[1:] + ",q\n", "", []string{
			"a" + strings.Repeat(" ", 71) + "b", strings.Repeat("-", 70) + "  -", long + "  p", long[1:] + "   q"}},
		{"no rows", "csv", "a,count\n", "", []string{"a  count"}},
		{"no columns", "json", "[]", "", nil},
	} {
		want := strings.Join(append(c.want, ""), "\n")
		if got := write(t, read(t, c.format, c.text), encode.Options{Format: encode.Aligned, Bar: c.bar}); got != want {
			t.Errorf("%s:\n%s\nwant:\n%s", c.name, got, want)
		}
	}
}

func TestNoExtensionStandsForAligned(t *testing.T) {
	if _, ok := encode.ByExt("table"); ok || encode.Aligned.Ext() != "txt" {
		t.Errorf("by extension: %v; its own is %q", ok, encode.Aligned.Ext())
	}
}

func TestAlignedIgnoresTheLocale(t *testing.T) {
	was := runewidth.DefaultCondition.EastAsianWidth
	defer func() { runewidth.DefaultCondition.EastAsianWidth = was }()
	runewidth.DefaultCondition.EastAsianWidth = true
	if got, want := write(t, read(t, "csv", "a,b\n±°,x\n"), encode.Options{Format: encode.Aligned}), "a   b\n--  -\n±°  x\n"; got != want {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestAnyCellsGiveOneSafeLineARowAndLineUp(t *testing.T) {
	pieces := []string{"a", " ", "東", "😀", "e\u0301", "\n", "\r\n", "\t", "\x1b", "\xff", "\u202e", "1", ".5", "-"}
	narrow := &runewidth.Condition{StrictEmojiNeutral: true}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		var cells []value.Value
		count := 1 + random.IntN(8)
		for range count {
			for range 2 {
				cell := ""
				for range random.IntN(4) {
					cell += pieces[random.IntN(len(pieces))]
				}
				cells = append(cells, value.OfText(cell))
			}
			cells = append(cells, value.OfText("|"))
		}
		out := write(t, rows("a,b,|", cells...), encode.Options{Format: encode.Aligned})
		lines := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
		for _, line := range lines {
			if len(lines) != count+2 || display.Escape(line) != line || strings.HasSuffix(line, " ") || narrow.StringWidth(line) != len(lines[0]) {
				t.Fatalf("seed %d: %q in\n%s", seed, line, out)
			}
		}
	}
}

func TestAlignedWidthsComeFromAllRows(t *testing.T) {
	var in, want strings.Builder
	for i := range 100_001 {
		fmt.Fprintf(&in, "%d,x\n", i)
		fmt.Fprintf(&want, "%6d  x\n", i)
	}
	if write(t, read(t, "csv", "n,k\n"+in.String()), encode.Options{Format: encode.Aligned}) != "     n  k\n------  -\n"+want.String() {
		t.Error("the rows are not padded to the last one's width")
	}
}
