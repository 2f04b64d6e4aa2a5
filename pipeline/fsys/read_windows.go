package fsys

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"filemill/pipeline/plan"
)

// lstat leaves Inode zero: Windows gives it only for an open file.
func lstat(path string) (plan.Stamp, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return plan.Stamp{}, err
	}
	return plan.Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Mode: modeOf(path, info)}, nil
}

func attributesOf(info fs.FileInfo) attributes {
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		return attributes(data.FileAttributes)
	}
	return 0
}

// modeOf is info's mode, in which a OneDrive file or folder is an ordinary one.
func modeOf(path string, info fs.FileInfo) fs.FileMode {
	if info.Mode()&fs.ModeIrregular == 0 {
		return info.Mode()
	}
	var found syscall.Win32finddata
	name, err := longPath(path)
	if err != nil {
		return info.Mode()
	}
	search, err := syscall.FindFirstFile(name, &found)
	if err != nil {
		return info.Mode()
	}
	_ = syscall.FindClose(search) // Nothing was written through it.
	return withReparseTag(info.Mode(), found.Reserved0)
}

func entryOf(dir string, entry fs.DirEntry) Entry {
	info, err := entry.Info() // It came with the listing.
	if err != nil {
		return Entry{Name: entry.Name(), Type: entry.Type()}
	}
	mode := modeOf(filepath.Join(dir, entry.Name()), info)
	return Entry{Name: entry.Name(), Type: mode.Type(), Hidden: attributesOf(info).hidden()}
}

func inCloud(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && attributesOf(info).inCloud()
}

func openNoFollow(path string) (*os.File, error) {
	if info, err := os.Lstat(path); err == nil && !modeOf(path, info).IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: ErrNotRegular}
	}
	return os.Open(path)
}
