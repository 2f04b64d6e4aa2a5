package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"filemill/internal/app"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
)

// bounds are the folders that an agent may use. A nil *bounds allows everything.
type bounds struct {
	roots []string
	// own are filemill's folders, which are out of bounds even below a root:
	// whoever writes there chooses the Ollama server, or what an undo does.
	own []string
}

func newBounds(roots []string, dirs app.Dirs) *bounds {
	if len(roots) == 0 {
		return nil
	}
	b := &bounds{roots: roots}
	for _, dir := range []string{dirs.StateDir, dirs.CacheDir, dirs.ConfigDir} {
		if actual, ok := resolve(dir); ok && dir != "" {
			b.own = append(b.own, strings.ToLower(actual)) // The disk may ignore case.
		}
	}
	return b
}

// resolve returns where an absolute path leads, or will lead once it exists.
// It fails on a link that leads nowhere.
func resolve(path string) (string, bool) {
	above := filepath.Dir(path)
	if _, err := os.Lstat(path); err != nil && above != path {
		actual, ok := resolve(above)
		return filepath.Join(actual, filepath.Base(path)), ok
	}
	actual, err := filepath.EvalSymlinks(path)
	return actual, err == nil
}

func (b *bounds) holds(actual string) bool {
	return slices.ContainsFunc(b.roots, func(root string) bool { return naming.Within(actual, root) })
}

func (b *bounds) isOwn(actual string) bool {
	return slices.ContainsFunc(b.own, func(own string) bool { return naming.Within(strings.ToLower(actual), own) })
}

// allow refuses a path that leads out of bounds. What it says does not depend on what is there.
func (b *bounds) allow(path string) error {
	if b == nil {
		return nil
	}
	switch actual, ok := resolve(filepath.Clean(path)); {
	case !ok || !b.holds(actual):
		return b.refusal(path + " is, or leads,")
	case b.isOwn(actual):
		return tree.Failf(step.OutOfBounds, "%s is one of filemill's own files: use another path", path)
	default:
		return nil
	}
}

func (b *bounds) allowsAll(paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool { return b.allow(path) != nil })
}

func (b *bounds) refusal(subject string) error {
	return tree.Failf(step.OutOfBounds, "%s outside the folders that may be used: stay in %s", subject, strings.Join(b.roots, ", "))
}
