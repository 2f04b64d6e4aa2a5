package logs

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"filemill/rules/value"
)

func options() Options { return Options{NotAfter: time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)} }

// sample is one log of testdata/layouts.txt.
type sample struct {
	name  string
	lines []string
	want  []map[string]string
}

func (s sample) text() string { return strings.Join(s.lines, "\n") + "\n" }

func samples(t testing.TB) []sample {
	archive, err := txtar.ParseFile("testdata/layouts.txt")
	if err != nil {
		t.Fatal(err)
	}
	inside := func(s, open, end string) string {
		_, s, _ = strings.Cut(s, open)
		s, _, _ = strings.Cut(s, end)
		return s
	}
	var all []sample
	for _, file := range archive.Files {
		s := sample{name: file.Name}
		for line := range strings.Lines(string(file.Data)) {
			line, fields, _ := strings.Cut(trimEnd(line), " ⇒ ")
			want := map[string]string{"date": inside(line, "‹", "›"), "message": inside(line, "«", "»")}
			for field := range strings.SplitSeq(fields, ";") {
				name, text, _ := strings.Cut(field, "=")
				want[name] = text
			}
			s.lines = append(s.lines, strings.NewReplacer("‹", "", "›", "", "«", "", "»", "").Replace(line))
			s.want = append(s.want, want)
		}
		all = append(all, s)
	}
	return all
}

func parse(l *Layout, wants []string, chunk string, line int) (records []*value.Record, unfit int) {
	unfit, _ = l.Parser(wants).Parse(chunk, line, func(r *value.Record) error {
		records = append(records, r.Clone())
		return nil
	})
	return records, unfit
}

func read(t *testing.T, text string, o Options) []*value.Record {
	t.Helper()
	l, ok := Detect(text, o)
	if !ok {
		t.Fatalf("not taken for a log:\n%s", text)
	}
	records, _ := parse(l, nil, text, 1)
	return records
}

func show(r *value.Record) string {
	return fmt.Sprintf("%d %s %q", r.Line, r.Get("level"), r.Get("message"))
}

func TestLayouts(t *testing.T) {
	for _, s := range samples(t) {
		for form, text := range map[string]string{
			"short":  s.text(),
			"long":   strings.Repeat(s.text(), 30),
			"crlf":   strings.ReplaceAll(s.text(), "\n", "\r\n"),
			"colour": "\x1b[2m" + strings.ReplaceAll(s.text(), " ", "\x1b[0m \x1b[1;31m"),
		} {
			t.Run(s.name+"/"+form, func(t *testing.T) {
				records := read(t, text, options())
				if len(records) != strings.Count(text, "\n") {
					t.Fatalf("%d records", len(records))
				}
				for i, want := range s.want {
					for name, text := range want {
						if got := records[i].Get(name).String(); got != text {
							t.Errorf("line %d: %s is %q, want %q; columns %v", i+1, name, got, text, records[i].Schema.Names)
						}
					}
				}
			})
		}
	}
}

func TestEveryDateCompares(t *testing.T) {
	for _, s := range samples(t) {
		date := read(t, s.text(), options())[0].Get("date")
		if date.IsMissing() || len(date.String()) <= len("10:00:00.123") && strings.Contains(date.String(), ":") || s.name == "twelve hours" {
			continue
		}
		if got, ok := date.Time(time.UTC); !ok || got.Format(time.DateOnly) != "2026-03-01" {
			t.Errorf("%s: %s is read as %v", s.name, date, got)
		}
	}
}

func TestDayAndMonthAreSettledByTheLog(t *testing.T) {
	for text, want := range map[string]string{
		"03/04/2026 10:00:00 INFO a\n25/04/2026 10:00:00 INFO b\n": "2026-04-03",
		"03/04/2026 10:00:00 INFO a\n03/05/2026 10:00:00 INFO b\n": "2026-03-04",
		"03/04/2026 10:00:00 INFO a\n03/04/2026 11:00:00 INFO b\n": "",
		"Dec 31 10:00:00 web1 cron[1]: ran\n":                      "2025-12-31",
	} {
		if got, ok := read(t, text, options())[0].Get("date").Time(time.UTC); ok != (want != "") || ok && got.Format(time.DateOnly) != want {
			t.Errorf("%q starts on %v, want %s", text, got, want)
		}
	}
}

