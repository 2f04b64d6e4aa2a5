package fsys

import (
	"errors"
	"slices"

	"golang.org/x/sys/unix"
)

// writersOf asks for a read lease, which Linux refuses while the file is open
// for writing. Closing gives the lease back, so a writer waits for microseconds at most.
func writersOf(path string) Writers {
	file, err := OpenBare(path)
	if err != nil {
		return Untold
	}
	defer file.Close()
	_, err = unix.FcntlInt(uintptr(file.fd), unix.F_SETLEASE, unix.F_RDLCK)
	switch {
	case err == nil:
		return Closed
	case errors.Is(err, unix.EAGAIN) && !isRemote(file.fd):
		return Open
	default:
		return Untold
	}
}

// isRemote knows the disks that refuse a lease whenever their server has granted none.
func isRemote(fd int) bool {
	var st unix.Statfs_t
	return unix.Fstatfs(fd, &st) != nil ||
		slices.Contains([]uint32{unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC}, uint32(st.Type))
}
