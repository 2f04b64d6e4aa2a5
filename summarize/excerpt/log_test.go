package excerpt

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"filemill/rules/records/stream"
	"filemill/rules/value"
)

func ofLog(t testing.TB, text string, o Options) *Excerpt {
	t.Helper()
	e, err := OfLog(t.Context(), open(t, "a.log", text), o)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// entries returns n lines of a log, a second apart.
func entries(n int, line func(i int) string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "2026-03-01 %02d:%02d:%02d,123 %s\n", i/3600%24, i/60%60, i%60, line(i))
	}
	return b.String()
}

// name spells a number in letters, which do not fold.
func name(i int) string {
	return strings.Map(func(r rune) rune { return r - '0' + 'a' }, fmt.Sprint(i))
}

func TestFolding(t *testing.T) {
	log := entries(7, func(i int) string {
		return []string{
			"INFO served /a/17 in 3ms", "WARN slow host db-1.example.org", "ERROR 用户17登录失败", "INFO served /a/9 in 120ms",
			"ERROR crashed\njava.lang.IllegalStateException: x\n\tat a.B(B.java:1)\nCaused by: a.v2.DiskFull: sda\n\t... 3 more",
			"ERROR 用户204登录失败", "WARN slow host 10.0.0.7",
		}[i]
	})
	const want = `7 log entries from 2026-03-01 00:00:00 to 2026-03-01 00:00:06: 3 ERROR, 2 WARNING
ERROR (2 times, 00:00:02 to 00:00:05): 用户17登录失败
ERROR (00:00:04): crashed / Caused by: a.v2.DiskFull: sda
WARNING (2 times, 00:00:01 to 00:00:06): slow host db-1.example.org
INFO (2 times, 00:00:00 to 00:00:03): served /a/17 in 3ms`
	e := ofLog(t, log, Options{Budget: 3000})
	if e.Text != want || e.Title != "error log" {
		t.Errorf("got %s:\n%s", e.Title, e.Text)
	}
	if ofLog(t, strings.ReplaceAll(log, "\n", "\r\n"), Options{Budget: 99}).Sum != e.Sum {
		t.Error("line ends or the budget changed the sum")
	}
}

func TestOneFatalLineInTheMiddle(t *testing.T) {
	for title, noise := range map[string]func(int) string{
		"one kind":      func(i int) string { return fmt.Sprintf("INFO request %d served", i) },
		"names":         func(i int) string { return "ERROR no such user " + name(i) },
		"nothing alike": func(i int) string { return fmt.Sprintf("ERROR %s %s %s", name(i), name(i*7), name(i*13)) },
	} {
		log := entries(50_000, func(i int) string {
			if i == 25_000 {
				return "FATAL the ledger is corrupt"
			}
			return noise(i)
		})
		e := ofLog(t, log, Options{Budget: 3000})
		if holds(t, e, 3000, "50000 log entries", "FATAL (06:56:40): the ledger is corrupt"); !e.Truncated {
			t.Errorf("%s: not reported as truncated", title)
		}
	}
}

func TestEveryKindOfTroubleComesBeforeDetail(t *testing.T) {
	const kinds = 25
	trouble := func(i int) string { return fmt.Sprintf("%s lost %s", name(100+i), name(500+i)) }
	log := entries(5000, func(i int) string {
		switch {
		case i%200 == 0:
			return "WARN " + trouble(i/200) + strings.Repeat(" and much more", 20)
		case i%2 == 0:
			return "ERROR unknown user " + name(i%400) + " refused"
		}
		return "INFO " + name(i) + " " + name(i+1)
	})
	e := ofLog(t, log, Options{Budget: 3000, Whole: true})
	for i := range kinds {
		holds(t, e, 3000, trouble(i))
	}
	holds(t, e, 3000, "ERROR (2475 times): unknown user {", "more entries of other kinds")
	if whole := strings.Join(e.Parts, "\n"); !strings.Contains(whole, "unknown user "+name(398)+" refused") {
		t.Error("long: whole lacks a kind")
	}
}

