package extract

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"filemill/rules/lang"
	"filemill/rules/records/codec"
	"filemill/rules/records/match"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func where(src string) *lang.Expr { return must(lang.Condition(src, lang.Config{Records: true})) }

func set(name, src string) []Computed {
	return []Computed{{name, must(lang.Compile(src, lang.Config{Records: true}))}}
}

// fields reads "name" and "name~regex~regex".
func fields(specs ...string) (all []Field) {
	for _, spec := range specs {
		parts := strings.Split(spec, "~")
		f := Field{Name: parts[0]}
		for _, expr := range parts[1:] {
			f.Patterns = append(f.Patterns, must(match.Compile(expr)))
		}
		all = append(all, f)
	}
	return all
}

func types(pairs ...string) (all []Typed) {
	for i := 0; i < len(pairs); i += 2 {
		all = append(all, Typed{pairs[i], must(value.ParseType(pairs[i+1]))})
	}
	return all
}

func source(r *Rules, name, content string, warnings *[]string) *Source {
	in := codec.Input{Name: name, Modified: time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC),
		Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil }}
	return r.OfFile(in, codec.Options{Warn: func(_, message string) { *warnings = append(*warnings, message) }}, nil)
}

func show(t *testing.T, s *Source) string {
	var rows []string
	err := stream.Each(t.Context(), s, func(r *value.Record) error {
		var cells []string
		for i, v := range r.Values {
			cells = append(cells, r.Schema.Names[i]+"="+v.String())
		}
		rows = append(rows, strings.Clone(strings.Join(cells, " ")))
		return nil
	})
	if err != nil {
		return "error: " + err.Error()
	}
	return strings.Join(rows, " | ")
}

const (
	invoice = "Invoice No. A-17\nIssued: 3 May 2024\nDue: 2 June 2024\nSubtotal: 10.00\nTotal: € 12.50\nAsk ann@example.org\n"
	appLog  = "2026-03-01 10:00:00 INFO login user=ann from 10.0.0.1\n2026-03-01 10:00:01 ERROR denied user=bob from 10.0.0.2\n"
	orders  = "ID , Unit Price,qty\n007,2.50,4\n008,10,1\n"
)

