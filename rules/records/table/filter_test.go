package table_test

import (
	"errors"
	"slices"
	"testing"

	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/records/table/tabletest"
	"filemill/rules/value"
)

func TestFilter(t *testing.T) {
	src := list("id,n", "a,1", "b,", "c,30", "d,4")
	expect(t, table.Filter(tabletest.Chunked(src), tabletest.Expr(t, "n > 2"), nil), "id=c n=30", "id=d n=4")

	src.Records[2].Line, src.Records[2].Values[1] = 7, value.OfText("many")
	err := stream.Each(t.Context(), table.Filter(src, tabletest.Expr(t, "n * 2 > 2"), nil), func(*value.Record) error { return nil })
	if fault, ok := errors.AsType[*stream.LineError](err); !ok || fault.Line != 7 {
		t.Errorf("%v, want a fault at line 7", err)
	}
}

func TestWantsReachTheSource(t *testing.T) {
	var seen stream.Sink
	src := tabletest.Spy(list("a,b,c"), &seen)
	filter := table.Filter(src, tabletest.Expr(t, "b > 1"), nil)
	pick := table.Pick(src, table.Choice{All: true, Columns: []table.Column{{Name: "x", Expr: tabletest.Expr(t, "b + 1")}, {Name: "y", From: "c"}}})
	for name, c := range map[string]struct {
		src          stream.Source
		bySink, want []string
	}{
		"filter of all":  {filter, nil, nil},
		"filter of none": {filter, []string{}, []string{"b"}},
		"filter of some": {filter, []string{"a"}, []string{"a", "b"}},
		"pick of all":    {pick, nil, nil},
		"pick of some":   {pick, []string{"a"}, []string{"a", "x", "b", "y", "c"}},
	} {
		tabletest.Drain(t, c.src, stream.Sink{Wants: c.bySink, Span: &stream.Span{}})
		if !slices.Equal(seen.Wants, c.want) || (seen.Wants == nil) != (c.want == nil) || seen.Span == nil {
			t.Errorf("%s: the source got %+v, want %q", name, seen, c.want)
		}
	}
}
