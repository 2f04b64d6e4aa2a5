package table_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"filemill/rules/records/scratch/scratchtest"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// list returns records of text from lines of comma-separated cells, the first being the header.
func list(lines ...string) stream.List {
	l := stream.List{Header: stream.Header{Schema: &value.Schema{Names: strings.Split(lines[0], ",")}}}
	for _, line := range lines[1:] {
		r := &value.Record{Schema: l.Header.Schema}
		for cell := range strings.SplitSeq(line, ",") {
			r.Values = append(r.Values, value.OfText(cell))
		}
		l.Records = append(l.Records, r)
	}
	return l
}

func show(t *testing.T, src stream.Source) (rows []string) {
	t.Helper()
	err := stream.Each(context.Background(), src, func(r *value.Record) error {
		var cells []string
		for i, v := range r.Values {
			cells = append(cells, r.Schema.Names[i]+"="+v.String())
		}
		rows = append(rows, strings.Join(cells, " "))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func expect(t *testing.T, src stream.Source, want ...string) {
	t.Helper()
	if got := show(t, src); !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestSortPutsNumbersInOrderAndBlanksLast(t *testing.T) {
	src := list("id,key", "a,10", "b,", "c,9", "d,10.0", "e,100")
	expect(t, table.Sort(src, scratchtest.Memory{}, table.Order{Descending: []bool{false}}), "id=c", "id=a", "id=d", "id=e", "id=b")
	expect(t, table.Sort(src, scratchtest.Memory{}, table.Order{Descending: []bool{true}}), "id=e", "id=a", "id=d", "id=c", "id=b")
}

func TestSortGoesByALogsTimeAndKeepsItsSpelling(t *testing.T) {
	schema, now := &value.Schema{Names: []string{"date", ""}}, time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)
	var src stream.List
	for _, text := range []string{"Apr  1 10:00:00", "Mar 31 10:00:00"} {
		stamp := value.OfStamp(text, value.Unsettled, now)
		src.Records = append(src.Records, &value.Record{Schema: schema, Values: []value.Value{stamp, stamp}})
	}
	expect(t, table.Sort(src, scratchtest.Memory{}, table.Order{Descending: []bool{false}}), "date=Mar 31 10:00:00", "date=Apr  1 10:00:00")
}

func TestSortIsStableWhateverItsBudget(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	type row struct{ id, a, b int }
	var all []row
	lines := []string{"id,a,b"}
	for id := range 2500 {
		all = append(all, row{id, r.IntN(12), r.IntN(12)})
		lines = append(lines, fmt.Sprintf("%d,%d,x%d", id, all[id].a, all[id].b))
	}
	slices.SortStableFunc(all, func(x, y row) int { return (y.a-x.a)*100 + x.b - y.b })
	var want []string
	for _, x := range all {
		want = append(want, fmt.Sprint("id=", x.id))
	}
	for _, budget := range []int{1, 5000, 0} {
		order := table.Order{Descending: []bool{true, false}, Budget: budget}
		expect(t, table.Sort(list(lines...), scratchtest.Memory{}, order), want...)
		order.Limit = 7
		expect(t, table.Limit(table.Sort(list(lines...), scratchtest.Memory{}, order), 7), want[:7]...)
	}
}

func TestSortAgreesWithCompare(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	keys := strings.Split("|-1e308|-2|-0.0|0|-0|1.5|1.50|1.5000000000001|$3|12345678901234567890|12345678901234567891|1e308|1969-12-31|2024-05-03|3 May 2024|a2|a10|B", "|")
	for _, sign := range []int{1, -1} {
		ids, of, lines := make([]int, 500), make([]value.Value, 500), []string{"id,key"}
		for id := range ids {
			ids[id], of[id] = id, value.OfText(keys[r.IntN(len(keys))])
			lines = append(lines, fmt.Sprint(id, ",", of[id].String()))
		}
		slices.SortStableFunc(ids, func(a, b int) int {
			if of[a].String() == "" || of[b].String() == "" {
				return value.Compare(of[a], of[b], nil)
			}
			return sign * value.Compare(of[a], of[b], nil)
		})
		var want []string
		for _, id := range ids {
			want = append(want, fmt.Sprint("id=", id))
		}
		for _, budget := range []int{1, 5000, 0} {
			expect(t, table.Sort(list(lines...), scratchtest.Memory{}, table.Order{Descending: []bool{sign < 0}, Budget: budget}), want...)
		}
	}
}

func TestSortSaysWhetherItsRecordsAreFlat(t *testing.T) {
	schema, key := &value.Schema{Names: []string{"a", ""}}, value.OfText("1")
	for about, last := range map[string]*value.Record{
		"flat":   {Schema: schema, Values: []value.Value{key, key}},
		"wider":  {Schema: &value.Schema{Names: []string{"a", "b", ""}}, Values: []value.Value{key, key, key}},
		"object": {Schema: schema, Values: []value.Value{value.OfJSON(`{"b":1}`), key}},
	} {
		src := stream.List{Header: stream.Header{Schema: schema}, Records: []*value.Record{{Schema: schema, Values: []value.Value{key, key}}, last}}
		var got stream.Header
		sink := stream.Sink{Start: func(h stream.Header) error { got = h; return nil }, Worker: stream.Discard}
		if err := table.Sort(src, scratchtest.Memory{}, table.Order{Descending: []bool{false}}).Run(t.Context(), sink); err != nil || got.Flat != (about == "flat") {
			t.Errorf("%s: Flat is %t, %v", about, got.Flat, err)
		}
	}
}

func TestConcatMatchesHeadersAndGoesOnAfterAFault(t *testing.T) {
	files := []stream.Source{list("Total,x", "1,2"), nil, list("y, total", "3,4")}
	var failed []int
	src := table.Concat(len(files), func(i int) (stream.Source, error) {
		if files[i] == nil {
			return nil, errors.New("unreadable")
		}
		return files[i], nil
	}, func(i int, _ error) error { failed = append(failed, i); return nil })
	expect(t, src, "Total=1 x=2", "y=3 Total=4")
	if !slices.Equal(failed, []int{1}) {
		t.Errorf("failed: %v", failed)
	}
}

func TestLimitOpensNoFurtherFile(t *testing.T) {
	opened := 0
	src := table.Concat(9, func(int) (stream.Source, error) { opened++; return list("a", "1", "2"), nil }, nil)
	if expect(t, table.Limit(src, 4), "a=1", "a=2", "a=1", "a=2"); opened != 2 {
		t.Errorf("opened %d files", opened)
	}
	expect(t, table.Limit(src, 0))
}

func TestPick(t *testing.T) {
	file := table.Column{Name: "file", Value: value.OfText("new")}
	expect(t, table.Pick(list("File,b", "own,2"), table.Choice{All: true, Columns: []table.Column{file}}), "File_2=own b=2 file=new")
	expect(t, table.Pick(list("a, B", "1,2"), table.Choice{Columns: []table.Column{{Name: "x", From: "b"}, {Name: "y", From: "c"}}}), "x=2 y=")
}

func TestPackingKeepsValuesPastTheSharedSchemas(t *testing.T) {
	at := time.Date(1960, 3, 1, 10, 0, 0, 5000, time.FixedZone("", -3*3600))
	values := []value.Value{{}, value.OfNull(), value.OfText(strings.Repeat("x", 300)), value.OfNumber("1.50"), value.OfBool(true),
		value.OfDate(at), value.OfDateTime(at), value.OfDuration(time.Hour), value.OfJSON("[1]")}
	var packer table.Packer
	var packed []byte
	names := func(i int) []string { return slices.Repeat([]string{fmt.Sprint(i)}, len(values)) }
	for i := range 5000 {
		packed = table.AppendRow(packed, packer.Tag(&value.Schema{Names: names(i)}), values)
	}
	rows := table.NewRowReader(strings.NewReader(string(packed)))
	for i := range 5000 {
		row, err := rows.Next()
		if err != nil {
			t.Fatal(err)
		}
		var r value.Record
		if packer.Unpack(&r, row); !slices.Equal(r.Values, values) || !slices.Equal(r.Schema.Names, names(i)) {
			t.Fatalf("record %d came back as %v", i, r)
		}
	}
}