func TestRules(t *testing.T) {
	const levels = "2026-03-01 10:00:00 INFO up\n2026-03-01 10:00:01 WARNING slow\n2026-03-01 10:00:02 WARNING disk low\n" +
		"2026-03-01 10:00:03 INFO disk fine\n2026-03-01 10:00:04 ERROR down\n2026-03-01 10:00:05 WARNING slow\n2026-03-01 10:00:06 WARNING disk full\n"
	for _, c := range []struct {
		about, name, content string
		rules                Rules
		want, warning        string // a want that ends in ... is a prefix
	}{
		{"columns match loosely", "a.csv", orders, Rules{Fields: fields("qty", "id")}, "qty=4 id=007 | qty=1 id=008", ""},
		{"set, where, keep", "a.csv", orders, Rules{Fields: fields("id", "sum"), Set: set("sum", `record["unit price"] * qty`), Where: where("qty > 1")}, "id=007 sum=10", ""},
		{"one value, two verdicts", "a.csv", "k\na\na\nb\n", Rules{Where: where(`k == "a" && line > 2`)}, "k=a", ""},
		{"the first column settles some records", "a.log", levels,
			Rules{Fields: fields("message"), Where: where(`level != "INFO" and (level == "ERROR" or message contains "disk")`)},
			"message=disk low | message=down | message=disk full", ""},
		{"the first column passes some records", "a.log", levels, Rules{Fields: fields("message"), Where: where(`level == "ERROR" or message contains "disk"`)},
			"message=disk low | message=disk fine | message=down | message=disk full", ""},
		{"unknown column", "a.csv", orders, Rules{Fields: fields("id", "qyt"), Where: where("colour == 'red'")}, "",
			`there is no column "qyt" (did you mean "qty"?); there is no column "colour" (the columns are ID, Unit Price, qty)`},
		{"paths", "a.jsonl", `{"user":{"id":7,"sum":"1,5"}}` + "\n{}\n", Rules{Fields: fields("user.id", "user.sum"), Types: types("user.sum", "number")},
			"user.id=7 user.sum=1.5 | user.id= user.sum=", ""},
		{"a typed path adds no column", "a.json", `{"u":{"n":"1,5"}}`, Rules{Types: types("u.n", "number"), Where: where("u.n > 1")}, `u={"n":"1,5"}`, ""},
		{"a key that no record has", "a.jsonl", `{"status":1}`, Rules{Where: where("staus == 1")}, "", `no record has staus (did you mean "status"?)`},

		{"patterns and kinds in a log", "a.log", appLog, Rules{Fields: fields("level", `user~name=(\w+)~user=(\w+)`, "ip"), Where: where(`level == "ERROR"`)},
			"level=ERROR user=bob ip=10.0.0.2", ""},
		{"a log's date compares as a time", "a.log", appLog, Rules{Fields: fields("level"), Where: where(`date > "2026-03-01T10:00:00Z"`)}, "level=ERROR", ""},
		{"regex by line", "a.log", appLog + "noise\n", Rules{Regex: must(match.Compile(`(?P<who>ann)|=(?P<who>b\w+)`))}, "who=ann | who=bob", ""},
		{"regex matches no line", "a.log", appLog, Rules{Regex: must(match.Compile(`(?P<x>zz)`))}, "", "regex matches no line"},

		{"labels", "a.txt", invoice, Rules{Fields: fields(`no~No\. (\S+)`, "issued", "due", "total", "email"), Types: types("issued", "date", "due", "date", "total", "number")},
			"no=A-17 issued=2024-05-03 due=2024-06-02 total=12.50 email=ann@example.org", ""},
		{"dates differ", "a.txt", invoice, Rules{Fields: fields("date", "vat")}, "date= vat=",
			`date has no value because its finds differ ("3 May 2024" and "2 June 2024"): set pick to first or last, or give it a regex; vat matches nothing`},
		{"pick last", "a.txt", invoice, Rules{Fields: fields("date", `sum~\d+\.\d\d`), Pick: Last}, "date=2 June 2024 sum=12.50", ""},
		{"pick first", "a.txt", invoice, Rules{Fields: fields("date"), Pick: First}, "date=3 May 2024", ""},
		{"typed finds agree", "a.txt", "Total: 12.5\nTotal: $12.50\n", Rules{Fields: fields("total"), Types: types("total", "number")}, "total=12.5", ""},
		{"a label only in where", "a.txt", invoice, Rules{Fields: fields("email"), Where: where("subtotal > 50")}, "", ""},
		{"a date before another column", "a.txt", "Date: 3 May 2024   Page 1\n", Rules{Fields: fields(`day~Date: (.+)`), Types: types("day", "date")}, "day=2024-05-03", ""},
		{"settled by the document", "a.txt", "Date: 03/04/2024\nDue: 25/04/2024\n", Rules{Fields: fields("date"), Types: types("date", "date")}, "date=2024-04-03", ""},

		{"settled by a later row", "a.csv", "d;n\n03/04/2024;1.234\n04/25/2024;2,5\n", Rules{Types: types("d", "date", "n", "number")}, "d=2024-03-04 n=1234 | d=2024-04-25 n=2.5", ""},
		{"settled by another column", "a.csv", "d,e\n03/04/2024,25/04/2024\n", Rules{Fields: fields("d"), Types: types("d", "date")}, "d=2024-04-03", ""},
		{"dots with the month first", "a.csv", "d\n03.04.2024\n04.25.2024\n", Rules{Types: types("d", "date")}, "d=2024-03-04 | d=2024-04-25", ""},
		{"not settled", "a.csv", "d\n03/04/2024\n", Rules{Types: types("d", "date")}, `error: line 2: d: "03/04/2024" is ambiguous...`, ""},
		{"not a number", "a.csv", "n\n1\nmany\n", Rules{Types: types("n", "number")}, `error: line 3: n: "many" is not a number`, ""},
		{"untyped thousands", "a.csv", "a;n\nx;1.234\ny;2,5\n", Rules{Where: where("n > 100")}, `error: line 2: n: "1.234" means 1234 in this file...`, ""},
		{"untyped decimals", "a.csv", "n\n1.234\n200.5\n", Rules{Where: where("n > 100")}, "n=200.5", ""},
	} {
		var warnings []string
		s := source(&c.rules, c.name, c.content, &warnings)
		show(t, s) // a second reading gives the same, and no second warning
		got := show(t, s)
		if start, cut := strings.CutSuffix(c.want, "..."); cut && strings.HasPrefix(got, start) {
			got = c.want
		}
		if got != c.want || strings.Join(warnings, "\n") != c.warning {
			t.Errorf("%s:\n got %s %q\nwant %s %q", c.about, got, warnings, c.want, c.warning)
		}
	}
}

