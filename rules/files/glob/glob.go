// Package glob matches names and paths against a job's globs, ignoring case.
package glob

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"filemill/rules/files/naming"
)

// Glob matches a name at any depth or, if it has a slash, a path.
type Glob struct {
	Pattern string // folded
	ByPath  bool
}

// New checks a glob as a job has it.
func New(text string) (Glob, error) {
	pattern := strings.TrimSuffix(naming.Fold(text), "/")
	g := Glob{Pattern: strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/"), ByPath: strings.Contains(pattern, "/")}
	if !doublestar.ValidatePattern(pattern) {
		return g, fmt.Errorf("%q is not a glob: close each [ and {, or put \\ before it", text)
	}
	return g, nil
}

// List is several globs.
type List []Glob

// Matches reports whether any of them matches name in dir, a relative path with forward slashes or "".
func (l List) Matches(dir, name string) bool {
	if len(l) == 0 {
		return false
	}
	name = naming.Fold(name)
	for _, g := range l {
		subject := name
		if g.ByPath && dir != "" {
			subject = naming.Fold(dir) + "/" + name
		}
		if doublestar.MatchUnvalidated(g.Pattern, subject) {
			return true
		}
	}
	return false
}
