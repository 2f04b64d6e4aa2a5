//go:build !linux

package fsys

import "os"

func list(dir string) ([]Entry, error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	found, err := folder.ReadDir(-1)
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = entryOf(dir, entry)
	}
	return entries, err
}

func kindFoldsCase(string) bool { return false }
