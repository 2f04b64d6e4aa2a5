package fsys

import (
	"golang.org/x/sys/unix"

	"filemill/pipeline/plan"
)

func lstatBorn(path string) (stamp plan.Stamp, born int64, err error) {
	var st unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW|unix.AT_NO_AUTOMOUNT, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &st) != nil {
		stamp, err = lstat(path) // An old kernel or a sandbox may refuse statx itself.
		return stamp, 0, err
	}
	nanos := func(t unix.StatxTimestamp) int64 { return t.Sec*1e9 + int64(t.Nsec) }
	if st.Mask&unix.STATX_BTIME != 0 && st.Btime.Sec > 0 {
		born = nanos(st.Btime)
	}
	return plan.Stamp{
		Size: int64(st.Size), Modified: nanos(st.Mtime), Changed: nanos(st.Ctime), Device: unix.Mkdev(st.Dev_major, st.Dev_minor),
		Inode: st.Ino, Mode: fileMode(uint32(st.Mode)), Links: st.Nlink, Owner: st.Uid,
	}, born, nil
}
