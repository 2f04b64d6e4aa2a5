//go:build !linux

package fsys

import "filemill/pipeline/plan"

func lstatBorn(path string) (plan.Stamp, int64, error) {
	stamp, err := lstat(path)
	return stamp, 0, err
}
