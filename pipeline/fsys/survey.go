package fsys

import (
	"path/filepath"

	"filemill/pipeline/plan"
)

// Survey is what lies below a folder, at any depth.
type Survey struct {
	Bytes   int64 // of all but folders
	Changed int64 // when anything last changed, in nanoseconds since 1970
}

// Lister is the two calls that a survey takes.
type Lister interface {
	List(dir string) ([]Entry, error)
	Lstat(path string) (plan.Stamp, error)
}

// SurveyOf looks at everything below dir. It follows no symlink.
func SurveyOf(disk Lister, dir string) (s Survey, err error) {
	entries, err := disk.List(dir)
	for _, e := range entries {
		path := filepath.Join(dir, e.Name)
		stamp, err := disk.Lstat(path)
		below := Survey{Bytes: stamp.Size}
		if err == nil && stamp.Mode.IsDir() {
			below, err = SurveyOf(disk, path)
		}
		if err != nil {
			return s, err
		}
		s.Bytes += below.Bytes
		s.Changed = max(s.Changed, below.Changed, stamp.Changed, stamp.Modified)
	}
	return s, err
}

// BytesUpTo adds up the sizes of the files below dir, and stops once they come to enough.
func BytesUpTo(disk Lister, dir string, enough int64) (bytes int64, err error) {
	entries, err := disk.List(dir)
	for i := 0; i < len(entries) && bytes < enough && err == nil; i++ {
		path := filepath.Join(dir, entries[i].Name)
		stamp, failed := disk.Lstat(path)
		if err = failed; err == nil && stamp.Mode.IsDir() {
			stamp.Size, err = BytesUpTo(disk, path, enough-bytes)
		}
		bytes += stamp.Size
	}
	return bytes, err
}
