//go:build !linux

package fsys

import "filemill/pipeline/plan"

// Cursor stats and renames for one goroutine. The zero value is ready.
type Cursor struct{}

// Lstat is the package's Lstat.
func (*Cursor) Lstat(path plan.Path) (plan.Stamp, error) { return lstat(path.String()) }

// Rename renames, but never onto an entry. Where the disk cannot promise that,
// it does nothing and its error is errors.ErrUnsupported.
func (*Cursor) Rename(from, to plan.Path) error { return renameNew(from.String(), to.String()) }

// Close ends the cursor's use.
func (*Cursor) Close() {}
