package codec

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"filemill/rules/records/stream"
)

func lines(all ...string) string { return strings.Join(all, "\n") + "\n" }

// inDocker wraps each line as Docker's json-file does.
func inDocker(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		fmt.Fprintf(&b, `{"log":%q,"stream":"stderr","time":"2026-03-01T09:00:00.5Z"}`+"\n", line)
	}
	return b.String()
}

func behind(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n"
}

func TestWrappedLogs(t *testing.T) {
	own := lines("2026-03-01 10:00:00 INFO up", "2026-03-01 10:00:01 ERROR no link", "Traceback:", "  in pay",
		`{"level":"warn","ts":"2026-03-01T10:00:02Z","msg":"slow","ms":7}`)
	want := func(columns string) string {
		return `1:date=2026-03-01 10:00:00 level="INFO" message="up"` + columns +
			` | 2:date=2026-03-01 10:00:01 level="ERROR" message="no link\nTraceback:\n  in pay"` + columns +
			` | 5:date=2026-03-01T10:00:02Z level="WARNING" message="slow" ms=7` + columns
	}
	const cri, stamp = "2026-03-01T09:00:00.5Z stdout ", "2026-03-01T09:00:00.500000000Z "
	journal := func(priority int, message string) string {
		return fmt.Sprintf(`{"__REALTIME_TIMESTAMP":"1772359200250000","PRIORITY":"%d","MESSAGE":%s}`, priority, message)
	}
	long := strings.Repeat("x", 16<<10)
	check(t, []reading{
		{about: "not wrapped", name: "a.log", content: own, want: want("")},
		{about: "Docker", name: "a-json.log", content: inDocker(own), want: want(` stream="stderr"`)},
		{about: "Docker, with no name", content: inDocker(own), want: want(` stream="stderr"`)},
		{about: "Kubernetes", name: "0.log", content: behind(cri+"F ", own), want: want(` stream="stdout"`)},
		{about: "Compose", name: "out.txt", content: behind("\x1b[36mweb-1  |\x1b[0m ", own), want: want(` service="web-1"`)},
		{about: "Compose, a name of its own", name: "a.log", content: behind("shop | ", own), want: want(` service="shop"`)},
		{about: "Compose with times", name: "a.log", content: behind("web-1 | "+stamp, own), want: want(` service="web-1"`)},
		{about: "kubectl --prefix", name: "a.log", content: behind("[pod/web/app] ", own), want: want(` service="web/app"`)},
		{about: "--timestamps", name: "a.log", content: behind(stamp, own), want: want("")},
		{about: "journalctl", name: "a.log", content: behind("Mar 01 09:00:00 box shop[7]: ", own), want: want(` host="box" program="shop" pid="7"`)},
		{about: "--timestamps around no levels", name: "a.log", content: behind(stamp, "2026/03/01 10:00:00 up\n"), want: `1:date=2026/03/01 10:00:00 message="up"`},
		{about: "a program's own nanoseconds", name: "a.log", content: stamp + "[main] INFO up\n", want: `1:date=` + stamp + `level="INFO" message="up" thread="main"`},
		{about: "no layout inside", name: "a.log", content: inDocker("one\ntwo\n"),
			want: `1:date=2026-03-01T09:00:00.5Z message="one" stream="stderr" | 2:date=2026-03-01T09:00:00.5Z message="two" stream="stderr"`},
		{about: "no day inside", name: "a.log", content: inDocker("10:00:00.123 WARN slow\n"), want: `1:date=2026-03-01T09:00:00.5Z level="WARNING" message="slow" stream="stderr"`},
		{about: "Docker's own key", name: "a.log", content: inDocker("one\n"), options: Options{Names: []string{"log"}},
			want: `1:date=2026-03-01T09:00:00.5Z message="one\n" log="one\n" stream="stderr"`},
		{about: "a line that Docker cut", name: "a.log", content: inDocker("ERROR "+long) + inDocker("end\nINFO up\n"),
			want: `1:date=2026-03-01T09:00:00.5Z level="ERROR" message="` + long + `end" stream="stderr" | 3:date=2026-03-01T09:00:00.5Z level="INFO" message="up" stream="stderr"`},
		{about: "a line that Kubernetes cut", name: "a.log", content: lines(cri+`P {"level":"error",`, cri+`F "msg":"no link"}`),
			want: `1:date=2026-03-01T09:00:00.5Z level="ERROR" message="no link" stream="stdout"`},
		{about: "several services", name: "a.log", warning: "unfit_lines", content: lines("Attaching to db-1, web-1",
			"db-1   | 2026-03-01 10:00:00 UTC [8] FATAL:  no role", "web-1  | ERROR:    no link", "web-1  |   in pay"),
			want: `1:message="Attaching to db-1, web-1" | 2:date=2026-03-01 10:00:00 UTC level="FATAL" message="no role" pid="8" service="db-1" | ` +
				`3:level="ERROR" message="no link\n  in pay" service="web-1"`},
		{about: "journald", name: "a.json", content: lines(journal(6, `"up"`), journal(3, "[110,111]")),
			want: `1:date=2026-03-01 10:00:00.25 UTC level="INFO" message="up" | 2:date=2026-03-01 10:00:00.25 UTC level="ERROR" message="no"`},
		{about: "journald around a layout", name: "a.log", content: lines(journal(6, `"2026-03-01 11:00:00 ERROR no link"`), journal(6, `"  in pay"`), journal(2, `"dumped core"`)),
			want: `1:date=2026-03-01 11:00:00 level="ERROR" message="no link\n  in pay" | 3:date=2026-03-01 10:00:00.25 UTC level="FATAL" message="dumped core"`},
	})
}

