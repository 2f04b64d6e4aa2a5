package cli

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// expand does for an argument what a Unix shell would have done: the shells of
// Windows leave wildcards to the program, and no name there can hold one.
func expand(arg string) []string {
	if runtime.GOOS != "windows" || !strings.ContainsAny(arg, "*?") {
		return []string{arg}
	}
	// A bracket is an ordinary character in a name.
	paths, _ := filepath.Glob(strings.ReplaceAll(arg, "[", "[[]"))
	if !strings.HasPrefix(filepath.Base(arg), ".") {
		paths = slices.DeleteFunc(paths, func(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") })
	}
	if len(paths) == 0 {
		return []string{arg}
	}
	return paths
}
