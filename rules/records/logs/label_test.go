package logs

import (
	"strings"
	"testing"
)

func TestALabelStartsAnEntry(t *testing.T) {
	for line, want := range map[string]string{
		"ERROR:    no link":                       "ERROR no link",
		"ERROR:  no such table":                   "ERROR no such table",
		"ERROR:\u00a0no link":                     "ERROR no link",
		"CRITICAL: no link":                       "FATAL no link",
		"WARNING:  slow":                          "WARNING slow",
		"error: timeout":                          "ERROR error: timeout",
		"fatal: no repository":                    "FATAL fatal: no repository",
		"panic: no map\n\ngoroutine 1 [running]:": "FATAL panic: no map\n\ngoroutine 1 [running]:",
		"fatal error: out of memory":              "FATAL fatal error: out of memory",
		"PHP Parse error:  no brace":              "ERROR PHP Parse error:  no brace",
		`Exception in thread "main" shop.Gone`:    `ERROR Exception in thread "main" shop.Gone`,
		"thread 'main' panicked at src/a.rs:2:5:": "FATAL thread 'main' panicked at src/a.rs:2:5:",
	} {
		for _, usual := range usualLines {
			if got, n := after(t, usual, line); n != 1 || got != want {
				t.Errorf("%q below %q makes %d entries, the last %q", line, usual, n, got)
			}
		}
	}
}

func TestATraceKeepsItsLabels(t *testing.T) {
	const quoted = " said 2026-03-01 09:00:00 ERROR disk"
	for _, line := range []string{
		"DETAIL:  Key (id)=(7) is taken", "HINT:  add a cast", "LINE 1: select", "FATAL:  no such role", "Error: no link", "NOTE: see above",
		"error: null", "debug: true", "trace: pay", "\tpanic: again", "  error: no link",
		"Caused by: a.B: it" + quoted, "\tSuppressed: a.B: it" + quoted, "com.shop.Gone: it" + quoted, " ---> Shop.Db.Gone: it" + quoted, "Shop::Gone: it" + quoted,
	} {
		for _, usual := range usualLines {
			if _, n := after(t, usual, line); n != 0 {
				t.Errorf("%q below %q starts an entry", line, usual)
			}
		}
	}
}

func TestALabelGivesTheLevelThatAHeaderLacks(t *testing.T) {
	for message, want := range map[string]string{
		"error: no key": "ERROR", "fatal: too late": "FATAL", "Warning: slow": "WARNING", "debug1: key read": "DEBUG", "<warn> no link": "WARNING",
		"PHP Fatal error:  no class": "FATAL", "PHP Recoverable fatal error:  no type": "FATAL", "PHP Parse error:  no brace": "ERROR",
		"PHP Warning:  no file": "WARNING", "PHP Deprecated:  old": "NOTICE", "%LINK-3-UPDOWN: down": "ERROR", "%C4K-SUB-2-HOT: fan": "FATAL",
		"*Mar  1 09:59:59.1: %LINK-3-UPDOWN: down": "ERROR",
		"Note: all is well":                        "", "no error: all is well": "", "error rate is low": "", "%CPU-12-high": "",
	} {
		for _, c := range [][2]string{{"Mar  1 10:00:00 box shop[4]: ", "up"}, {"[01-Mar-2026 10:00:00 UTC] ", "all up"}, {"[01-Mar-2026 10:00:00] ", "NOTICE: up"}} {
			if want == "" && c[1] == "NOTICE: up" {
				continue // Any spelling counts in the place of a level.
			}
			if got, _ := after(t, c[0]+c[1], c[0]+message); !strings.HasPrefix(got, want+" ") || want == "" && got != " "+message {
				t.Errorf("%q below %q gives %q", message, c, got)
			}
		}
	}
}

func TestFreeTextStaysInTheMessage(t *testing.T) {
	long := strings.Repeat("very ", maxField) + "full"
	for _, layout := range [][2]string{
		{`LEVEL: `, `TEXT {"timestamp":"DATE"}`},
		{`LEVEL: `, `TEXT {"since":"2020-01-01 00:00:00","timestamp":"DATE","user":"ann"}`},
		{`[LEVEL] `, `TEXT at DATE`},
		{`DATE `, `TEXT [LEVEL]`},
		{`[DATE] `, `TEXT - LEVEL`},
		{``, `TEXT DATE LEVEL`},
	} {
		fill := func(s, level, text string) string {
			return strings.NewReplacer("LEVEL", level, "TEXT", text, "DATE", "2026-03-01 10:00:00").Replace(s)
		}
		for _, first := range [][2]string{{"all is well", "all is well"}, {"up", "the cache is warm"}} {
			line := layout[0] + layout[1] + "\n"
			text := strings.Repeat(fill(line, "INFO", first[0])+fill(line, "INFO", first[1]), maxSample/2)
			records := read(t, text+fill(line, "ERROR", long), options())
			for i, want := range map[int][2]string{0: {"INFO", first[0]}, maxSample: {"ERROR", long}} {
				r := records[min(i, len(records)-1)]
				if r.Get("level").String() != want[0] || r.Get("message").String() != fill(layout[1], want[0], want[1]) ||
					r.Get("date").String() != "2026-03-01 10:00:00" || len(r.Schema.Names) != 3 {
					t.Errorf("%q after %q gives %.60s, dated %q, with %v", layout, first, show(r), r.Get("date"), r.Schema.Names)
				}
			}
		}
	}
}

func TestBlocks(t *testing.T) {
	const text = "Event[0]:\n  Source: Disk\n  Date: 2026-03-01T10:00:00.000\n  Event ID: 7\n  Level: Critical\n  Description: \nbad block\non C:\n\n" +
		"Event[1]:\n  Source: Net\n  Extra: new\n  Level: Information\n  Description: up\n"
	for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
		var got []string
		for _, r := range read(t, text, options()) {
			got = append(got, show(r), r.Get("date").String(), r.Get("source").String(), r.Get("event_id").String())
		}
		const want = `1 FATAL "bad block\non C:"|2026-03-01T10:00:00.000|Disk|7|10 INFO "Extra: new\n  Level: Information\n  Description: up"||Net|`
		if strings.Join(got, "|") != want {
			t.Errorf("got %s", strings.Join(got, "|"))
		}
	}
}
