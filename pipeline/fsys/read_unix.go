//go:build unix

package fsys

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"

	"filemill/pipeline/plan"
)

func lstat(path string) (plan.Stamp, error) {
	stamp, err := statAt(unix.AT_FDCWD, path)
	return stamp, pathError("lstat", path, err)
}

func statAt(dir int, name string) (plan.Stamp, error) {
	var st unix.Stat_t
	if err := retry(func() error { return unix.Fstatat(dir, name, &st, unix.AT_SYMLINK_NOFOLLOW) }); err != nil {
		return plan.Stamp{}, err
	}
	return plan.Stamp{
		Size:     st.Size,
		Modified: st.Mtim.Nano(),
		Changed:  st.Ctim.Nano(),
		Device:   uint64(st.Dev), //nolint:unconvert // Its type differs by platform.
		Inode:    st.Ino,
		Mode:     fileMode(uint32(st.Mode)), //nolint:unconvert // Likewise.
		Links:    uint32(st.Nlink),          //nolint:unconvert // Likewise.
		Owner:    st.Uid,
	}, nil
}

func fileMode(raw uint32) fs.FileMode {
	mode := fs.FileMode(raw & 0o777)
	switch raw & unix.S_IFMT {
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode |= fs.ModeSymlink
	case unix.S_IFIFO:
		mode |= fs.ModeNamedPipe
	case unix.S_IFSOCK:
		mode |= fs.ModeSocket
	case unix.S_IFBLK:
		mode |= fs.ModeDevice
	case unix.S_IFCHR:
		mode |= fs.ModeDevice | fs.ModeCharDevice
	}
	if raw&unix.S_ISUID != 0 {
		mode |= fs.ModeSetuid
	}
	if raw&unix.S_ISGID != 0 {
		mode |= fs.ModeSetgid
	}
	if raw&unix.S_ISVTX != 0 {
		mode |= fs.ModeSticky
	}
	return mode
}

// readFlags open a file for reading without following a symlink, waiting on a FIFO or taking a terminal.
const readFlags = unix.O_RDONLY | unix.O_NOFOLLOW | unix.O_NONBLOCK | unix.O_NOCTTY

func openNoFollow(path string) (*os.File, error) {
	fd, err := open(path, readFlags, 0)
	if errors.Is(err, unix.ELOOP) {
		err = pathError("open", path, ErrNotRegular)
	}
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

func open(path string, flags int, mode fs.FileMode) (fd int, err error) {
	err = retry(func() error {
		fd, err = unix.Open(path, flags|unix.O_CLOEXEC, uint32(mode))
		return err
	})
	return fd, pathError("open", path, err)
}

// retry repeats a call that a signal broke off, as happens on FUSE and NFS.
func retry(call func() error) error {
	for {
		if err := call(); err != unix.EINTR { //nolint:errorlint // A bare errno.
			return err
		}
	}
}

func pathError(op, path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: path, Err: err}
}
