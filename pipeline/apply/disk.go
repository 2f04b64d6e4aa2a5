package apply

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"time"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/rules/parallel"
)

// disk is every call that this package makes on a file system, locks aside.
// fsys.Disk has the contracts; the tests bring one that fails and forgets.
type disk interface {
	reader
	Create(path string, mode fs.FileMode) (io.WriteCloser, error)
	SetTail(path string, offset int64, data []byte) error
	Mkdir(path string, mode fs.FileMode) error
	Symlink(target, path string) error
	Link(from, to string) error
	Overwrite(from, to string) error
	Remove(path string) error
	Rmdir(path string) error
	Dress(path string, a fsys.Attrs) error
	Sync(files, folders []string) error
	Writable(dir string) error
	cursor() cursor
}

type reader interface {
	Lstat(path string) (plan.Stamp, error)
	Born(path string) (time.Time, bool)
	List(dir string) ([]fsys.Entry, error)
	Names(dir string) iter.Seq[string]
	Resolve(path string) (string, error)
	Readlink(path string) (string, error)
	Open(path string) (fsys.File, error)
}

// cursor has the two calls that a large run is made of, for one goroutine.
type cursor interface {
	Lstat(path plan.Path) (plan.Stamp, error)
	Rename(from, to plan.Path) error
	Close()
}

type realDisk struct{ fsys.Disk }

func (realDisk) cursor() cursor { return new(fsys.Cursor) }

// each calls work with every index below n, side by side. A worker takes grain of them at a time.
func (s *State) each(n, grain int, work func(c cursor, i int)) {
	parallel.Loop{N: n, Grain: grain, Workers: s.workers}.Run(context.Background(), func(q *parallel.Queue) {
		c := s.disk.cursor()
		defer c.Close()
		for start, end := range q.Batches {
			for i := start; i < end; i++ {
				work(c, i)
			}
		}
	})
}

// errUnsure means that a rename left both of its names behind.
var errUnsure = errors.New("a rename was left half done")

// rename never replaces an entry: by the disk's own promise, else by link and
// unlink, else by looking first.
func (s *State) rename(c cursor, source, target plan.Path) error {
	err := c.Rename(source, target)
	if !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	from, to := source.String(), target.String()
	if err = s.disk.Link(from, to); err == nil {
		if err = s.disk.Remove(from); err != nil && !isAbsent(err) {
			if s.disk.Remove(to) != nil {
				return fmt.Errorf("%w: %w", errUnsure, err)
			}
			return err
		}
		return nil
	}
	if _, err = c.Lstat(target); err == nil {
		return &fs.PathError{Op: "rename", Path: to, Err: fs.ErrExist}
	} else if !isAbsent(err) {
		return err
	}
	return s.disk.Overwrite(from, to)
}
