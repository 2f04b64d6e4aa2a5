package fsys

import "os"

// Bare is a file that is open for reading at offsets.
type Bare = os.File

// OpenBare opens a file that Lstat has shown to be regular.
func OpenBare(path string) (*Bare, error) { return OpenRegular(path) }

func openFile(path string) (File, error) {
	file, err := OpenRegular(path)
	if err != nil {
		return nil, err
	}
	return file, nil
}
