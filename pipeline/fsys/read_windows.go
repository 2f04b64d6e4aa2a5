package fsys

import (
	"io/fs"
	"os"

	"filemill/pipeline/plan"
)

// lstat leaves Inode zero: Windows gives it only for an open file.
func lstat(path string) (plan.Stamp, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return plan.Stamp{}, err
	}
	return plan.Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Mode: info.Mode()}, nil
}

func openNoFollow(path string) (*os.File, error) {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: ErrNotRegular}
	}
	return os.Open(path)
}
