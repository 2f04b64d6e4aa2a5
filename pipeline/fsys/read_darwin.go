package fsys

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

func entryOf(_ string, entry fs.DirEntry) Entry { return Entry{Name: entry.Name(), Type: entry.Type()} }

func inCloud(path string) bool {
	var st unix.Stat_t
	return unix.Lstat(path, &st) == nil && isDataless(st.Flags)
}
