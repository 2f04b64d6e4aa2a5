package ledger_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"filemill/rules/records/encode"
	"filemill/rules/records/ledger"
	"filemill/rules/records/scratch/scratchtest"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// offer returns rows of text from lines with | between their cells, the first being the header.
func offer(lines ...string) stream.List {
	var l stream.List
	for _, line := range lines[1:] {
		var values []value.Value
		for cell := range strings.SplitSeq(line, "|") {
			values = append(values, value.OfText(cell))
		}
		l.Records = append(l.Records, row(lines[0], values...))
	}
	return l
}

func row(header string, values ...value.Value) *value.Record {
	return &value.Record{Schema: &value.Schema{Names: strings.Split(header+"|", "|")}, Values: append(values, ledger.IfLacking())}
}

// add returns the ledger as it is after an append.
func add(old string, rows stream.Source, o ledger.Options) (string, ledger.Change, error) {
	var out bytes.Buffer
	o.Ignore = []string{"summary"}
	change, err := ledger.Append(context.Background(), &out, rows, io.NewSectionReader(strings.NewReader(old), 0, int64(len(old))), scratchtest.Memory{}, o)
	if change.Tail {
		return old + out.String(), change, err
	}
	return out.String(), change, err
}

func as(format encode.Format) ledger.Options {
	return ledger.Options{Options: encode.Options{Format: format}}
}

func TestAppend(t *testing.T) {
	two := offer("id|qty|file", "1|12.50|a.csv", "2|3|a.csv")
	for _, c := range []struct {
		name      string
		format    encode.Format
		old       string
		rows      stream.List
		want      string // after old, if tail
		rewritten bool
	}{
		{"repeats count", encode.CSV, "id,file\n1,a\n", offer("id|file", "1|a", "1|a", "1|b"), "1,a\n1,b\n", false},
		{"a spreadsheet's save", encode.CSV, "\ufeff\"FILE\";\"note\";\"Qty\";\"id\"\r\n\"a.csv\";paid;12,5;1", two, "\r\na.csv;;3;2\r\n", false},
		{"a title", encode.CSV, "sep=;\nid;qty;file\n1;12.5;a.csv\n", two, "2;3;a.csv\n", false},
		{"a header alone", encode.TSV, "id\tqty\tfile", two, "\n1\t12.50\ta.csv\n2\t3\ta.csv\n", false},
		{"rotation", encode.CSV, "m,file\nx,app.log\n", offer("m|file", "x|app.log.2.gz", "y|app.log-20260301"), "y,app.log-20260301\n", false},
		{"a changed summary", encode.CSV, "id,summary,file\n1,old,a\n", offer("id|summary|file", "1|new|a"), "", false},
		{"a guarded cell", encode.CSV, "'=h,file\n'=1+1,a\n", offer("=h|file", "=1+1|a", "=2|a"), "'=2,a\n", false},
		{"new columns", encode.CSV, "\ufeffid;file\r\n\"1\r\n\";a;stray\r\n\r\n0;z", offer("id|new|file", "1||a", "2|n|b"),
			"\ufeffid;file;;new\r\n\"1\r\n\";a;stray;\r\n\r\n0;z;\r\n2;b;;n\r\n", true},
		{"begun by hand", encode.CSV, "id,qty\n1,12.5\n", two, "id,qty,file\n1,12.5,\n2,3,a.csv\n", true},
		{"markdown", encode.Markdown, "# T\n\n| id | qty   | file |\n|:-|--:|-|\n| 1  | 12.50 | a.csv |", two, "\n| 2 | 3 | a.csv |\n", false},
		{"text below markdown", encode.Markdown, "| id | file |\n|-|-|\n| 9 | z |\n\nEnd\n", offer("id|n|file", "1|2|a"),
			"| id | file | n |\n|-|-| --- |\n| 9 | z |  |\n| 1 | a | 2 |\n\nEnd\n", true},
		{"markdown with no table", encode.Markdown, "# T", offer("file", "a"), "\n\n| file |\n| --- |\n| a |\n", false},
		{"jsonl", encode.JSONL, `{"file":"a.csv", "qty":12.5,"id":"1"}`, two, "\n" + `{"id":"2","qty":"3","file":"a.csv"}` + "\n", false},
		{"json", encode.JSON, `[{"file":"a"} ]`, offer("file", "a", "b"), "[{\"file\":\"a\"},\n  {\n    \"file\": \"b\"\n  }\n]\n", true},
		{"empty json", encode.JSON, "[ ]", offer("file", "b"), "[\n  {\n    \"file\": \"b\"\n  }\n]\n", true},
		{"yaml", encode.YAML, "# mine\n---\n- {file: a}\n", offer("file", "a", "b"), "- file: b\n", false},
		{"empty yaml", encode.YAML, "[]\n", offer("file", "b"), "- file: b\n", true},
		{"text", encode.Text, "a\tb\r\n", offer("x|y", "a|b", "a|b"), "a\tb\n", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			if !c.rewritten {
				c.want = c.old + c.want
			}
			got, change, err := add(c.old, c.rows, as(c.format))
			if err != nil || got != c.want || change.Tail == c.rewritten {
				t.Fatalf("%q (%+v, %v), want %q", got, change, err, c.want)
			}
			if again, _, err := add(got, c.rows, as(c.format)); again != got || err != nil {
				t.Errorf("a second append gave %q (%v)", again, err)
			}
		})
	}
}

