package naming

import (
	"path"
	"regexp"
	"strings"
	"sync"
)

// rotation matches what log rotation adds to a name: a number or a date at its
// end, or either before .log.
var rotation = sync.OnceValue(func() *regexp.Regexp {
	const date = `[-._]\d{4}-?\d\d-?\d\d(?:[-_T.]?\d+)*`
	return regexp.MustCompile(`(?:([^/])(?:\.\d+|` + date + `)*|([^/\d])\.\d+(\.log)|([^/])` + date + `(\.log))(?:\.gz|\.zst|\.bz2|\.xz)?$`)
})

// Unrotated returns the name that a log had before it was rotated and
// compressed. Any other name stays.
func Unrotated(name string) string {
	// Most names are settled without the regex, which matters with a file to each row.
	if ext := strings.TrimPrefix(path.Ext(name), "."); ext != "log" && Uncompressed(name) == name && strings.TrimRight(name, "0123456789") == name {
		return name
	}
	return rotation().ReplaceAllString(name, "$1$2$3$4$5")
}

// Uncompressed returns name without the ending that compressing it has added.
func Uncompressed(name string) string {
	switch ext := path.Ext(name); ext {
	case ".gz", ".zst", ".bz2", ".xz":
		return strings.TrimSuffix(name, ext)
	default:
		return name
	}
}

// Kin returns what a log's name has in common with every name that rotation may
// give it, and whether name is one of those. A number may stand before any last ending, as in app.log.1.old.
func Kin(name string) (kin string, rotated bool) {
	live := Unrotated(name)
	if stem := strings.TrimSuffix(name, path.Ext(name)); live == name && strings.Contains(Unrotated(stem), ".") {
		live = Unrotated(stem) + path.Ext(name)
	}
	kin, _, _ = strings.Cut(live, ".")
	return kin, live != name
}
