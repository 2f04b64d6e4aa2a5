package ledger_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"filemill/rules/records/encode"
	"filemill/rules/records/ledger"
	"filemill/rules/records/stream"
	"filemill/rules/records/table/tabletest"
	"filemill/rules/value"
)

func keyed(format encode.Format, key ...string) ledger.Options {
	o := as(format)
	o.Key = key
	return o
}

func TestAppendByKey(t *testing.T) {
	const header = "id,n,file\n"
	for _, c := range []struct {
		name, old string
		rows      []string
		added     string
		differing int64
		example   string
	}{
		{"no ledger yet", "", []string{"1|x|a", "2|x|a", "1|x|b", "2|y|a"}, header + "1,x,a\n2,x,a\n", 1, `"2" from a has n "y", not "x"`},
		{"another file", header + "1,x,a\n", []string{"1|x|b", "2|x|b"}, "2,x,b\n", 0, ""},
		{"changed rows", header + "1,x,a\n2,x,a\n", []string{"2|y|a", "1|y|a", "1|x|a"}, "", 2, `"2" from a has n "y", not "x"|"1" from a has n "y", not "x"`},
		{"a row that says less", header + "1,x,a\n", []string{"1||b"}, "", 0, ""},
		{"a row that says more", header + "1,,a\n", []string{"1|x|b"}, "", 1, `"1" from b has n "x", not ""`},
		{"a key that is held twice", header + "1,x,a\n1,y,a\n", []string{"1|y|a"}, "", 0, ""},
		{"a spreadsheet's save", "\ufeffFILE;note;N;Id\r\na;paid;12,5;7\r\n", []string{"007|12.50|a"}, "", 0, ""},
		{"padded keys", "", []string{"007|x|a", "7|x|a"}, header + "007,x,a\n7,x,a\n", 0, ""},
		{"7 was never written as 007", header + "007,x,a\n", []string{"7|x|b"}, "7,x,b\n", 0, ""},
		{"a row stands for one key", header + "7,x,a\n", []string{"007|x|a", "7|x|a"}, "007,x,a\n", 0, ""},
		{"padded keys, saved", header + "7,x,a\n7,y,a\n", []string{"007|x|a", "7|y|a"}, "", 0, ""},
		{"versions", header + "1.1,x,a\n", []string{"1.10|x|a", "1.1|x|a"}, "1.10,x,a\n", 0, ""},
		{"a missing key", header + ",x,a\n", []string{"|x|a", "|x|a", "|x|b"}, ",x,a\n,x,b\n", 0, ""},
		{"a respelled date beside the key", header + "1,3/1/2026,a\n", []string{"1|2026-03-01|a"}, "", 1, `"1" from a has n "2026-03-01", not "3/1/2026"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			rows, o := offer(append([]string{"id|n|file"}, c.rows...)...), keyed(encode.CSV, "ID")
			got, change, err := add(c.old, rows, o)
			if err != nil || got != c.old+c.added || change.Differing != c.differing || strings.Join(change.Examples, "|") != c.example {
				t.Fatalf("%q (%+v, %v), want %q", got, change, err, c.old+c.added)
			}
			if again, change, err := add(got, rows, o); again != got || change.Differing != c.differing || err != nil {
				t.Errorf("a second append gave %q (%+v, %v)", again, change, err)
			}
		})
	}
}

func TestKeysOfSeveralParts(t *testing.T) {
	rows := offer("a|b|summary|file", "1|2|s|f", "2|1|s|f", "1|2|t|g", "1||s|f", "1||s|f")
	rows.Records = append(rows.Records, row("b|a|n", value.OfNumber("1.0"), value.OfText(" 2"), value.OfText("x")))
	want := ledger.Change{Records: 4, Differing: 1, Examples: []string{`"2, 1.0" has n "x", not ""`}, Added: ledger.Tally{ledger.FamilyOf("f"): {Count: 4, Top: "2"}}}
	if _, change, err := add("", rows, keyed(encode.CSV, "a", "b")); !reflect.DeepEqual(change, want) || err != nil {
		t.Errorf("%+v (%v), want %+v", change, err, want)
	}
}

func TestKeyFaults(t *testing.T) {
	rows := offer("id|day|file", "1|2026-03-01|a")
	_, _, err := add("", rows, keyed(encode.CSV, "nr"))
	if fault, ok := errors.AsType[*ledger.KeyError](err); !ok || fault.Name != "nr" || !slices.Equal(fault.Columns, []string{"id", "day", "file"}) || blamesLedger(err) {
		t.Errorf("an unknown column: %v", err)
	}
	for format, old := range map[encode.Format]string{encode.CSV: "nr,nr,file\n1,1,a\n", encode.JSONL: `{"nr":1,"file":"a"}`} {
		_, _, err = add(old, rows, keyed(format, "id"))
		if fault, ok := errors.AsType[*ledger.KeyError](err); !ok || !slices.Equal(fault.Columns, []string{"nr", "file"}) || !blamesLedger(err) {
			t.Errorf("%s without the column: %v", format, err)
		}
	}
	if _, _, err = add("id,day,file\n1,3/1/2026,long gone\n", rows, keyed(encode.CSV, "day")); !blamesLedger(err) {
		t.Errorf("a respelled key: %v", err)
	}
}

func blamesLedger(err error) bool {
	_, ok := errors.AsType[*ledger.Error](err)
	return ok
}

func TestNoRowsStillGiveAHeader(t *testing.T) {
	rows := stream.List{Header: stream.Header{Schema: row("id|file").Schema}}
	if got, _, err := add("", rows, keyed(encode.CSV, "id")); got != "id,file\n" || err != nil {
		t.Errorf("%q, %v", got, err)
	}
}

func TestEachKeyIsAddedOnce(t *testing.T) {
	alike := []value.Value{value.OfText("07"), value.OfText("7"), value.OfText("7.0"), value.OfText("0007"), value.OfText("7.00")}
	for _, format := range []encode.Format{encode.CSV, encode.TSV, encode.Markdown, encode.JSONL, encode.JSON, encode.YAML, encode.XLSX} {
		for seed := range uint64(40) {
			r, o := rand.New(rand.NewPCG(seed, 9)), keyed(format, "a")
			o.PartRows = int(seed) % 3 * 4
			var src stream.List
			book, seen := "", map[string]bool{}
			for range 5 {
				var want int64
				for range r.IntN(3) * r.IntN(10) {
					record := randomRow(r)
					key := &record.Values[record.Schema.Find("a")]
					if *key = randomKey(r, *key, alike); key.IsBlank() {
						want++
					} else if name := strings.TrimSpace(key.String()); !seen[name] {
						seen[name], want = true, want+1
						record.Values[3] = []value.Value{ledger.Always(), ledger.IfLacking(), ledger.Formerly("f0")}[r.IntN(3)]
					}
					src.Records = append(src.Records, record)
				}
				next, change, err := add(book, tabletest.Chunked(src), o)
				if err != nil || change.Records != want {
					t.Fatalf("%s, seed %d: added %d rows, want %d (%v):\n%.900q", format, seed, change.Records, want, err, next)
				}
				book = next
			}
		}
	}
}

// randomKey returns cell, unless it is one that becomes other columns, or else something in its place.
func randomKey(r *rand.Rand, cell value.Value, alike []value.Value) value.Value {
	switch n := r.IntN(6); {
	case n == 0:
		return value.Value{}
	case n == 1:
		return alike[r.IntN(len(alike))]
	case n == 2 || cell.Kind() == value.JSON && !cell.IsList():
		return value.OfText(fmt.Sprint("k", r.IntN(9)))
	default:
		return cell
	}
}
