package logs

import (
	"strings"
	"testing"
	"time"
)

// after reads line where it comes after the lines that the layout is learned from.
func after(t *testing.T, usual, line string) (last string, entries int) {
	t.Helper()
	records := read(t, strings.Repeat(usual+"\n", maxSample)+line+"\n", options())
	r := records[len(records)-1]
	return r.Get("level").String() + " " + r.Get("message").String(), len(records) - maxSample
}

var usualLines = []string{
	"2026-03-01 10:00:00 INFO [main] shop.db: up",
	"[2026-03-01 10:00:00] live.INFO: up",
	"Mar  1 10:00:00 web1 shop[4]: up",
	"time=2026-03-01T10:00:00Z level=info msg=up",
	`10.0.0.1 - - [01/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 5`,
}

func TestAPlainEntryNeverJoinsTheOneAbove(t *testing.T) {
	for _, line := range []string{
		" @ ERROR no link", "\t@ ERROR no link", "\ufeff@ ERROR no link", "@\u00a0ERROR\u00a0no link", "40%\r@ ERROR no link",
		"> @ ERROR no link", "web-1  | @ ERROR no link", "waiting...@ ERROR no link", `"@" ERROR no link`, "(@) ERROR no link",
		"@;ERROR;no link", "@|shop|ERROR|no link", "@ - shop - ERROR - no link", "@ error: no link", "@ <error> no link",
		"ERROR @ no link", "[ERROR] [@] no link", "[ERROR] no link", "ERROR:root:no link", "10:00:05 ERROR no link",
		"E0301 10:00:05.123456 1 a.go:1] no link", "<11>Mar  1 10:00:05 web1 shop: no link", "1772359205000 ERROR no link",
		`{"level":"error","msg":"no link"}`, `level=error msg="no link"`,
	} {
		line = strings.Replace(line, "@", "2026-03-01 10:00:05", 1)
		for _, usual := range usualLines {
			if got, n := after(t, usual, line); n != 1 || !strings.HasPrefix(got, "ERROR ") || !strings.Contains(got, "no link") {
				t.Errorf("%q below %q makes %d entries, the last %q", line, usual, n, got)
			}
		}
	}
}

func TestATraceMayMentionATime(t *testing.T) {
	for _, line := range []string{
		"Date: Sun, 01 Mar 2026 10:00:05 GMT", "  started 2026-03-01 10:00:05", "shop.RemoteError: 2026-03-01 10:00:05 ERROR no link",
		"| 7 | 2026-03-01 10:00:05 |", "(7, '2026-03-01 10:00:05'),", `  "at": "2026-03-01 10:00:05",`, `{"order":7}`, "took 12:30:45", "[1, 2]",
	} {
		for _, usual := range usualLines {
			if _, n := after(t, usual, line); n != 0 {
				t.Errorf("%q below %q starts an entry", line, usual)
			}
		}
	}
}

func TestADateIsWhole(t *testing.T) {
	for _, date := range []string{
		"mars 1 10:00:00", "Mär  1 10:00:00", "1 mars 2026 10:00:00", "So 1. Mär 10:00:00 CET 2026", "dim. 1 mars 2026 10:00:00 CET",
		"1 de marzo de 2026 10:00:00", "3月 1 10:00:00", "2026년 3월 1일 10:00:00", "March 1st, 2026 10:00:00 AM", "Mar 1, 2026, 10:00:00\u202fAM",
		"2026-03-01\u00a010:00:00", "2026-03-01 at 10:00:00", "Mar 1, 2026 @ 10:00:00.123", "2026-03-01;10:00:00", "2026-03-01 Sun 10:00:00",
		"2026. 03. 01. 10:00:00", "2026 Mar 1 10:00:00", "2026:03:01 10:00:00", "2026_03_01_10_00_00", "20260301100000", "01Mar2026 10:00:00",
		"01 Mar 26 10:00:00", "10:00:00 2026/03/01", "Sun Mar 01 2026 10:00:00 GMT+0100", "Sun Mar  1 10:00:00 AWST 2026",
	} {
		for _, around := range []string{"@", "[@]", `"@"`, "at=@", "shop::@::"} {
			line := strings.Replace(around, "@", date, 1) + " INFO up\n"
			r := read(t, line+line, options())[0]
			when, _ := r.Get("date").Time(time.UTC)
			if got := r.Get("date").String(); strings.Join(strings.Fields(got), " ") != strings.Join(strings.Fields(date), " ") || show(r) != `1 INFO "up"` || when.Format(time.DateOnly) != "2026-03-01" {
				t.Errorf("%q gives %s, dated %q, which is %v", line, show(r), got, when)
			}
		}
	}
}

