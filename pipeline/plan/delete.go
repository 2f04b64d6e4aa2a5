package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// DefaultGrace is how long a deleted file is held, unless the job says.
const DefaultGrace = 7 * day

// Verb returns the op's name in previews and JSON.
func (o *Op) Verb() string {
	if o.Delete {
		return "delete"
	}
	return o.Kind.String()
}

// ForGood reports whether the op removes a file so that no undo can bring it back.
func (o *Op) ForGood() bool { return o.Delete && o.Grace == 0 }

// DeletesForGood reports whether any op does.
func (p *Plan) DeletesForGood() bool {
	return slices.ContainsFunc(p.Ops, func(o Op) bool { return o.ForGood() })
}

// ParseAge reads hours, days or weeks. It takes no minutes, since 6m might be meant as months.
func ParseAge(text string) (time.Duration, error) {
	for suffix, unit := range map[string]time.Duration{"d": day, "w": 7 * day, "h": time.Hour} {
		if digits, ok := strings.CutSuffix(strings.ToLower(strings.TrimSpace(text)), suffix); ok {
			if n, err := strconv.ParseUint(strings.TrimSpace(digits), 10, 13); err == nil {
				return time.Duration(n) * unit, nil
			}
		}
	}
	return 0, fmt.Errorf("%q is not an age: write hours, days or weeks, as 12h, 30d or 2w", text)
}