func TestFiguresNameEveryKindOfError(t *testing.T) {
	for kinds, last := range map[int]string{7: "ERROR (00:00:06): bag lost fag", 25: "and 5 more kinds of error, in 5 entries"} {
		e := ofLog(t, entries(kinds, func(i int) string { return fmt.Sprintf("ERROR %s lost %s", name(100+i), name(500+i)) }), Options{Budget: 3000})
		if n := len(e.Gist); n != 1+min(kinds, mostFigures+1) || e.Gist[n-1] != last {
			t.Errorf("got %q", e.Gist)
		}
	}
}

func TestTimesThatAPersonCanRead(t *testing.T) {
	var log string
	for i, level := range []string{"info", "error", "error", "error", "warn"} {
		log += fmt.Sprintf(`{"ts":%d.25,"level":%q,"msg":%q}`+"\n", 1772420400+60*i, level, name(min(i, 2)))
	}
	e := ofLog(t, log, Options{Budget: 3000})
	holds(t, e, 3000, "from 2026-03-02 03:00:00 UTC to 2026-03-02 03:04:00 UTC", "ERROR (2 times, 03:02:00 to 03:03:00)")
	if e.Trouble != "2026-03-02 03:01:00 UTC – 2026-03-02 03:03:00 UTC" {
		t.Errorf("got %q", e.Trouble)
	}
}

func TestLogsWithoutLevels(t *testing.T) {
	const request = `10.0.0.1 - - [01/Mar/2026:10:00:00 +0000] "GET /pay HTTP/1.1" %d 12` + "\n"
	access := strings.Repeat(fmt.Sprintf(request, 200), 9) + fmt.Sprintf(request, 503)
	syslog := strings.Repeat("Mar  1 10:00:00 box cron[1]: job done\n", 9) + "Mar  1 10:00:01 box kernel: Out of memory: killed 4\n"
	jsonLines := strings.Repeat(`{"ts":"2026-03-01T10:00:00Z","level":"info","msg":"ok"}`+"\n", 9) + `{"ts":"2026-03-01T10:00:01Z","level":"error","msg":"save","error":"disk full"}` + "\n"
	for log, want := range map[string]string{access: "503 GET /pay", syslog: "Out of memory", jsonLines: "save disk full"} {
		if lines := strings.Split(ofLog(t, log, Options{Budget: 3000}).Text, "\n"); len(lines) != 3 || !strings.Contains(lines[1], want) {
			t.Errorf("%q should come first in %q", want, lines)
		}
	}
}

func FuzzRecords(f *testing.F) {
	f.Add("2026-03-01 10:00:00.5", "ERROR", "a 1 b\nCause 2", 0)
	f.Fuzz(func(t *testing.T, date, level, message string, budget int) {
		o := Options{Budget: 50 + budget&1023, Whole: true}
		list := stream.List{Header: stream.Header{Schema: &value.Schema{Names: []string{"date", "level", "message"}}}}
		for part := range strings.SplitSeq(strings.ToValidUTF8(message, ""), ",") {
			values := []value.Value{value.OfText(strings.ToValidUTF8(date, "")), value.OfText(strings.ToValidUTF8(level, "")), value.OfText(part)}
			list.Records = append(list.Records, &value.Record{Schema: list.Header.Schema, Values: values})
		}
		log, _ := OfLog(t.Context(), list, o)
		table, _ := OfTable(t.Context(), list, o)
		for _, e := range []*Excerpt{log, table} {
			if e != nil && (e.Text == "" || utf8.RuneCountInString(e.Text) > o.Budget || len(e.Gist) == 0) {
				t.Fatalf("budget %d: %+v", o.Budget, e)
			}
		}
	})
}

func BenchmarkLog(b *testing.B) {
	log := entries(200_000, func(i int) string {
		return fmt.Sprintf("INFO [worker-%d] shop.Orders: request %d for %s served in %d ms from 10.0.0.%d", i%8, i, name(i%40), i%900, i%250)
	})
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		ofLog(b, log, Options{Budget: 3000})
	}
}
