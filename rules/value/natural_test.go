package value_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"filemill/rules/value"
)

func TestCompareText(t *testing.T) {
	sorted := []string{"", "-1", "01a", "1a", "01b", "2", "10", "99999999999999999999998", "99999999999999999999999", "B", "a", "a-", "a1", "a1.2", "a1.10", "a9", "a10", "a_"}
	for i, a := range sorted {
		for j, b := range sorted {
			if got := value.CompareText(a, b); got != cmp.Compare(i, j) {
				t.Errorf("CompareText(%q, %q) = %d", a, b, got)
			}
		}
	}
}

func TestCompareTextIsAnOrder(t *testing.T) {
	dice, texts := rand.New(rand.NewPCG(1, 2)), make([]string, 500)
	for i := range texts {
		for range dice.IntN(6) {
			texts[i] += string("001.9a"[dice.IntN(6)])
		}
	}
	slices.SortFunc(texts, value.CompareText)
	rank := func(text string) uint64 { return value.KeyOf(value.OfText("x"+text), nil).Rank() }
	for i, a := range texts {
		if i > 0 && rank(a) < rank(texts[i-1]) {
			t.Errorf("%q ranks before %q", a, texts[i-1])
		}
		for _, b := range texts[i:] {
			if got := value.CompareText(a, b); got > 0 || got != -value.CompareText(b, a) || (got == 0) != (a == b) {
				t.Fatalf("CompareText(%q, %q) = %d", a, b, got)
			}
		}
	}
}

func TestSortByTextAgreesWithCompareText(t *testing.T) {
	pieces := []string{"", "0", "00", "1", "9", "10", "255", "256", "99999999999999999999", "a", "B", "-", ".jpg", "IMG_", "é", "\x00"}
	dice := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		shared := pieces[dice.IntN(len(pieces))] + pieces[dice.IntN(len(pieces))]
		texts := make([]string, dice.IntN(400))
		for i := range texts {
			texts[i] = shared
			for range dice.IntN(5) {
				texts[i] += pieces[dice.IntN(len(pieces))]
			}
		}
		want := slices.SortedFunc(slices.Values(texts), value.CompareText)
		if value.SortByText(texts, func(s string) string { return s }); !slices.Equal(texts, want) {
			t.Fatalf("got %q\nwant %q", texts, want)
		}
	}
}
