//go:build unix

package apply

import (
	"errors"
	"syscall"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

// faulty is a disk that refuses what its fields say.
type faulty struct {
	disk
	rename func(from, to string) error
	dress  error
	syncs  int
}

type faultyCursor struct {
	cursor
	rename func(from, to string) error
}

func (f *faulty) cursor() cursor { return faultyCursor{f.disk.cursor(), f.rename} }

func (c faultyCursor) Rename(from, to plan.Path) error {
	if c.rename != nil {
		if err := c.rename(from.String(), to.String()); err != nil {
			return err
		}
	}
	return c.cursor.Rename(from, to)
}

func (f *faulty) Dress(path string, a fsys.Attrs) error {
	return errors.Join(f.dress, f.disk.Dress(path, a))
}

func (f *faulty) Sync(files, folders []string) error {
	f.syncs++
	return f.disk.Sync(files, folders)
}

// onRenameTo calls act just before each rename to the name.
func (w *world) onRenameTo(name string, act func() error) {
	w.disk = &faulty{disk: w.disk, rename: func(_, to string) error {
		if to == w.abs(name) {
			return act()
		}
		return nil
	}}
}

func refuse() error { return syscall.EACCES }
