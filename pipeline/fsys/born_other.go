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

// Open is Stamp for a file that is about to be read. It leaves the opening to its caller.
func (s *Stamper) Open(dir, name string) (*Bare, plan.Stamp, int64, error) {
	stamp, born, err := s.Stamp(dir, name)
	return nil, stamp, born, err
}

// Close ends the stamper's use.
func (*Stamper) Close() {}

func lstatBorn(path string) (plan.Stamp, int64, error) {
	stamp, err := lstat(path)
	return stamp, 0, err
}
