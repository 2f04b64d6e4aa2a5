package fsys

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// CrossesDevices reports whether a rename failed because it needs a copy.
func CrossesDevices(err error) bool { return errors.Is(err, windows.ERROR_NOT_SAME_DEVICE) }

// Windows syncs only through a handle that may write, so files are synced as
// they are closed, and renames are written through.
func syncAll(_, _ []string) error { return nil }

func closeWritten(file *os.File) error { return errors.Join(file.Sync(), file.Close()) }

type syncedFile struct{ *os.File }

func (f syncedFile) Close() error { return closeWritten(f.File) }

func create(path string, mode fs.FileMode) (io.WriteCloser, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	return syncedFile{file}, nil
}

func renameNew(from, to string) error {
	source, err := longPath(from)
	if err != nil {
		return err
	}
	target, err := longPath(to)
	if err == nil {
		err = windows.MoveFileEx(source, target, windows.MOVEFILE_WRITE_THROUGH)
	}
	if err != nil {
		return &fs.PathError{Op: "rename", Path: to, Err: err}
	}
	return nil
}

// longPath lifts the limit of 260 characters from a clean, absolute path.
func longPath(path string) (*uint16, error) {
	switch {
	case len(path) < 248 || strings.HasPrefix(path, `\\?\`):
	case strings.HasPrefix(path, `\\`):
		path = `\\?\UNC` + path[1:]
	default:
		path = `\\?\` + path
	}
	return syscall.UTF16PtrFromString(path)
}

func link(from, to string) error { return os.Link(from, to) }

func unlink(path string) error { return removeIf(path, false, syscall.EISDIR) }

func rmdir(path string) error { return removeIf(path, true, syscall.ENOTDIR) }

func removeIf(path string, folder bool, otherwise error) error {
	if info, err := os.Lstat(path); err == nil && info.IsDir() != folder {
		return &fs.PathError{Op: "remove", Path: path, Err: otherwise}
	}
	return os.Remove(path)
}

// zoneStream, after a file's path, names its mark of coming from the internet.
const zoneStream = ":Zone.Identifier"

func origin(path string) string {
	mark, _ := os.ReadFile(path + zoneStream) // Most files have none.
	return string(mark)
}

// dress writes the mark first, since that changes the file's time. A disk that refuses it still gets the rest.
func dress(path string, a Attrs) (refused error) {
	if a.Like != "" && a.Origin == "" && a.Mode.IsRegular() {
		a.Origin = origin(a.Like)
	}
	if a.Origin != "" && os.WriteFile(path+zoneStream, []byte(a.Origin), 0o600) != nil {
		refused = errors.New("the disk refused its mark of coming from the internet")
	}
	if !a.Modified.IsZero() && a.Mode&fs.ModeSymlink == 0 && os.Chtimes(path, time.Time{}, a.Modified) != nil {
		return errors.New("the disk refused its times")
	}
	if a.SetMode && os.Chmod(path, a.Mode) != nil {
		return errors.New("the disk refused its mode")
	}
	return refused
}
