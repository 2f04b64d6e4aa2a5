package apply

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

// makeFolder makes a private folder and those above it, if they are missing.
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
	return nil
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
func (s *State) removeAll(path string) error { return s.removeOnDisk(path, nil) }

// removeOnDisk does not enter a folder that is on another device than parent, which is nil at the top.
func (s *State) removeOnDisk(path string, parent *plan.Stamp) error {
	stamp, err := s.disk.Lstat(path)
	if isAbsent(err) || errors.Is(err, syscall.ENAMETOOLONG) {
		return nil
	} else if err != nil {
		return err
	}
	if !stamp.Mode.IsDir() {
		return s.disk.Remove(path)
	}
	if parent != nil && parent.Device != stamp.Device {
		return fmt.Errorf("another disk is mounted at %s: %w", path, fs.ErrPermission)
	}
	if stamp.Mode&0o700 != 0o700 {
		_ = s.disk.Dress(path, fsys.Attrs{SetMode: true, Mode: 0o700}) // If it is refused, so is what follows.
	}
	entries, err := s.disk.List(path)
	for i := 0; err == nil && i < len(entries); i++ {
		err = s.removeOnDisk(filepath.Join(path, entries[i].Name), &stamp)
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
