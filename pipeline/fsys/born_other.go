//go:build !linux

package fsys

import (
	"path/filepath"

	"filemill/pipeline/plan"
)

// Stamper stamps entries for any goroutine. The zero value is ready.
type Stamper struct{}

// Stamp is LstatBorn for name in dir.
func (*Stamper) Stamp(dir, name string) (plan.Stamp, int64, error) {
	return lstatBorn(filepath.Join(dir, name))
}

// Close ends the stamper's use.
func (*Stamper) Close() {}

func lstatBorn(path string) (plan.Stamp, int64, error) {
	stamp, err := lstat(path)
	return stamp, 0, err
}