func TestName(t *testing.T) {
	r := Rules{Fields: fields("date", `n~(\d+)$`, `m~WA(\d+)\.jpg`), Types: types("date", "date")}
	if got := show(t, r.OfName("IMG-20240105-WA0002", "IMG-20240105-WA0002.jpg", nil, nil)); got != "date=2024-01-05 n=0002 m=0002" {
		t.Errorf("got %s", got)
	}
}

func TestValues(t *testing.T) {
	for pick, want := range map[Pick]string{"": "[1 x]", Last: "[3 y]"} {
		values, err := source(&Rules{Pick: pick}, "a.csv", "a,b\n1,\n2,x\n3,y\n", new([]string)).Values(t.Context(), []string{"a", "b"})
		if got := fmt.Sprint(values); got != want || err != nil {
			t.Errorf("pick %q: got %s, %v", pick, got, err)
		}
	}
}

func TestRequired(t *testing.T) {
	rules := &Rules{Required: []string{"total"}, Where: where("total > 99")}
	if err := source(rules, "a.txt", invoice, new([]string)).CheckRequired(t.Context()); err != nil {
		t.Error(err)
	}
	var lack *LackError
	err := source(rules, "a.txt", "Total: 1\nTotal: 2\n", new([]string)).CheckRequired(t.Context())
	if !errors.As(err, &lack) || !strings.Contains(err.Error(), "total has no value because its finds differ") {
		t.Errorf("got %v", err)
	}
}

type discard struct{}

func (discard) Record(*value.Record) error { return nil }
func (discard) Flush() error               { return nil }

func TestHabitsAreLearnedOnceForManyWorkers(t *testing.T) {
	content := "n;x\n" + strings.Repeat("1.234;"+strings.Repeat("x", 100)+"\n", 20_000) + "2,5;x\n"
	var warnings []string
	s := source(&Rules{Types: types("n", "number"), Fields: fields("n", "zz")}, "a.csv", content, &warnings)
	if err := s.Run(t.Context(), stream.Sink{Worker: func() stream.Worker { return discard{} }}); err != nil || len(warnings) != 1 {
		t.Errorf("%v, warnings %q", err, warnings)
	}
}

func BenchmarkRun(b *testing.B) {
	line := "2026-03-01 10:00:00,123 INFO [worker-7] com.shop.Orders: request 48213 for user ann took 153 ms\n"
	log := strings.Repeat(strings.Repeat(line, 49)+strings.Replace(line, "INFO", "ERROR", 1), 2000)
	table := "id,name,email,city,amount,day,status,note\n" + strings.Repeat("48213,Ann Lee,ann@example.org,Oslo,153.25,2026-03-01,paid,\"rang twice, no answer\"\n", 100_000)
	for _, c := range []struct {
		name, content string
		rules         Rules
	}{
		{"errors.log", log, Rules{Fields: fields("date", "level", "message"), Where: where(`level == "ERROR"`)}},
		{"regex.log", log, Rules{Regex: must(match.Compile(`user (?P<user>\w+) took (?P<ms>\d+)`))}},
		{"filter.csv", table, Rules{Fields: fields("id", "name", "amount"), Where: where("amount > 900")}},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(c.content)))
			for b.Loop() {
				if err := source(&c.rules, c.name, c.content, new([]string)).Run(b.Context(), stream.Sink{Worker: func() stream.Worker { return discard{} }}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestPrepareServesOneReading(t *testing.T) {
	opens := 0
	in := codec.Input{Name: "a.csv", Size: int64(len(orders)),
		Open: func() (io.ReadCloser, error) { opens++; return io.NopCloser(strings.NewReader(orders)), nil }}
	s := (&Rules{Fields: fields("qty")}).OfFile(in, codec.Options{}, nil)
	s.Prepare(t.Context())
	for want := 1; want <= 2; want++ {
		if got := show(t, s); got != "qty=4 | qty=1" || opens != want {
			t.Errorf("reading %d gave %s, after %d opens", want, got, opens)
		}
	}
	s.Span = &stream.Span{}
	if s.Prepare(t.Context()); opens != 2 {
		t.Error("a file was opened of which no record is wanted")
	}
}
