package fsys

import (
	"sync"

	"golang.org/x/sys/unix"
)

const originAttribute = "com.apple.quarantine"

func renameNew(from, to string) error {
	return renameError(to, retry(func() error { return unix.RenamexNp(from, to, unix.RENAME_EXCL) }))
}

// syncAll hands everything to its drive, then has each drive empty its cache once.
func syncAll(files, folders []string) error {
	if err := syncEach(files, folders, unix.Fsync); err != nil {
		return err
	}
	var flushed sync.Map
	return syncEach(files, folders, func(fd int) error {
		var st unix.Stat_t
		if err := unix.Fstat(fd, &st); err != nil {
			return err
		}
		if _, seen := flushed.LoadOrStore(st.Dev, true); seen {
			return nil
		}
		if _, err := unix.FcntlInt(uintptr(fd), unix.F_FULLFSYNC, 0); err != unix.ENOTTY { //nolint:errorlint // A bare errno.
			return err
		}
		return nil
	})
}

func syncEverything() { _ = unix.Sync() }
