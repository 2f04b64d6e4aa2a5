package naming_test

import (
	"testing"

	"filemill/rules/files/naming"
)

func TestUnrotated(t *testing.T) {
	for path, want := range map[string]string{
		"app.log": "app.log", "app.log.1": "app.log", "x/app.log.2.gz": "x/app.log", "app.log-20260301": "app.log", "app.log-20260301.zst": "app.log",
		"app.log.2026-03-01": "app.log", "app.log.2026-03-01.3.gz": "app.log", "syslog.1": "syslog", "app.1.log": "app.log", "app-2026-03-01.log.gz": "app.log",
		"web1.log": "web1.log", "web-2.log": "web-2.log", "2026-03-01.csv": "2026-03-01.csv", "bill.1.pdf": "bill.1.pdf", "10.0.0.7.log": "10.0.0.7.log",
	} {
		if got := naming.Unrotated(path); got != want {
			t.Errorf("%s: %s, want %s", path, got, want)
		}
	}
}
