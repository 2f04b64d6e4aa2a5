package lookup_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"filemill/rules/records/codec"
	"filemill/rules/records/encode"
	"filemill/rules/records/lookup"
	"filemill/rules/records/scratch/scratchtest"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

func open(t *testing.T, format, text string) stream.Source {
	t.Helper()
	in := codec.Input{Name: "x." + format, Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }, Size: int64(len(text))}
	file, err := codec.Open(t.Context(), in, codec.Options{Convert: true})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func read(t *testing.T, format, text string) *lookup.Table {
	t.Helper()
	table, err := lookup.Read(t.Context(), open(t, format, text))
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func show(r *value.Record) string {
	if r == nil {
		return ""
	}
	var cells []string
	for i, name := range r.Schema.Names {
		cells = append(cells, name+"="+r.Values[i].String())
	}
	return strings.Join(cells, " ")
}

func TestFiles(t *testing.T) {
	for _, c := range []struct{ format, text, columns, key, row string }{
		{"csv", "id,v\na,1\n,2\n ,3\nb,4\n", "id v", "b", "id=b v=4"},
		{"csv", "id,v\na,1\n,2\n", "id v", "", ""},
		{"csv", "id,v\n", "id v", "id", ""},
		{"tsv", "id\tv\na\t1\n", "id v", "a", "id=a v=1"},
		{"json", `[{}, {"id":"a"}, {"v":1}, {"id":null}, {"w":2,"id":"b"}]`, "id v w", "b", "w=2 id=b"},
		{"json", `[]`, "", "a", ""},
		{"json", `{}`, "key", "a", ""},
		{"jsonl", `{"id":"a","v":[1]}` + "\n", "id v", "a", "id=a v=[1]"},
		{"json", `{"a":{"x":1},"b":[2],"":3}`, "key x value", "a", "key=a x=1"},
		{"json", `{"a":{"x":1},"b\u00e9":[2]}`, "key x value", "bé", "key=bé value=[2]"},
		{"json", `{"a":{"x":1,"key":"own"}}`, "key x", "a", "key=own x=1"},
		{"yaml", "a: 1\n7: seven\n", "key value", "7", "key=7 value=seven"},
		{"yaml", "- id: a\n  v: 1\n", "id v", "a", "id=a v=1"},
	} {
		table := read(t, c.format, c.text)
		if columns, row := strings.Join(table.Columns().Names, " "), show(table.Row(value.OfText(c.key))); columns != c.columns || row != c.row {
			t.Errorf("%q has the columns %q, and under %q the row %q", c.text, columns, c.key, row)
		}
	}
	if none := (*lookup.Table)(nil); none.Row(value.OfText("a")) != nil || none.Columns() != nil {
		t.Error("the nil table is not empty")
	}
}

func TestKeysMatchWithoutAllocating(t *testing.T) {
	text, number := value.OfText, value.OfNumber
	day := time.Date(2026, 3, 1, 0, 0, 0, 0, time.FixedZone("", 3600))
	for _, c := range []struct {
		keys string
		key  value.Value
		want string
	}{
		{`" a "`, text("a\t"), " a "},
		{`"a"`, text("A"), ""},
		{`"é"`, text("e\u0301"), "é"},
		{`"e\u0301"`, text("é"), "e\u0301"},
		{`"00742"`, number("742"), "00742"},
		{`"00742"`, text("742"), ""},
		{`12.5`, text(" 12.50"), "12.5"},
		{`12.5`, number("1.25e1"), "12.5"},
		{`12.5`, text("-12.5"), ""},
		{`12.5`, text("twelve"), ""},
		{`0`, text("-0.0"), "0"},
		{`"0742","00742"`, number("742"), ""},
		{`"0742","00742","000742"`, number("742"), ""},
		{`"0742","742"`, number("742"), "742"},
		{`"0742",742`, text("742.0"), "742"},
		{`1.1,1.10`, text("1.100"), ""},
		{`12345678901234567890`, number("12345678901234567891"), ""},
		{`"2026-03-01"`, value.OfDate(day), "2026-03-01"},
		{`"2026-03-01T00:00:00+01:00"`, value.OfDateTime(day), "2026-03-01T00:00:00+01:00"},
		{`"true"`, value.OfBool(true), "true"},
		{`0,""`, value.Value{}, ""},
	} {
		table := read(t, "json", "["+c.keys+"]")
		if got := strings.TrimPrefix(show(table.Row(c.key)), "value="); got != c.want {
			t.Errorf("%q among %s finds %q, want %q", c.key, c.keys, got, c.want)
		}
		if n := testing.AllocsPerRun(200, func() { table.Row(c.key) }); n != 0 {
			t.Errorf("%q among %s takes %v allocations", c.key, c.keys, n)
		}
	}
}

func TestASheetsKeysAreTyped(t *testing.T) {
	sheet := stream.List{Header: stream.Header{Schema: &value.Schema{Names: []string{"id"}}}}
	for _, key := range []value.Value{value.OfNumber("12.5"), value.OfDate(time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC))} {
		sheet.Records = append(sheet.Records, &value.Record{Schema: sheet.Header.Schema, Values: []value.Value{key}})
	}
	var book strings.Builder
	if _, err := encode.Write(t.Context(), &book, sheet, scratchtest.Memory{}, encode.Options{Format: encode.XLSX}); err != nil {
		t.Fatal(err)
	}
	table := read(t, "xlsx", book.String())
	if got := show(table.Row(value.OfText("12.50"))) + " " + show(table.Row(value.OfText("2026-03-01"))); got != "id=12.5 id=2026-03-01" {
		t.Errorf("found %q", got)
	}
}

