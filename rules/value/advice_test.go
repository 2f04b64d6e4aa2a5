package value

import (
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestASuggestedLayoutFits(t *testing.T) {
	for text, want := range map[string]string{
		"03/01/2026, 9:14:10 AM": "09:14:10", "03/01/2026, 9:14:10\u202fPM": "21:14:10", "03/01/26 9:14pm": "21:14:00", "03/01/2026 9 PM": "21:00:00",
		"03-01-2026T09:14:10Z": "09:14:10", "03/01/2026 09:14:10.123": "09:14:10.123", "03/01/2026 09:14:10,5": "09:14:10.5",
		"03/01/2026 09:14:10 +0100": "08:14:10", "03/01/2026 09:14:10-05:00": "14:14:10", "03/01/2026 09:14 UTC": "09:14:00",
		"Sat 03/01/2026 09:14": "09:14:00", "09:14:10 03/01/2026": "09:14:10", "03/01/2026 at 09:14": "09:14:00", "03/01/2026 - 09:14": "09:14:00",
	} {
		layouts := regexp.MustCompile(`"(date:.*?)"`).FindAllStringSubmatch(layoutAdvice(text), -1)
		if len(layouts) < 2 {
			t.Errorf("%q: %s", text, layoutAdvice(text))
			continue
		}
		for i, day := range []string{"2026-01-03 ", "2026-03-01 "} {
			stated, _ := ParseType(layouts[i][1])
			read, err := stated.Read(OfText(text), nil, time.UTC)
			if when, _ := read.Time(time.UTC); err != nil || when.UTC().Format("2006-01-02 15:04:05.999") != day+want {
				t.Errorf("%q as %s is %v, %v", text, layouts[i][1], when, err)
			}
		}
	}
	if advice := layoutAdvice("03/01/2026 09:14 CET"); strings.Contains(advice, "date:") {
		t.Errorf("a layout would lose the zone: %s", advice)
	}
}
