//go:build unix

package fsys

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"filemill/pipeline/plan"
)

func writable(dir string) error {
	if err := unix.Access(dir, unix.W_OK|unix.X_OK); errors.Is(err, unix.EACCES) || errors.Is(err, unix.EROFS) || errors.Is(err, unix.EPERM) {
		return err
	}
	return nil
}

func isFile(f *os.File, stamp plan.Stamp) bool {
	var st unix.Stat_t
	return unix.Fstat(int(f.Fd()), &st) == nil && st.Ino == stamp.Inode
}