func TestJSONLogs(t *testing.T) {
	for object, want := range map[string]string{
		`{"level":"ERROR","fields":{"message":"x"}}`:                     "ERROR",
		`{"log":{"level":"error"},"message":"x"}`:                        "ERROR",
		`{"text":"y","record":{"level":{"name":"ERROR"},"message":"x"}}`: "ERROR",
		`{"level":"error","event":"x"}`:                                  "ERROR",
		`{"error_severity":"FATAL","message":"x"}`:                       "FATAL",
		`{"level":400,"level_name":"ERROR","message":"x"}`:               "ERROR",
		`{"level":300,"channel":"app","message":"x"}`:                    "WARNING",
		`{"version":"1.1","level":3,"short_message":"x"}`:                "ERROR",
		`{"levelno":40,"msg":"x"}`:                                       "ERROR",
		`{"level":40,"msg":"x"}`:                                         "WARNING",
		`{"severityNumber":17,"body":"x"}`:                               "ERROR",
		`{"level":3,"message":"x"}`:                                      "3",
	} {
		all, err := records(input("a.log", object), Options{}, stream.Sink{})
		if err != nil || len(all) != 1 || all[0].Get("level").String() != want || !all[0].Get("level").IsLevel() || all[0].Get("message").String() != "x" {
			t.Errorf("%s gives %s, %v", object, show(all), err)
		}
	}
}

func TestPublishedFormats(t *testing.T) {
	const request = ` [01/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" 500 -`
	entry := func(line int, client string) string {
		return fmt.Sprintf(`%d:date=01/Mar/2026:10:00:00 +0000 message="GET / HTTP/1.1"%s status="500" method="GET" path="/" protocol="HTTP/1.1"`, line, client)
	}
	check(t, []reading{
		{about: "proxies", name: "a.log", content: lines("::1, 10.0.0.2, 10.0.0.3 - -"+request, "10.0.0.1,10.0.0.2 - ann lee"+request, "- - -"+request),
			want: entry(1, ` ip="::1" proxies="10.0.0.2, 10.0.0.3"`) + " | " + entry(2, ` ip="10.0.0.1" proxies="10.0.0.2" user="ann lee"`) + " | " + entry(3, "")},
		{about: "RFC 5424", name: "a.log", content: lines("<11>1 - box shop - - - no clock", `<14>1 2026-03-01T10:00:00Z box shop - - [a@1 b="\]["] up`),
			want: `1:level="ERROR" message="no clock" host="box" program="shop" | 2:date=2026-03-01T10:00:00Z level="INFO" message="up" host="box" program="shop" data="[a@1 b=\"\\][\"]"`},
		{about: "W3C", name: "u_ex.txt", content: lines("#Software: a server", "#Fields: date time cs-uri", "2026-03-01 10:00:00 /a", "#Fields: date time cs-uri agent", `2026-03-01 10:00:01 - "A B"`),
			want: `3:date=2026-03-01 10:00:00 message="2026-03-01 10:00:00 /a" time="10:00:00" cs-uri="/a" | 5:date=2026-03-01 10:00:01 message="2026-03-01 10:00:01 - \"A B\"" time="10:00:01" agent="A B"`},
		{about: "W3C with tabs, and a row cut short", name: "a.log", content: lines("#Fields: date time agent", "2026-03-01\t10:00:00\tA B", "2026-03"), warning: "unfit_lines",
			want: `2:date=2026-03-01 10:00:00 message="2026-03-01\t10:00:00\tA B" time="10:00:00" agent="A B" | 3:message="2026-03"`},
		{about: "W3C fields that change places", name: "a.log", content: lines("#Fields: a b", "1 2", "#Fields: b a", "2 1"), fault: "line 3: #Fields names other columns"},
		{about: "milliseconds", name: "a.log", content: lines("1772359200123 up", "1772359201123 down"), want: `1:date=1772359200123 message="up" | 2:date=1772359201123 message="down"`},
		{about: "more output than entries", name: "a.log", content: lines("Sun Mar  1 10:00:00 CET 2026 copied", "/a", "/b", "Sun Mar  1 10:00:01 CET 2026 copied", "/c"),
			want: `1:date=Sun Mar  1 10:00:00 CET 2026 message="copied\n/a\n/b" | 4:date=Sun Mar  1 10:00:01 CET 2026 message="copied\n/c"`},
	})
	all, _ := records(input("a.log", "#Fields: date time\n2026-03-01 10:00:00\n"), Options{}, stream.Sink{})
	if when, _ := all[0].Get("date").Time(time.FixedZone("", 3600)); when.UTC().Hour() != 10 {
		t.Errorf("a W3C time is in UTC, not %v", when)
	}
}

