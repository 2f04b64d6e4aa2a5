package watch

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"filemill/rules/files/sets"
)

// kin knows when each family of files, such as a.cr2 and a.xmp, was last
// written to, so that the members of a set are taken in one run.
type kin struct {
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

func (k *kin) notice(path string, now time.Time, settle time.Duration) {
	if now.Sub(k.swept) > settle {
		maps.DeleteFunc(k.written, func(_ string, at time.Time) bool { return now.Sub(at) >= settle })
		k.swept = now
	}
	k.written[family(path)] = now
}

func (k *kin) restless(path string, now time.Time, settle time.Duration) bool {
	at, known := k.written[family(path)]
	return known && now.Sub(at) < settle
}
