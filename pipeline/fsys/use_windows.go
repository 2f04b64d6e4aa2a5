package fsys

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"

	"filemill/pipeline/plan"
)

// writersOf opens the file without sharing it with writers, which fails if it has one.
func writersOf(path string) Writers {
	if inCloud(path) { // Opening it could download it.
		return Closed
	}
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return Untold
	}
	handle, err := windows.CreateFile(name, windows.GENERIC_READ, windows.FILE_SHARE_READ|windows.FILE_SHARE_DELETE, nil, windows.OPEN_EXISTING, 0, 0)
	switch {
	case errors.Is(err, windows.ERROR_SHARING_VIOLATION):
		return Open
	case err != nil:
		return Untold
	}
	_ = windows.CloseHandle(handle) // Nothing was written through it.
	return Closed
}

// writable cannot tell without trying, since a folder's rights are a list of rules.
func writable(string) error { return nil }

// isFile has no inode to go by.
func isFile(*os.File, plan.Stamp) bool { return true }