func TestDamagedLedgersAreRefused(t *testing.T) {
	for _, c := range []struct {
		format    encode.Format
		old, want string
	}{
		{encode.CSV, "id,file\n1,a\n\"2,a\n", "line 3"},
		{encode.CSV, "id,file\nM\xfcller,a\n", "UTF-8"},
		{encode.TSV, "\xff\xfei\x00d\x00", "UTF-8"},
		{encode.CSV, "id,file\r1,a\r", "carriage return"},
		{encode.JSON, `{"a":1}`, "not a list"},
		{encode.JSONL, "{\"a\":1}\n{\"a\":", "line 2"},
		{encode.YAML, "a: 1\n", "not a list"},
		{encode.XLSX, "id,file\n", "not an XLSX"},
	} {
		_, _, err := add(c.old, offer("id|file", "7|b"), as(c.format))
		if _, ok := errors.AsType[*ledger.Error](err); !ok || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %q: %v, want %q", c.format, c.old, err, c.want)
		}
	}
}

func TestRespelledRowsAreNotAddedAgain(t *testing.T) {
	rows := offer("day|id|file", "2026-03-01 10:00:05|1234567890123456|a")
	for old, want := range map[string]string{
		"3/1/2026 10:00,1234567890123456,a":    `dates in column "day"`,
		"01.03.26,1234567890123456,a":          `dates in column "day"`,
		"2026-03-01 10:00:05,1.23457E+15,a":    `numbers in column "id"`,
		"3/1/2026 10:00,1.23457E+15,long gone": "",
	} {
		_, change, err := add("day,id,file\n"+old+"\n", rows, as(encode.CSV))
		if want == "" && change.Records != 1 || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: %+v, %v, want %q", old, change, err, want)
		}
	}
}

func randomRow(r *rand.Rand) *value.Record {
	at := time.Date(2026, 3, 1, 0, 0, r.IntN(9), r.IntN(2)*999_999_000, time.FixedZone("", 3600))
	cells := []value.Value{value.OfNull(), value.OfNumber("1.50"), value.OfNumber("1e5"), value.OfNumber("12345678901234567890"), value.OfBool(true),
		value.OfDate(at), value.OfDateTime(at), value.OfJSON(`[1, "a b"]`), value.OfJSON(`{"k": {"l": "m"}}`)}
	for text := range strings.SplitSeq(" x ~=1+1~'a~a|b\\~\"q\"~a\r\nb~\x1b[0m\x00~<br>&amp;~_x000D_~007~漢;,~", "~") {
		cells = append(cells, value.OfText(text))
	}
	header := []string{"a|b|file", "b|a|file", "a|c|file"}[r.IntN(3)]
	return row(header, cells[r.IntN(len(cells))], cells[r.IntN(len(cells))], value.OfText(fmt.Sprint("f", r.IntN(2))))
}

func TestAGrowingSourceIsAddedOnce(t *testing.T) {
	for _, format := range []encode.Format{encode.CSV, encode.TSV, encode.Markdown, encode.JSONL, encode.JSON, encode.YAML, encode.XLSX, encode.Text} {
		for seed := range uint64(25) {
			r, o := rand.New(rand.NewPCG(seed, 4)), as(format)
			o.PartRows = 1 + int(seed)%3*20
			var src stream.List
			book := ""
			for range 6 {
				grown := r.IntN(3) * r.IntN(8)
				for range grown {
					src.Records = append(src.Records, randomRow(r))
				}
				next, change, err := add(book, src, o)
				if err != nil || change.Records != int64(grown) || grown == 0 && book != "" && next != book {
					t.Fatalf("%s, seed %d: added %d rows of %d (%v):\n%.600q", format, seed, change.Records, grown, err, next)
				}
				book = next
			}
		}
	}
}

func FuzzAppendIsStable(f *testing.F) {
	f.Add("id;file\r\n1;a", false)
	f.Add("x\n| id | file |\n|-|-|\n| 1 | a\\|&amp; |\nend", true)
	f.Fuzz(func(t *testing.T, old string, markdown bool) {
		o, rows := as(encode.CSV), offer("id|new|file", "1||a", "2|n|b")
		if markdown {
			o = as(encode.Markdown)
		}
		once, _, err := add(old, rows, o)
		if err != nil {
			return
		}
		if twice, _, err := add(once, rows, o); twice != once || err != nil {
			t.Errorf("%q became %q, then %q (%v)", old, once, twice, err)
		}
	})
}
