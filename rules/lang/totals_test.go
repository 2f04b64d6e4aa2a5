package lang

import (
	"strings"
	"testing"

	"filemill/rules/value"
)

// total works src out for a group whose region is EU, and in which every call gives 3.
func total(src string) (value.Value, error) {
	totals, err := CompileTotals(src, config(true), []string{"region", "size"})
	if err != nil {
		return value.Value{}, err
	}
	rec := &value.Record{Schema: &value.Schema{Names: []string{"region", "size"}}, Values: []value.Value{value.OfText("EU"), value.OfInt(5)}}
	for _, c := range totals.Calls {
		rec.Schema.Names, rec.Values = append(rec.Schema.Names, c.Column), append(rec.Values, value.OfInt(3))
	}
	return new(Machine).Eval(totals.Outside, sampleFile(), rec)
}

func TestOutsideTheCalls(t *testing.T) {
	for src, want := range map[string]string{
		`round(sum(price * qty) / count(), 2)`: "1", `avg(a) + mean(b)`: "2", `max(sum(a), 4)`: "4", `sum(max(a, b))`: "3",
		`rates[region] * count ( )`: "3.3", `size + limit + file.size`: "2553", `record["REGION"]`: "EU", `let n = count(); n * n`: "9",
		`sum(count(items, .p > 1))`: "3", `a | distinct`: "3", `"count()"`: "count()",
	} {
		if got, err := total(src); err != nil || got.String() != want {
			t.Errorf("%s = %q, %v; want %q", src, got, err, want)
		}
	}
}

func TestEqualCallsAreOne(t *testing.T) {
	totals, err := CompileTotals(`sum(a) + avg( a ) + median(a) + percentile(a, 50) + count(a > 1)`, config(true), nil)
	if err != nil || len(totals.Calls) != 5 || totals.Calls[4].Function != CountTrue {
		t.Errorf("got %+v, %v", totals, err)
	}
}

func TestMistakesInTotals(t *testing.T) {
	for _, c := range []struct{ src, at, want string }{
		{`sum(a) / qty`, `qty`, "first(qty), or add it to by"},
		{`record["Unit Price"]`, `record["Unit Price"]`, `first(record["Unit Price"])`},
		{`regoin`, `regoin`, "did you mean region?"},
		{`sum(a - avg(a))`, `avg(a))`, "inside another call"},
		{`max(count())`, `count())`, "count() is inside"},
		{`sum()`, `sum()`, "takes 1 argument"},
		{`sum(a > 1)`, `> 1)`, "count(a > 1)"},
		{`sum(lowr(a))`, `lowr(a))`, "did you mean lower?"},
		{`percentile(a)`, `percentile(a)`, "percentile(x, 95)"},
		{`percentile(a, 101)`, `101)`, "from 0 to 100"},
		{`percentile(a, size)`, `size)`, "from 0 to 100"},
		{`let n = 2; sum(a * n)`, `n)`, "move the let"},
		{`map([1], sum(#))`, `#))`, "one record at a time"},
	} {
		_, err := total(c.src)
		wantMistake(t, err, c.src, c.at, c.want)
	}
}

func TestTotalsOutsideGroupAreRefused(t *testing.T) {
	for _, src := range []string{`count()`, `sum()`, `max()`, `avg(x)`, `percentile(x, 95)`, `distinct(x)`, `sum(file.size)`, `first(lower(x))`, `count(x > 1)`} {
		_, err := Compile(src, config(true))
		wantMistake(t, err, src, src, "group")
	}
	for _, name := range []string{"sum", "mean", "median", "min", "max", "first", "last", "count"} {
		if _, err := eval(t, name+"(amount)", sampleRecord()); err == nil || !strings.Contains(err.Error(), "group") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	wantAll(t, "3", sampleRecord(), `sum([1, 2])`, `max(qty, 1)`, `count(tags, # != "")`, `max(map(items, .p * 15))`, `[true, true, true] | count`)
	wantAll(t, "", sampleRecord(), `sum(blank)`, `max(absent)`)
}
