package value

import (
	"cmp"
	"testing"
	"time"
)

func TestCompareIsATotalOrder(t *testing.T) {
	noon := time.Date(2024, 5, 3, 12, 0, 0, 0, time.UTC)
	ascending := []Value{
		OfText("-3"), OfFloat(2.5), OfText("10"), OfText("$900.00"), OfText("$1,200.00"), OfNumber("12345678901234567890"), OfText("12345678901234567891"),
		OfDuration(time.Second), OfDuration(time.Hour),
		OfText("9 Apr 2024"), OfDate(noon.Truncate(24 * time.Hour)), OfText("2024-05-03T13:00:00+02:00"), OfDateTime(noon), OfStamp("Jun  1 00:00:00", Unsettled, noon.AddDate(0, 3, 0)),
		OfText("img2"), OfText("img10"), OfText("zebra"),
		{},
	}
	for i, a := range ascending {
		for j, b := range ascending {
			if got := Compare(a, b, nil); got != cmp.Compare(i, j) {
				t.Errorf("Compare(%q, %q) = %d", a, b, got)
			}
			if i < j && KeyOf(a, nil).Rank() > KeyOf(b, nil).Rank() {
				t.Errorf("%q ranks after %q", a, b)
			}
		}
	}
	if Compare(OfText("1.50"), OfNumber("1.5"), nil) != 0 || Compare(OfText(""), OfNull(), nil) != 0 {
		t.Error("equal values differ")
	}
}

func TestGetReachesIntoJSON(t *testing.T) {
	rec := Record{
		Schema: &Schema{Names: []string{"user", "a.b", " Qty "}},
		Values: []Value{OfJSON(`{"id":1.10,"ID":2,"Name":"A\u0064a","tags":["x",{"y":null}],"k.l":true}`), OfJSON(`{"c":3}`), OfText("4")},
	}
	for name, want := range map[string]Value{
		"user.id": OfNumber("1.10"), "user.ID": OfNumber("2"), "user.name": OfText("Ada"), "user.tags.0": OfText("x"), "user.tags.1.y": OfNull(),
		"user.k.l": OfBool(true), "a.b.c": OfNumber("3"), "qty": OfText("4"), "qty.x": {}, "user.*": {}, "user.tags.#": {}, "other": {},
	} {
		if got := rec.Get(name); got != want {
			t.Errorf("%s = %q, want %q", name, got, want)
		}
	}
}
