package watch

import (
	"maps"
	"path/filepath"
	"strings"
	"time"
)

// kin knows when each family of files, such as a.cr2 and a.xmp, was last
// written to, so that a file and its sidecars are taken in one run.
type kin struct {
	written map[string]time.Time
	swept   time.Time
}

func family(path string) string {
	dir, name := filepath.Split(path)
	stem, _, _ := strings.Cut(name, ".")
	return dir + stem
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
