package logs

import (
	"fmt"
	"strings"
	"testing"

	"filemill/rules/value"
)

const request = `10.0.0.1 - - [01/Mar/2026:10:00:01 +0000] "GET /a?rt=9 HTTP/1.1" 200 5 "-" "x rt=8" `

func TestKeysAfterAnAccessLine(t *testing.T) {
	l, _ := Detect(request+"rt=1 urt=1 other=1 status=1\n", Options{Keys: []string{"RT", "urt", "typo", "status"}})
	if names := strings.Join(l.Schema().Names, " "); !strings.HasSuffix(names, " extra rt urt") {
		t.Fatalf("the columns are %s", names)
	}
	for extra, want := range map[string]string{
		`rt=0.120 urt="0.1, 0.2"`:          "0.120|0.1, 0.2",
		`"a rt=7" urt=0.1, 0.2 : 3 rt=4 .`: "4|0.1, 0.2 : 3",
		`rt=1, urt=-`:                      "1|",
		`rt= urt=2`:                        "|2",
		`0.5`:                              "|",
	} {
		got := ""
		_, _ = l.Parser([]string{"rt", "urt"}).Parse(request+"rt=6 urt=6\n"+request+extra+"\n", 1, func(r *value.Record) error {
			got = r.Get("rt").String() + "|" + r.Get("urt").String()
			return nil
		})
		if got != want {
			t.Errorf("%s: got %s, want %s", extra, got, want)
		}
	}
}

func TestAnyNumberOfKeysMayBeAskedFor(t *testing.T) {
	line, o := request, options()
	for i := range 2 * maxColumns {
		line, o.Keys = line+fmt.Sprintf("k%d=%[1]d ", i), append(o.Keys, fmt.Sprint("k", i))
	}
	r := read(t, line+"\n", o)[0]
	for i, key := range o.Keys {
		if got := r.Get(key).String(); got != fmt.Sprint(i) {
			t.Errorf("%s is %q", key, got)
		}
	}
}

func TestARequestHasItsOwnColumnsAmongOtherLines(t *testing.T) {
	for _, fields := range []string{"[method=rpc] [zone=eu] [rack=r1] [shelf=s1]", "[method=rpc]"} {
		o := options()
		o.Keys = []string{"rt"}
		records := read(t, strings.Repeat("2026-03-01 10:00:00 INFO "+fields+" the job is done\n", 3)+request+"rt=1\n", o)
		r := records[len(records)-1]
		if got := fmt.Sprint(r.Get("method_2"), "|", r.Get("path"), "|", r.Get("rt"), "|", r.Get("zone")); got != "GET|/a?rt=9|1|" {
			t.Errorf("%s: got %s, with the columns %s", fields, got, r.Schema.Names)
		}
	}
}

func TestAHeaderMayTakeAllTheColumns(t *testing.T) {
	wide := strings.Repeat("2026-03-01 10:00:00 INFO [42] "+strings.Repeat("[a] ", maxColumns)+"the job is done\n", 3)
	for line, want := range map[string]string{request: "GET /a?rt=9", "Mar  1 10:00:01 gate sshd[7]: closed": "closed"} {
		if records := read(t, wide+line+"\n", options()); len(records) != 4 || !strings.Contains(records[3].Get("message").String(), want) {
			t.Errorf("%s: the last of %d entries is %s", line, len(records), show(records[len(records)-1]))
		}
	}
}

func FuzzExtraPairs(f *testing.F) {
	f.Add(`"a" rt=1, 2 : 3 u="x`)
	f.Fuzz(func(t *testing.T, extra string) {
		for key, text := range extraPairs(extra) {
			if !strings.Contains(extra, key+"=") || !strings.Contains(extra, text) {
				t.Fatalf("%q=%q is not in %q", key, text, extra)
			}
		}
	})
}

func TestFieldsPastTheLastColumnStayInTheMessage(t *testing.T) {
	line := "2026-03-01 10:00:00 INFO "
	for i := range maxColumns + 6 {
		line += fmt.Sprintf("[v%dx] ", i)
	}
	line += "the job is done"
	r := read(t, strings.Repeat(line+"\n", 3), options())[0]
	if r.Get("message").String() != line || r.Get("level").String() != "INFO" {
		t.Errorf("the entry is %s", show(r))
	}
}
