package fsys

import (
	"os"

	"filemill/pipeline/plan"
)

// Writers says whether any process has a file open for writing.
type Writers uint8

// The answers.
const (
	Untold Writers = iota // the system or the disk does not say, or only to the file's owner
	Closed
	Open
)

// WritersOf looks at the regular file at path.
func WritersOf(path string) Writers { return writersOf(path) }

// Writable returns why the user cannot make or remove entries in a folder, or nil.
func Writable(dir string) error { return writable(dir) }

// IsFile reports whether an open file is the one that was stamped, as far as the system tells.
func IsFile(f *os.File, stamp plan.Stamp) bool { return isFile(f, stamp) }
