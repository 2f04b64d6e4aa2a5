package actions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"filemill/pipeline/step"
	"filemill/rules/slip"
	"filemill/rules/value"
)

// unknownColumns finds the columns that an output asks for and none of its
// files has. Where every file has a header, that is a mistake. Where records
// vary, the column may just be rare, and it gets a warning.
type unknownColumns struct {
	mu      sync.Mutex
	unseen  []string
	known   []string
	facts   []string
	files   int
	headers int
	fault   error
}

// mostKnown is how many of the columns that do exist are remembered, for the message.
const mostKnown = 200

func newUnknownColumns(s *shape, files int) *unknownColumns {
	return &unknownColumns{unseen: slices.Compact(slices.Sorted(slices.Values(s.needs))), facts: s.facts, files: files}
}

// saw is a table.Choice's Saw.
func (u *unknownColumns) saw(s *value.Schema, header bool) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.unseen = slices.DeleteFunc(u.unseen, func(name string) bool { return hasColumn(s, name) }); len(u.unseen) == 0 {
		return nil
	}
	for _, name := range s.Names {
		if len(u.known) < mostKnown && !slices.Contains(u.known, name) {
			u.known = append(u.known, strings.Clone(name))
		}
	}
	if header && len(s.Names) > 0 {
		if u.headers++; u.headers == u.files {
			u.fault = step.Failf("unknown_column", "%s", u.describe(u.unseen[0]))
		}
	}
	return u.fault
}

func (u *unknownColumns) describe(name string) string {
	if near := cmp.Or(slip.Nearest(name, u.known), slip.Nearest(name, u.facts)); near != "" {
		return fmt.Sprintf("there is no column %q: did you mean %q?", name, near)
	}
	return fmt.Sprintf("there is no column %q: the columns are %s", name, strings.Join(u.known[:min(len(u.known), 30)], ", "))
}

// warn reports the columns that no record had.
func (u *unknownColumns) warn(r *step.Run, t *step.Target) {
	var about *step.File
	if len(t.Files) == 1 {
		about = t.Files[0]
	}
	for _, name := range u.unseen {
		if len(u.known) > 0 {
			r.Warn(about, "unknown_column", u.describe(name))
		}
	}
}
