package fsys

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// Offsets in a linux_dirent64.
const (
	direntLength = 16
	direntType   = 18
	direntName   = 19
)

var direntBuffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

func list(dir string) ([]Entry, error) {
	fd, err := open(dir, unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	buffer := direntBuffers.Get().(*[64 << 10]byte)
	defer direntBuffers.Put(buffer)
	var entries []Entry
	for {
		var n int
		err := retry(func() (err error) {
			n, err = unix.Getdents(fd, buffer[:])
			return err
		})
		if err != nil || n == 0 {
			return entries, pathError("read", dir, err)
		}
		entries = appendEntries(entries, dir, buffer[:n])
	}
}

// appendEntries packs the names of a block to its front, so that they can share one string.
func appendEntries(entries []Entry, dir string, block []byte) []Entry {
	packed, count := block[:0], 0
	for rest := block; len(rest) > 0; count++ {
		length, kind := binary.NativeEndian.Uint16(rest[direntLength:]), rest[direntType]
		name := rest[direntName:length]
		name = name[:bytes.IndexByte(name, 0)]
		packed = append(append(packed, kind, byte(len(name)), byte(len(name)>>8)), name...)
		rest = rest[length:]
	}
	entries = slices.Grow(entries, count)
	for names := string(packed); names != ""; {
		end := 3 + int(names[1]) + int(names[2])<<8
		if name := names[3:end]; name != "." && name != ".." {
			entries = append(entries, Entry{Name: name, Type: entryType(dir, name, names[0])})
		}
		names = names[end:]
	}
	return entries
}

func entryType(dir, name string, kind byte) fs.FileMode {
	if kind != unix.DT_UNKNOWN {
		return fileMode(uint32(kind) << 12)
	}
	stamp, err := lstat(filepath.Join(dir, name))
	if err != nil {
		return fs.ModeIrregular
	}
	return stamp.Mode.Type()
}

func inCloud(string) bool { return false }

// kindFoldsCase knows FAT and exFAT, and suspects them behind FUSE.
func kindFoldsCase(dir string) bool {
	var st unix.Statfs_t
	return unix.Statfs(dir, &st) == nil &&
		(st.Type == unix.MSDOS_SUPER_MAGIC || st.Type == unix.EXFAT_SUPER_MAGIC || st.Type == unix.FUSE_SUPER_MAGIC)
}
