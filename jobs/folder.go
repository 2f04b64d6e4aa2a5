package jobs

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"filemill/rules/option"
	"filemill/rules/value"
)

// InFolder returns the YAML files directly in dir, in name order, without the hidden ones.
func InFolder(dir string) ([]Entry, error) {
	files, err := os.ReadDir(dir)
	var entries []Entry
	for _, f := range files {
		if path := filepath.Join(dir, f.Name()); isYAML(path) && !f.IsDir() && !strings.HasPrefix(f.Name(), ".") {
			entries = append(entries, Entry{Name: nameOf(path), File: path})
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return value.CompareText(filepath.Base(a.File), filepath.Base(b.File)) })
	return entries, err
}

// IsJobFile reports whether the file at path is meant as a job, although it may have mistakes.
func IsJobFile(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || !isYAML(path) {
		return false
	}
	data, err := readSmall(path)
	if err != nil {
		return false
	}
	tree, err := option.ReadYAML(path, data)
	if err != nil {
		return bytes.Contains(data, []byte("steps:"))
	}
	return tree.Shape == option.Map && tree.Get("steps") != nil
}
