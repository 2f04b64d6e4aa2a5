package group_test

import (
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"filemill/rules/lang"
	"filemill/rules/value"
)

func randomNumber(r *rand.Rand) string {
	sign := []string{"", "-"}[r.IntN(2)]
	switch r.IntN(8) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("%s%d%d.%d", sign, r.Uint64(), r.Uint64(), r.IntN(100))
	case 2:
		return fmt.Sprint(sign, 999_999_999_999_999-r.Int64N(9))
	case 3:
		return fmt.Sprintf("%s0.%0*d", sign, 1+r.IntN(14), r.IntN(10))
	case 4:
		return fmt.Sprint(sign, r.IntN(9), "e", r.IntN(9)-4)
	default:
		return fmt.Sprintf("%s%.*f", sign, r.IntN(4), float64(r.IntN(40))/4)
	}
}

func ratOf(text string) *big.Rat {
	r, _ := new(big.Rat).SetString(text)
	return r
}

// reference works out the totals of TestAgainstReference for one group's cells.
func reference(all []string) string {
	cells := slices.DeleteFunc(slices.Clone(all), func(s string) bool { return s == "" })
	if len(cells) == 0 {
		return fmt.Sprint(len(all), "|0|0|0|||||||")
	}
	sum, n, byValue := new(big.Rat), int64(len(cells)), func(a, b string) int { return ratOf(a).Cmp(ratOf(b)) }
	decimals := 0
	for _, c := range cells {
		sum.Add(sum, ratOf(c))
		_, fraction, _ := strings.Cut(c, ".")
		decimals = max(decimals, len(fraction))
	}
	needed, _ := sum.FloatPrec()
	sorted := slices.SortedFunc(slices.Values(cells), byValue)
	percentile := func(p int64) string {
		at, part := p*(n-1)/100, p*(n-1)%100
		low := new(big.Rat).Mul(ratOf(sorted[at]), big.NewRat(100-part, 100))
		high := new(big.Rat).Mul(ratOf(sorted[min(at+1, n-1)]), big.NewRat(part, 100))
		return lang.Decimal(low.Add(low, high)).String()
	}
	return strings.Join([]string{
		fmt.Sprint(len(all)), fmt.Sprint(n), sum.FloatString(max(decimals, needed)), fmt.Sprint(len(slices.Compact(slices.Sorted(slices.Values(cells))))),
		lang.Decimal(new(big.Rat).Quo(sum, big.NewRat(n, 1))).String(), slices.MinFunc(cells, byValue), slices.MaxFunc(cells, byValue),
		percentile(50), percentile(93), cells[0], cells[n-1],
	}, "|")
}

func TestAgainstReference(t *testing.T) {
	totals := rules(t, []string{"k"},
		`count()`, `count(x)`, `sum(x)`, `distinct(x)`, `avg(x)`, `min(x)`, `max(x)`, `median(x)`, `percentile(x, 93)`, `first(x)`, `last(x)`)
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 1))
		groups, keys := map[string][]string{}, 1+r.IntN(100)
		var text, want []string
		for range r.IntN(1500) {
			k, x := "", randomNumber(r)
			if n := r.IntN(keys); n > 0 {
				k = fmt.Sprint([]string{"", "p", "-"}[n%3], n)
			}
			groups[k], text = append(groups[k], x), append(text, k+"|"+x)
		}
		for _, k := range slices.SortedFunc(maps.Keys(groups), func(a, b string) int { return value.Compare(cell(a), cell(b), nil) }) {
			want = append(want, k+"|"+reference(groups[k]))
		}
		totals.Budget = []int{1, 3000, 40_000, 0}[seed%4] // With 1, there are more runs than one merge takes.
		got, err := grouped(totals, strings.Join(text, ";"), r.IntN(2000))
		if err != nil || got != strings.Join(want, ";") {
			t.Fatalf("seed %d: %v\n got %s\nwant %s", seed, err, got, strings.Join(want, ";"))
		}
	}
}

func TestSumsOutgrowAnInt64(t *testing.T) {
	for _, sign := range []string{"", "-"} {
		got, err := grouped(rules(t, nil, `sum(x)`), strings.Repeat("|"+sign+"999999999999999;", 20_000), 0)
		if err != nil || got != sign+"19999999999999980000" {
			t.Errorf("got %s, %v", got, err)
		}
	}
}
