package skills

import (
	"os"
	"slices"
)

// Behind returns l behind one more folder, unless allow refuses that folder or
// a skill in it: a link there must not make a skill of a file that may not be read.
func (l Library) Behind(dir string, allow func(path string) error) Library {
	if allow(dir) != nil {
		return l
	}
	found, _ := scan(os.DirFS(dir), dir) // List and Find report a folder that cannot be read.
	if slices.ContainsFunc(found, func(e entry) bool { return allow(e.path()) != nil }) {
		return l
	}
	return In(slices.Concat([]string{dir}, l.dirs)...)
}
