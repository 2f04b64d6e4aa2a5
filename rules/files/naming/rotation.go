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
	if ext := strings.TrimPrefix(path.Ext(name), "."); ext != "log" && ext != "gz" && ext != "zst" && ext != "bz2" && ext != "xz" && strings.TrimRight(name, "0123456789") == name {
		return name
	}
	return rotation().ReplaceAllString(name, "$1$2$3$4$5")
}
