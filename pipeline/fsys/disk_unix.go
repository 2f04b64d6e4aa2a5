//go:build unix

package fsys

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

// CrossesDevices reports whether a rename failed because it needs a copy.
func CrossesDevices(err error) bool { return errors.Is(err, unix.EXDEV) }

func create(path string, mode fs.FileMode) (io.WriteCloser, error) {
	fd, err := open(path, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL, mode.Perm())
	if err != nil {
		return nil, err
	}
	return &Bare{fd: fd, path: path}, nil
}

func closeWritten(file *os.File) error { return file.Close() }

func link(from, to string) error {
	return pathError("link", to, retry(func() error { return unix.Linkat(unix.AT_FDCWD, from, unix.AT_FDCWD, to, 0) }))
}

func unlink(path string) error {
	return pathError("remove", path, retry(func() error { return unix.Unlink(path) }))
}

func rmdir(path string) error {
	return pathError("remove", path, retry(func() error { return unix.Rmdir(path) }))
}

// renameError turns a disk's refusal of the no-replace flag into ErrUnsupported.
func renameError(to string, err error) error {
	if errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		err = errors.ErrUnsupported
	}
	return pathError("rename", to, err)
}

// syncEach syncs side by side, so that the disk can serve many with one flush.
func syncEach(files, folders []string, sync func(fd int) error) error {
	var group errgroup.Group
	group.SetLimit(16)
	for i, path := range slices.Concat(files, folders) {
		group.Go(func() error { return syncOne(path, i >= len(files), sync) })
	}
	return group.Wait()
}

func syncOne(path string, folder bool, sync func(fd int) error) error {
	fd, err := open(path, unix.O_RDONLY|unix.O_NONBLOCK, 0)
	switch {
	case errors.Is(err, fs.ErrPermission):
		syncEverything()
		return nil
	case folder && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ENAMETOOLONG)):
		return nil
	case err != nil:
		return err
	}
	defer unix.Close(fd)
	err = retry(func() error { return sync(fd) })
	if errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil // This disk has no such call.
	}
	return pathError("sync", path, err)
}