func TestDamagedLogs(t *testing.T) {
	const one, two = "2026-03-01 10:00:00 ERROR one", "2026-03-01 10:00:01 ERROR two\n"
	want := func(message string, line int) string {
		return fmt.Sprintf(`1:date=2026-03-01 10:00:00 level="ERROR" message=%q | %d:date=2026-03-01 10:00:01 level="ERROR" message="two"`, message, line)
	}
	padding := strings.Repeat("\x00", 300)
	check(t, []reading{
		{about: "a bad byte", name: "a.log", content: one + "\xe9\n" + two, want: want("one\ufffd", 2), warning: BadBytes},
		{about: "its encoding", name: "a.log", content: one + "\xe9\n" + two, options: Options{Encoding: "latin1"}, want: want("oneé", 2)},
		{about: "padding first", name: "a.log", content: padding + one + "\n" + two, want: want("one", 2)},
		{about: "padding between", name: "messages", content: one + "\n" + padding + two, want: want("one", 2)},
		{about: "padding last", name: "a.log", content: one + "\n" + two + padding, want: want("one", 2)},
		{about: "padding in a line", name: "a.log", content: one + padding + two, want: want("one", 1)},
		{about: "only padding", name: "a.log", content: padding},
		{about: "no log", name: "000003.log", content: "\x01\x9c\x02" + padding + one, fault: "not text"},
	})
}

type zeros struct{}

func (zeros) Read(b []byte) (int, error) { clear(b); return len(b), nil }

func TestPaddingMayBeLongerThanAnyRecord(t *testing.T) {
	in := Input{Name: "a.log", Open: func() (io.ReadCloser, error) {
		padded := func(text string) io.Reader {
			return io.MultiReader(io.LimitReader(zeros{}, stream.RecordLimit*3/2), strings.NewReader(text))
		}
		return io.NopCloser(io.MultiReader(padded(appLog), padded(appLog))), nil
	}}
	all, err := records(in, Options{}, stream.Sink{})
	if err != nil || len(all) != 6 || all[4].Line != 9 || all[4].Get("level").String() != "ERROR" {
		t.Errorf("%s, %v", show(all), err)
	}
}

func TestOtherKeysOfJSONLogs(t *testing.T) {
	const at, date = `{"time":"2026-03-01T10:00:00Z",`, `1:date=2026-03-01T10:00:00Z `
	check(t, []reading{
		{about: "a template", name: "a.log", content: at + `"Level":"Error","MessageTemplate":"no {What}"}`, want: date + `level="ERROR" message="no {What}"`},
		{about: "a filled template", name: "a.log", content: at + `"Level":"Error","MessageTemplate":"no {What}","RenderedMessage":"no link"}`,
			want: date + `level="ERROR" message="no link" MessageTemplate="no {What}"`},
		{about: "a status that is a level", name: "a.log", content: at + `"status":"error","msg":"x"}`, want: date + `level="ERROR" message="x" status="error"`},
		{about: "another status", name: "a.log", content: at + `"status":500,"msg":"x"}`, want: date + `message="x" status=500`},
		{about: "loose, in any key", name: "a.log", content: at + `"sev":"warn","msg":"x"}`, options: Options{Loose: true}, want: date + `level="WARNING" message="x" sev="warn"`},
		{about: "loose, in the message", name: "a.log", content: at + `"msg":"an error came"}`, options: Options{Loose: true}, want: date + `level="ERROR" message="an error came"`},
	})
}
