package logs

import (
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
