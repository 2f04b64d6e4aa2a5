package codec

import (
	"strings"
	"testing"
)

const appLog = `2026-03-01 10:00:00 INFO retry after ERROR 502
2026-03-01 10:00:01 ERROR payment failed
	at shop.Pay.run(Pay.java:4)
	at shop.Job.run(Job.java:9)
	at shop.Main.main(Main.java:2)
2026-03-01 10:00:02 INFO recovered from
  ERROR in the cache
`

func TestLogs(t *testing.T) {
	const want = `1:date=2026-03-01 10:00:00 level="INFO" message="retry after ERROR 502" | ` +
		`2:date=2026-03-01 10:00:01 level="ERROR" message="payment failed\n\tat shop.Pay.run(Pay.java:4)\n\tat shop.Job.run(Job.java:9)\n\tat shop.Main.main(Main.java:2)" | ` +
		`6:date=2026-03-01 10:00:02 level="INFO" message="recovered from\n  ERROR in the cache"`
	const entry = `{"msg":"low","ts":"2026-03-01T10:00:00Z","severity":"warn","disk":7}` + "\n"
	check(t, []reading{
		{about: "traces", name: "app.log", content: appLog, want: want},
		{about: "CRLF", name: "app.log", content: strings.ReplaceAll(appLog, "\n", "\r\n"), want: want},
		{about: "CR", name: "app.log", content: strings.ReplaceAll(appLog, "\n", "\r"), want: want},
		{about: "rotated", name: "app.log.2.gz", content: gzipped(appLog), want: want},
		{about: "no layout", name: "app.log", content: "one\n\ntwo\n", warning: "unfit_lines", want: `1:message="one" | 3:message="two"`},
		{about: "JSON", name: "app.log", content: "starting\n" + entry, warning: "unfit_lines",
			want: `1:message="starting" | 2:date=2026-03-01T10:00:00Z level="WARNING" message="low" disk=7`},
		{about: "numbered levels", name: "app.jsonl", content: `{"level":50,"time":1772359200000,"msg":"x"}`, want: `1:date=1772359200000 level="ERROR" message="x"`},
		{about: "a key that is asked for", name: "app.jsonl", content: entry, options: Options{Names: []string{"msg"}},
			want: `1:date=2026-03-01T10:00:00Z level="WARNING" message="low" msg="low" disk=7`},
		{about: "converted JSON", name: "app.jsonl", content: entry, options: Options{Convert: true},
			want: `1:msg="low" ts="2026-03-01T10:00:00Z" severity="warn" disk=7`},
	})
}