func TestADateGainsNoNumber(t *testing.T) {
	for _, line := range []string{
		"4194301 ‹10:00:00› INFO up", "1.5 ‹10:00:00› INFO up", "‹2026-03-01 10:00:00›,4711,INFO,up", "‹2026-03-01 10:00:00›:4711:INFO:up",
		"‹2026-03-01 10:00:00›-4711-INFO-up", "‹Sun Mar  1 10:00:00› 4711 INFO up", "7 ‹Mar  1 10:00:00› INFO up", "‹мар 1 10:00:00› 7 INFO up",
	} {
		want := line[strings.Index(line, "‹")+len("‹") : strings.Index(line, "›")]
		line = strings.NewReplacer("‹", "", "›", "").Replace(line) + "\n"
		if r := read(t, line+line, options())[0]; r.Get("date").String() != want || show(r) != `1 INFO "up"` {
			t.Errorf("%q gives %s, dated %q", line, show(r), r.Get("date"))
		}
	}
}

func TestWhatTheFirstLinesShareTakesNothingFromLaterOnes(t *testing.T) {
	const at = "2026-03-01 10:00:00 "
	for _, c := range [][3]string{
		{"INFO app.py loaded it", "ERROR disk full", "disk full"},
		{"INFO com.shop.App is up", "ERROR shop.yaml is missing", "shop.yaml is missing"},
		{"INFO shop.config: read", "ERROR Timeout: no link", "Timeout: no link"},
		{"INFO db_init: done", "ERROR failed: no link", "failed: no link"},
		{"INFO user=ann [cart] paid", "ERROR disk [sda] full", "disk [sda] full"},
		{"INFO | load | done", "ERROR | cannot go on | sorry", "cannot go on | sorry"},
		{"Backup job INFO done", "Restore of shop ERROR no link", "Restore of shop ERROR no link"},
	} {
		if got, _ := after(t, at+c[0], at+c[1]); got != "ERROR "+c[2] {
			t.Errorf("%q below %q gives %q", c[1], c[0], got)
		}
	}
	if got, _ := after(t, at+"INFO os.name = Linux", at+"INFO os.name = Linux"); got != "INFO os.name = Linux" {
		t.Errorf("a word that every line has became a column: %q", got)
	}
}

// A log that is still being written may stop anywhere.
func TestALineMayEndAnywhere(t *testing.T) {
	all := []string{"Sun Mar  1 10:00:00 a.m. AWST 2026 x", "1 de marzo de 2026 10:00:00 GMT+0100", "2026. 03. 01. 10:00:00", "10:00:00, 1. 3. 2026", "[E] <1>1 x", "7:signal-handler (1772359200) x"}
	for _, s := range samples(t) {
		all = append(all, s.lines[0])
	}
	for _, line := range all {
		var cut strings.Builder
		for i := range len(line) {
			cut.WriteString(line[:i] + "\n" + line[i:] + "\n")
			if l, ok := Detect(line[:i], Options{Named: true}); ok {
				checkCuts(t, l, line)
			}
		}
		for _, usual := range append(usualLines, line) {
			if l, ok := Detect(usual, options()); ok {
				checkCuts(t, l, cut.String())
			}
		}
	}
}
