package naming

import (
	"path/filepath"
	"strings"
)

// Below returns path relative to dir, if it is dir or lies in it. Both are
// clean, and nothing is below "".
func Below(path, dir string) (string, bool) {
	rest, ok := strings.CutPrefix(path, dir)
	switch {
	case !ok || dir == "":
		return "", false
	case rest == "":
		return ".", true
	case isSeparator(rest[0]):
		return rest[1:], true
	}
	return rest, isSeparator(dir[len(dir)-1])
}

// Within reports whether path is dir or lies in it.
func Within(path, dir string) bool {
	_, ok := Below(path, dir)
	return ok
}

func isSeparator(c byte) bool { return c == filepath.Separator || c == '/' }

// HeldPrefix starts the name of a folder in which a run holds the files that it has deleted. No job enters one.
const HeldPrefix = ".filemill-held-"

// StagedPrefix starts the name of a new folder while a run fills it. No job enters one.
const StagedPrefix = ".filemill-new-"