func TestNumbersMatchExactlyWhenTheyAreEqual(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 3000 {
		typed := pick("", "-") + pick("0", "1", "10", "100") + pick("", ".0", ".1", ".010") + pick("", "e1", "E-2")
		key := value.OfText(pick("", "-", "+") + pick("", "0", "01", "10") + pick("", ".", ".00", ".10", ".01") + pick("", "e+2", "e-1"))
		order, ok := value.CompareNumbers(value.OfNumber(typed), key)
		if found := read(t, "json", "["+typed+"]").Row(key) != nil; found != (ok && order == 0) {
			t.Fatalf("%q finds %s: %v", key, typed, found)
		}
	}
}

func TestAKeyGivenTwice(t *testing.T) {
	for _, c := range []struct {
		format, text string
		line         int
		want         string
	}{
		{"csv", "id,v\né,1\nb,2\n e\u0301,3\n", 4, `"é" is given twice, at lines 2 and 4`},
		{"jsonl", `{"id":7}` + "\n" + `{"id":"7"}` + "\n", 2, `"7" is given twice, at lines 1 and 2`},
		{"json", "\n{\n\"a\": {\n},\n\"a\": 2\n}", 5, `"a" is given twice, at lines 3 and 5`},
		{"yaml", "a: 1\na: 2\n", 1, `"a" is given twice:`},
	} {
		_, err := lookup.Read(t.Context(), open(t, c.format, c.text))
		if at, ok := errors.AsType[*stream.LineError](err); !ok || at.Line != c.line || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: %v", c.text, err)
		}
	}
}

func TestAnEndlessTableIsRefused(t *testing.T) {
	for cell, want := range map[string]string{"": "1000000 rows", strings.Repeat("x", 1<<20): "256 MB"} {
		endless := stream.SourceFunc(func(_ context.Context, sink stream.Sink) (err error) {
			worker, schema := sink.Worker(), &value.Schema{Names: []string{"id", "v"}}
			for i := 0; err == nil; i++ {
				err = worker.Record(&value.Record{Schema: schema, Values: []value.Value{value.OfText(fmt.Sprint("k", i)), value.OfText(cell)}})
			}
			return err
		})
		if _, err := lookup.Read(t.Context(), endless); !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}