func TestEntries(t *testing.T) {
	usual := strings.Repeat("2026-03-01 10:00:00 INFO [main] shop.App: ok\n", 60)
	text := "Shop 1.0\nstarting\n\n" + usual +
		"2026-03-01 10:00:01 INFO [main] shop.App: caught\njava.io.IOException: ERROR at 2026-03-01 09:00:00\n\tat a.B(B.java:1)\n\n  2026-03-01 09:00:00 inner\n\n" +
		"2026-03-01 10:00:02 ERROR no thread here\n" +
		"2026-03-01 10:00:03 out of memory\n" +
		"2026-03-01 10:00:04 [gc] WARN long pause"
	want := []string{
		`1  "Shop 1.0\nstarting"`,
		`64 INFO "caught\njava.io.IOException: ERROR at 2026-03-01 09:00:00\n\tat a.B(B.java:1)\n\n  2026-03-01 09:00:00 inner"`,
		`70 ERROR "no thread here"`,
		`71  "out of memory"`,
		`72 WARNING "[gc] WARN long pause"`,
	}
	for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
		l, _ := Detect(text, options())
		records, unfit := parse(l, nil, text, 1)
		got := []string{show(records[0])}
		for _, r := range records[61:] {
			got = append(got, show(r))
		}
		if !reflect.DeepEqual(got, want) || unfit != 2 {
			t.Errorf("%d unfit, and\n%s", unfit, strings.Join(got, "\n"))
		}
	}
}

func TestAFieldThatFewLinesHaveHidesNoLevel(t *testing.T) {
	const at = "2026-03-01 10:00:00 UTC"
	for _, c := range []struct{ usual, rare, level string }{
		{" [8] LOG:  tidy", " [9] ann@shop ERROR:  no table", "ERROR"},
		{" [8] LOG:  tidy", " [9] [none]@[none] FATAL:  no table", "FATAL"},
		{" [8] LOG:  tidy", " [9] user=ann db=shop WARNING:  no table", "WARNING"},
		{"::@:[8]:LOG:  tidy", ":10.0.0.1(50):ann@shop:[9]:ERROR:  no table", "ERROR"},
		{" [8] LOG:  tidy", " [9] ann@shop saw ERROR: no table", ""},
	} {
		for _, before := range []int{60, maxSample} {
			r := read(t, strings.Repeat(at+c.usual+"\n", before)+at+c.rare, options())[before]
			if r.Get("level").String() != c.level || !strings.HasSuffix(r.Get("message").String(), "no table") {
				t.Errorf("%q after %d lines is %s", c.rare, before, show(r))
			}
		}
	}
	r := read(t, strings.Repeat(at+" [8] LOG:  tidy\n", 60)+at+" [9] ann@shop ERROR:  no table", options())[60]
	if r.Get("message").String() != "no table" || r.Get("context").String() != "ann@shop" {
		t.Errorf("%s, with context %q", show(r), r.Get("context"))
	}
}

func TestRoles(t *testing.T) {
	for keys, want := range map[string]string{
		"ts severity msg": "[0 1 2] ",
		"t s c msg":       "[0 1 3] ",
		"time message":    "[0 -1 1] ",
		"@t @mt Order":    "[0 -1 1] INFO",
		"@t @mt @m":       "[0 -1 2] INFO",
		"@t Order":        "[0 -1 -1] ",
	} {
		if got := fmt.Sprint(roleIndexes(strings.Fields(keys)), " ", impliedLevel(strings.Fields(keys))); got != want {
			t.Errorf("%s: %q, want %q", keys, got, want)
		}
	}
}

func TestLoose(t *testing.T) {
	for text, want := range map[string]string{
		"2026-03-01 10:00:00 INFO retry after ERROR 502\n": "ERROR",
		"2026-03-01 10:00:00 INFO no error so far\n":       "INFO",
		"Mar  1 10:00:00 web1 sshd[1]: error: no key\n":    "ERROR",
		"the backup ended with a WARNING\n":                "WARNING",
	} {
		if got := read(t, text, Options{Loose: true})[0].Get("level").String(); got != want {
			t.Errorf("%q has level %q, want %s", text, got, want)
		}
	}
}

func TestOtherTextIsNoLog(t *testing.T) {
	for _, text := range []string{
		"",
		"Dear Ann,\n\nwe meet on 2026-03-01 10:00:00 as planned.\nNOTE: bring the keys.\nBob\n",
		"Invoice Date: 2026-03-01 10:00\nTotal: 12.50\n",
		"Issued: 2026-03-01 10:00:00\n",
		"NOTE: this is a draft\n",
		"time,load\n2026-03-01 10:00:00,3\n2026-03-01 10:00:01,4\n",
		"2026-03-01 bought milk\n2026-03-02 sold the cow\n",
		"HOME=/root\nPATH=/bin\n",
		"1\n00:00:01,000 --> 00:00:02,000\nHello\n\n2\n00:00:03,000 --> 00:00:04,000\nBye\n",
		`{"time":"2026-03-01 10:00:00","level":"INFO","msg":"up"}` + "\n",
	} {
		if _, ok := Detect(text, options()); ok {
			t.Errorf("taken for a log: %q", text)
		}
	}
}

func TestRole(t *testing.T) {
	for key, want := range map[string]string{"@timestamp": "date", "Severity": "level", "msg": "message", "user": ""} {
		if got := Role(key); got != want {
			t.Errorf("Role(%q) = %q", key, got)
		}
	}
}

