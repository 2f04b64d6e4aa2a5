package fingerprint_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"filemill/rules/records/scratch/scratchtest"
	"filemill/rules/records/table/fingerprint"
	"filemill/rules/value"
)

func sumOf(v value.Value) (s fingerprint.Sum) {
	s.Add(v, 1)
	return s
}

func TestEqualValues(t *testing.T) {
	text, number, json := value.OfText, value.OfNumber, value.OfJSON
	for _, c := range []struct {
		a, b  value.Value
		equal bool
	}{
		{text(" a\t"), text("a"), true},
		{text("a"), text("A"), false},
		{text("007"), text("7"), false},
		{text("1.10"), text("1.1"), false},
		{text("7"), number("7.0"), true},
		{text("true"), value.OfBool(true), true},
		{text(" "), value.OfNull(), true},
		{number("12345678901234567890"), number("12345678901234567891"), false},
		{number("1.0e9990"), number("1.0e999"), false},
		{json(`{"a": 1.0, "b": ["x"]}`), json(`{"b":["\u0078"],"a":1,"c":null}`), true},
		{json(`{"a":1,"b":2}`), json(`{"a":2,"b":1}`), false},
		{json(`[1,2]`), json(`[2,1]`), false},
		{json(`[[1],2]`), json(`[1,[2]]`), false},
		{json(`[null]`), json(`[]`), false},
		{json(`{}`), json(`[]`), false},
	} {
		if got := sumOf(c.a) == sumOf(c.b); got != c.equal {
			t.Errorf("%q equals %q: %v", c.a, c.b, got)
		}
	}
}

func TestNumbersAreEqualByValue(t *testing.T) {
	sums, values := map[string]fingerprint.Sum{}, map[fingerprint.Sum]string{}
	r := rand.New(rand.NewPCG(1, 7))
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	for range 5000 {
		literal := pick("", "-") + pick("0", "1", "10", "15", "150") + pick("", ".0", ".5", ".50", ".015") + pick("", "e0", "e1", "E+2", "e-1", "e-03", "e10")
		exact, _ := new(big.Rat).SetString(literal)
		sum, name := sumOf(value.OfNumber(literal)), exact.String()
		if before, ok := sums[name]; ok && before != sum || values[sum] != "" && values[sum] != name {
			t.Fatalf("%s is not told apart by its value alone", literal)
		}
		sums[name], values[sum] = sum, name
	}
}

func TestDivideBringsEqualSumsTogetherInSmallParts(t *testing.T) {
	const size, fit = 30_000, 20
	for _, keys := range []int{1, size} {
		t.Run(fmt.Sprint(keys), func(t *testing.T) {
			draft := fingerprint.NewDraft[int](scratchtest.Memory{})
			for i := range size {
				_ = draft.Add([]fingerprint.Entry[int]{{Sum: sumOf(value.OfText(strconv.Itoa(i % keys))), Note: i}}, int64(i))
			}
			list, _ := draft.Done()
			total, found := 0, 0
			visit := func(ours, theirs fingerprint.List[int]) error {
				sums, last := map[fingerprint.Sum]bool{}, int64(-1)
				err := ours.Each(func(e *fingerprint.Entry[int]) {
					if e.Row <= last || e.Row != int64(e.Note) {
						t.Fatalf("%+v follows row %d", e, last)
					}
					sums[e.Sum], last = true, e.Row
				})
				if total, found = total+ours.Len(), found+len(sums); len(sums) > 3*fit || theirs.Len() != ours.Len() {
					t.Errorf("a part has %d sums in %d entries, and %d of theirs", len(sums), ours.Len(), theirs.Len())
				}
				return err
			}
			err := fingerprint.Divider[int]{Space: scratchtest.Memory{}, Fit: fit, Visit: visit}.Divide(t.Context(), list, list)
			if err != nil || total != size || found != keys {
				t.Errorf("%d entries with %d sums (%v)", total, found, err)
			}
		})
	}
}
