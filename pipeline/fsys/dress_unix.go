//go:build unix

package fsys

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// dress goes in this order because a new owner clears the set-id bits, and a
// read-only file takes no extended attributes.
func dress(path string, a Attrs) error {
	var refused []string
	var like unix.Stat_t
	known := a.Like != "" && unix.Lstat(a.Like, &like) == nil
	owned := known && a.Owner && setOwner(path, &like)
	if known && a.Owner && !owned {
		refused = append(refused, "owner")
	}
	if known && !owned {
		a.Mode &^= fs.ModeSetuid | fs.ModeSetgid
	}
	if known && !copyXattrs(a.Like, path) {
		refused = append(refused, "extended attributes")
	}
	if a.Origin != "" && unix.Lsetxattr(path, originAttribute, []byte(a.Origin), 0) != nil {
		refused = append(refused, "mark of coming from the internet")
	}
	if a.SetMode && os.Chmod(path, a.Mode) != nil {
		refused = append(refused, "mode")
	}
	if !a.Modified.IsZero() {
		modified, err := unix.TimeToTimespec(a.Modified)
		times := []unix.Timespec{modified, modified}
		if known {
			times[0] = like.Atim
		}
		if err != nil || unix.UtimesNanoAt(unix.AT_FDCWD, path, times, unix.AT_SYMLINK_NOFOLLOW) != nil {
			refused = append(refused, "times")
		}
	}
	if len(refused) > 0 {
		return errors.New("the disk refused its " + strings.Join(refused, " and "))
	}
	return nil
}

func setOwner(path string, like *unix.Stat_t) bool {
	if unix.Lchown(path, int(like.Uid), int(like.Gid)) == nil {
		return true
	}
	_ = unix.Lchown(path, -1, int(like.Gid)) // The group alone may be allowed.
	var now unix.Stat_t
	return unix.Lstat(path, &now) == nil && now.Uid == like.Uid && now.Gid == like.Gid
}

func origin(path string) string {
	mark, _ := sized(func(b []byte) (int, error) { return unix.Lgetxattr(path, originAttribute, b) }) // Most files have none.
	return string(mark)
}

// copyXattrs does not count security labels as lost: the system gives its own.
func copyXattrs(from, to string) (ok bool) {
	names, err := sized(func(b []byte) (int, error) { return unix.Llistxattr(from, b) })
	if err != nil {
		return errors.Is(err, errors.ErrUnsupported)
	}
	ok = true
	for name := range strings.FieldsFuncSeq(string(names), func(r rune) bool { return r == 0 }) {
		value, err := sized(func(b []byte) (int, error) { return unix.Lgetxattr(from, name, b) })
		if err == nil {
			err = unix.Lsetxattr(to, name, value, 0)
		}
		ok = ok && (err == nil || strings.HasPrefix(name, "security."))
	}
	return ok
}

// sized makes a call that tells its size when given no buffer.
func sized(call func([]byte) (int, error)) ([]byte, error) {
	size, err := call(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	buffer := make([]byte, size)
	size, err = call(buffer)
	return buffer[:max(size, 0)], err
}