// checkCuts reads text whole, and again cut before every entry and for its
// levels alone. No line may be lost, and the results must agree.
func checkCuts(t interface{ Fatalf(string, ...any) }, l *Layout, text string) {
	whole, _ := parse(l, nil, text, 1)
	var cut []*value.Record
	chunk, first, number := "", 1, 1
	for line := range strings.Lines(text) {
		if l.Starts(line) {
			records, _ := parse(l, nil, chunk, first)
			cut, chunk, first = append(cut, records...), "", number
		}
		chunk += line
		number++
	}
	records, _ := parse(l, nil, chunk, first)
	if cut = append(cut, records...); !reflect.DeepEqual(whole, cut) {
		t.Fatalf("the cuts changed the records of %q", text)
	}
	levels, _ := parse(l, []string{"level"}, text, 1)
	var kept []string
	for i, r := range whole {
		if kept = append(kept, r.Text); len(levels) != len(whole) || levels[i].Get("level") != r.Get("level") {
			t.Fatalf("wanting only the level changed it in %q", r.Text)
		}
	}
	if !reflect.DeepEqual(strings.Fields(strings.Join(kept, " ")), strings.Fields(WithoutColor(text))) && len(kept) > 0 {
		t.Fatalf("text was lost from %q", text)
	}
}

func TestCutsChangeNothing(t *testing.T) {
	all := samples(t)
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.SampledFrom(all).Draw(t, "log")
		other := rapid.SampledFrom(all).Draw(t, "other")
		pool := append([]string{"", "\tat a.B", "Caused by: ERROR\r", other.lines[0], s.lines[0][:len(s.lines[0])/2]}, s.lines...)
		l, _ := Detect(s.text(), options())
		checkCuts(t, l, strings.Join(rapid.SliceOf(rapid.SampledFrom(pool)).Draw(t, "lines"), "\n"))
	})
}

func FuzzParse(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.text(), s.lines[0], false)
	}
	f.Fuzz(func(t *testing.T, start, rest string, loose bool) {
		if l, ok := Detect(start, Options{Loose: loose}); ok {
			checkCuts(t, l, start+rest)
		}
	})
}

func busyLog() (string, *Parser) {
	text := strings.Repeat("2026-03-01 10:00:00,123 INFO [worker-3] shop.orders.Service: order 1234 was paid in 12 ms by card\n", 10000)
	l, _ := Detect(text, options())
	return text, l.Parser([]string{"date", "level", "message"})
}

func ignore(*value.Record) error { return nil }

func TestParseAllocatesNothing(t *testing.T) {
	text, p := busyLog()
	text += "\tat a.B(B.java:1)\n"
	if n := testing.AllocsPerRun(2, func() { _, _ = p.Parse(text, 1, ignore) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkParse(b *testing.B) {
	text, p := busyLog()
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, _ = p.Parse(text, 1, ignore)
	}
}

// The sample is only a log's start: what follows it may differ.
func TestLinesUnlikeTheSample(t *testing.T) {
	for _, c := range []struct{ usual, later, want string }{
		{"- 1772359200 R01 2026-03-01-10.00.00.675872 RAS KERNEL INFO all is well", "HALT 1772359201 R02 2026-03-01-10.00.01.100000 RAS APP FATAL no power", `FATAL "no power"`},
		{"[03.01 10:00:00] browser.exe - a.org:443 open", "[03.01 10:00:01] mail.exe *64 - b.org:25 open", ` "b.org:25 open"`},
		{"4711 node-2 unix.hw state.down 1772359200 1 is not running", "9 gig7 switch fan 1772359300 0 Fan speeds ( 3 4 )", ` "Fan speeds ( 3 4 )"`},
		{"2026-03-01 10:00:00 INFO shop.db is up\n2026-03-01 10:00:00 INFO shop.cart is up", "2026-03-01 10:00:01 ERROR root is down", `ERROR "is down"`},
		{"2026-03-01 10:00:00 INFO [main] shop.db: up", "2026-03-01 10:00:01 AUDIT [main] shop.db: seen", `AUDIT "seen"`},
		{"2026-03-01 10:00:00 INFO [main] shop.db: up", "2026-03-01 10:00:01 ALARM [main] shop.db: hot", `ALARM "hot"`},
		{"2026-03-01 10:00:00 INFO [main] shop.db: up", "2026-03-01 10:00:01 GET /a", ` "GET /a"`},
		{"Mar 01, 2026 10:00:00 AM shop.App start\nINFO: up", "Mar 01, 2026 10:00:01 AM shop.Db open\nSEVERE: no link\n\tat a.B", `ERROR "no link\n\tat a.B"`},
		{"info: Shop.Host[0]\n      up", "fail: Shop.Db[12]\n      no link", `ERROR "Shop.Db[12]\n      no link"`},
	} {
		start := strings.Repeat(c.usual+"\n", 30)
		l, ok := Detect(start, options())
		if !ok {
			t.Errorf("%q is not taken for a log", c.usual)
			continue
		}
		if records, _ := parse(l, nil, c.later, 1); len(records) != 1 || show(records[0]) != "1 "+c.want {
			t.Errorf("%q gives %s", c.later, show(records[0]))
		}
	}
}
