package apply

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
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
	cursor() cursor
}

type reader interface {
	Lstat(path string) (plan.Stamp, error)
	List(dir string) ([]fsys.Entry, error)
	Resolve(path string) (string, error)
	Readlink(path string) (string, error)
	Open(path string) (fsys.File, error)
}

// cursor has the two calls that a large run is made of, for one goroutine.
type cursor interface {
	Lstat(path string) (plan.Stamp, error)
	Rename(from, to string) error
	Close()
}

type realDisk struct{ fsys.Disk }

func (realDisk) cursor() cursor { return new(fsys.Cursor) }

// each calls work with every index below n, side by side, grain in a row on one worker.
func (s *State) each(n, grain int, work func(c cursor, i int)) {
	var next atomic.Int64
	worker := func() {
		c := s.disk.cursor()
		defer c.Close()
		for {
			start := int(next.Add(int64(grain))) - grain
			if start >= n {
				return
			}
			for i := start; i < min(start+grain, n); i++ {
				work(c, i)
			}
		}
	}
	var group sync.WaitGroup
	for range min(s.workers-1, (n-1)/grain) {
		group.Go(worker)
	}
	worker()
	group.Wait()
}

// errUnsure means that a rename left both of its names behind.
var errUnsure = errors.New("a rename was left half done")

// rename never replaces an entry: by the disk's own promise, else by link and
// unlink, else by looking first.
func (s *State) rename(c cursor, from, to string) error {
	err := c.Rename(from, to)
	if !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if err = s.disk.Link(from, to); err == nil {
		if err = s.disk.Remove(from); err != nil && !isAbsent(err) {
			if s.disk.Remove(to) != nil {
				return fmt.Errorf("%w: %w", errUnsure, err)
			}
			return err
		}
		return nil
	}
	if _, err = c.Lstat(to); err == nil {
		return &fs.PathError{Op: "rename", Path: to, Err: fs.ErrExist}
	} else if !isAbsent(err) {
		return err
	}
	return s.disk.Overwrite(from, to)
}

// makeFolder durably makes a private folder and those above it, if they are missing.
func (s *State) makeFolder(path string) error {
	_, err := s.disk.Lstat(path)
	parent := filepath.Dir(path)
	if !isAbsent(err) || parent == path {
		return err
	}
	if err := s.makeFolder(parent); err != nil {
		return err
	}
	if err := s.disk.Mkdir(path, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return s.disk.Sync(nil, []string{parent})
}

// above returns dir and every folder above it.
func above(dir string) []string {
	dirs := []string{dir}
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		dirs = append(dirs, parent)
	}
	return dirs
}

// folderStamp stamps a folder, through symlinks.
func (s *State) folderStamp(path string) (plan.Stamp, error) {
	stamp, err := s.disk.Lstat(path)
	if err != nil || stamp.Mode.IsDir() {
		return stamp, err
	}
	if path, err = s.disk.Resolve(path); err != nil {
		return stamp, err
	}
	return s.disk.Lstat(path)
}

func (s *State) readFile(path string) ([]byte, error) {
	stamp, err := s.disk.Lstat(path)
	if err != nil {
		return nil, err
	}
	file, err := s.disk.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, stamp.Size)
	n, err := io.ReadFull(file, data)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return data[:n], err
}

// writeFile makes a file, which must not exist, and has fill write it.
func (s *State) writeFile(path string, mode fs.FileMode, fill func(io.Writer) error) error {
	file, err := s.disk.Create(path, mode)
	if err != nil {
		return err
	}
	if err := fill(file); err != nil {
		file.Close()
		return err
	}
	return file.Close()
}

func (s *State) writeBytes(path string, data []byte) error {
	return s.writeFile(path, 0o600, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// removeAll deletes path and all below it. It is no error if there is nothing.
func (s *State) removeAll(path string) error {
	stamp, err := s.disk.Lstat(path)
	if isAbsent(err) || errors.Is(err, syscall.ENAMETOOLONG) {
		return nil
	} else if err != nil {
		return err
	}
	if !stamp.Mode.IsDir() {
		return s.disk.Remove(path)
	}
	if stamp.Mode&0o700 != 0o700 {
		_ = s.disk.Dress(path, fsys.Attrs{SetMode: true, Mode: 0o700}) // If it is refused, so is what follows.
	}
	entries, err := s.disk.List(path)
	for i := 0; err == nil && i < len(entries); i++ {
		err = s.removeAll(filepath.Join(path, entries[i].Name))
	}
	if err != nil {
		return err
	}
	return s.disk.Rmdir(path)
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// isLasting reports whether trying again later would only fail again.
func isLasting(err error) bool {
	return isAbsent(err) || errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrPermission) ||
		errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.ENAMETOOLONG) || errors.Is(err, errChanged)
}

// cause strips the call and path, which may be a temporary name, from a system error.
func cause(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok && error(inner) == err { //nolint:errorlint // Only if nothing wraps it.
		return inner.Err
	}
	if inner, ok := errors.AsType[*os.LinkError](err); ok {
		return inner.Err
	}
	return err
}

// folderOf is filepath.Dir for a clean, absolute path, without the cleaning.
func folderOf(path string) string {
	cut := strings.LastIndexByte(path, filepath.Separator)
	if cut <= len(filepath.VolumeName(path)) {
		cut++
	}
	return path[:cut]
}
