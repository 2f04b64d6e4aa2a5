package jobs

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"filemill/pipeline/step"
	"filemill/rules/option"
)

// Selection says which entries below an input a job takes, by their names alone.
type Selection struct {
	Recursive, Hidden bool
	Folders           bool // take folders as wholes, and no files
	include, exclude  []glob
}

type glob struct {
	pattern string
	byPath  bool // it matches the path below the input, not the name
}

// Reason says why an entry is left out. It is "" for one that is taken.
type Reason string

// The reasons.
const (
	IsHidden    Reason = "it is hidden: set `hidden: true` to take it"
	IsExcluded  Reason = "exclude matches it"
	NotIncluded Reason = "include does not match it"
	Unfinished  Reason = "it is an unfinished download: name its ending in include to take it"
	OfficeLock  Reason = "it is an office program's lock file"
)

func newSelection(b *step.Builder, k *keys, recursive bool) Selection {
	s := Selection{Recursive: k.recursive || recursive, Hidden: k.hidden, Folders: k.targets == "folders"}
	s.include, s.exclude = globs(b, k.include), globs(b, k.exclude)
	for i, g := range s.include {
		if g.byPath && !s.Recursive && strings.Contains(g.pattern, "/") {
			b.Refuse(k.include[i].Pos, "%q reaches into folders, which the job does not enter: set `recursive: true`", k.include[i].Value)
		}
	}
	return s
}

func globs(b *step.Builder, texts []option.Text) []glob {
	list := make([]glob, len(texts))
	for i, t := range texts {
		pattern := strings.TrimSuffix(fold(t.Value), "/")
		list[i] = glob{pattern: strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/"), byPath: strings.Contains(pattern, "/")}
		if !doublestar.ValidatePattern(pattern) {
			b.Refuse(t.Pos, "%q is not a glob: close each [ and {, or put \\ before it", t.Value)
		}
	}
	return list
}

func fold(s string) string { return strings.ToLower(norm.NFC.String(s)) }

// matches takes dir, the folder below the input, with forward slashes.
func matches(globs []glob, dir, name string) bool {
	name = fold(name)
	for _, g := range globs {
		subject := name
		if g.byPath && dir != "" {
			subject = fold(dir) + "/" + name
		}
		if doublestar.MatchUnvalidated(g.pattern, subject) {
			return true
		}
	}
	return false
}

// Bars returns why the entry name in dir is neither taken nor entered.
func (s *Selection) Bars(dir, name string) Reason {
	switch {
	case !s.Hidden && name[0] == '.':
		return IsHidden
	case len(s.exclude) > 0 && matches(s.exclude, dir, name):
		return IsExcluded
	case s.Awaited(name) != "":
		return Unfinished
	case (strings.HasPrefix(name, "~$") || strings.HasPrefix(name, ".~lock.")) && !s.namesLocks():
		return OfficeLock
	default:
		return ""
	}
}

// Refuses returns why the entry name in dir is not taken.
func (s *Selection) Refuses(dir, name string) Reason {
	if why := s.Bars(dir, name); why != "" {
		return why
	}
	if len(s.include) > 0 && !matches(s.include, dir, name) {
		return NotIncluded
	}
	return ""
}

// Awaited returns, for an unfinished download, the name that it will have, and otherwise "".
func (s *Selection) Awaited(name string) string {
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 || len(name)-dot < len(".!qb") {
		return ""
	}
	switch ending := strings.ToLower(name[dot+1:]); ending {
	case "crdownload", "part", "partial", "download", "opdownload", "aria2", "!qb":
		if !slices.ContainsFunc(s.include, func(g glob) bool { return namesEnding(g.pattern, ending) }) {
			return name[:dot]
		}
	}
	return ""
}

func namesEnding(pattern, ending string) bool {
	endings := pattern[strings.LastIndexByte(pattern, '.')+1:]
	return slices.Contains(strings.Split(strings.Trim(endings, "{}"), ","), ending)
}

func (s *Selection) namesLocks() bool {
	return slices.ContainsFunc(s.include, func(g glob) bool { return strings.Contains(g.pattern, "~") || strings.HasSuffix(g.pattern, "#") })
}
