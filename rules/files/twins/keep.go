package twins

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"filemill/rules/files/naming"
)

// Rule says which of several equal files stays.
type Rule string

// The rules.
const (
	Oldest   Rule = "oldest" // but never a name that is marked as a copy of another's
	Newest   Rule = "newest"
	Shortest Rule = "shortest" // by path
)

// Twin is one of several equal files.
type Twin struct {
	Path     string
	Modified int64
}

// Keeper returns the index of the twin that stays. The order of twins does not matter.
func Keeper(twins []Twin, rule Rule) int {
	copies := markedCopies(twins)
	order := func(i, j int) int {
		a, b := twins[i], twins[j]
		mark, age := cmp.Compare(copies[i], copies[j]), cmp.Compare(a.Modified, b.Modified)
		length := cmp.Compare(utf8.RuneCountInString(a.Path), utf8.RuneCountInString(b.Path))
		switch rule {
		case Newest:
			return cmp.Or(-age, mark, length, strings.Compare(a.Path, b.Path))
		case Shortest:
			return cmp.Or(length, mark, age, strings.Compare(a.Path, b.Path))
		default:
			return cmp.Or(mark, age, length, strings.Compare(a.Path, b.Path))
		}
	}
	best := 0
	for i := 1; i < len(twins); i++ {
		if order(i, best) < 0 {
			best = i
		}
	}
	return best
}

// markedCopies returns 1 for each twin whose name is another's with a copy's mark, else 0.
func markedCopies(twins []Twin) []int {
	names := make([]string, len(twins))
	known := make(map[string]bool, len(twins))
	for i, t := range twins {
		names[i] = strings.ToLower(filepath.Base(t.Path))
		known[names[i]] = true
	}
	copies := make([]int, len(twins))
	for i, name := range names {
		for shorter := unmark(name); shorter != name && copies[i] == 0; shorter = unmark(name) {
			if name = shorter; known[name] {
				copies[i] = 1
			}
		}
	}
	return copies
}

// copyMark matches a name that ends, before its extension, in what browsers,
// file managers and filemill add when a name is taken.
var copyMark = sync.OnceValue(func() *regexp.Regexp {
	const word = `(?:copy|kopie|copie|copia|cópia|копия|副本|拷贝|複製|コピー|복사본)`
	return regexp.MustCompile(`(?s)^(.+?)(?: ?\(\d{1,3}\)|（\d{1,3}）|\[\d{1,3}\]|[ _-]\d{1,3}| ?\([\w ]*` + word + `\)|(?: [-–—] |[ _-]|的|の)` + word + `)((?:\.\w+)*)$`)
})

// AreNamesakes reports whether two names are the same but for the marks of a copy. A bare
// number, which as often tells the files of a series apart, is a mark only as filed's conflict number.
func AreNamesakes(name, filed string) bool {
	first := naming.Of(filed)
	first.Head, _ = naming.Unnumbered(first.Head)
	return original(name) == original(filed) || original(name) == original(first.Numbered(1))
}

// original returns name in lower case, without the marks that follow its last bare number.
func original(name string) string {
	for name = strings.ToLower(name); ; {
		stem, _ := naming.Split(name)
		shorter := unmark(name)
		if shorter == name || strings.TrimRight(stem, "0123456789") != stem {
			return name
		}
		name = shorter
	}
}

// unmark returns name, which is in lower case, without its last mark.
func unmark(name string) string {
	if strings.ContainsAny(name, " _-([（的の") {
		if parts := copyMark().FindStringSubmatch(name); parts != nil {
			return parts[1] + parts[2]
		}
	}
	if ext := filepath.Ext(name); len(ext) > 1 && strings.Trim(ext, ".0123456789") == "" { // wget's a.pdf.1
		return strings.TrimSuffix(name, ext)
	}
	return strings.TrimPrefix(name, "copy of ")
}
