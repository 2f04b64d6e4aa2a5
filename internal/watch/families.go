package watch

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"filemill/rules/files/sets"
)

// families knows when each family of files, such as a.cr2 and a.xmp, was last
// written to, so that the members of a set are taken in one run.
type families struct {
	written map[string]time.Time
	swept   time.Time
}

func family(path string) string {
	dir, name := filepath.Split(path)
	return dir + sets.Table{}.Family(name, false)
}

// isAwaited reports whether others of its family must wait while path is written. A growing log keeps none waiting.
func isAwaited(path string, tables []sets.Table) bool {
	return slices.ContainsFunc(tables, func(t sets.Table) bool { return t.Ties(filepath.Base(path)) })
}

func (f *families) notice(path string, now time.Time, settle time.Duration) {
	if now.Sub(f.swept) > settle {
		maps.DeleteFunc(f.written, func(_ string, at time.Time) bool { return now.Sub(at) >= settle })
		f.swept = now
	}
	f.written[family(path)] = now
}

func (f *families) isChanging(path string, now time.Time, settle time.Duration) bool {
	at, known := f.written[family(path)]
	return known && now.Sub(at) < settle
}
