package jobs

import (
	"slices"
	"strings"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/glob"
	"filemill/rules/files/naming"
)

// Selection says which entries below an input a job takes, by their names alone.
type Selection struct {
	Recursive, Hidden bool
	Folders           bool // take folders as wholes, and no files
	GitIgnore         bool // leave out what git ignores, which the scan asks it
	include, exclude  glob.List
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
	s.include, s.exclude = b.Globs(k.include), b.Globs(k.exclude)
	for i, g := range s.include {
		if g.ByPath && !s.Recursive && strings.Contains(g.Pattern, "/") {
			b.Refuse(k.include[i].Pos, "%q reaches into folders, which the job does not enter: set `recursive: true`", k.include[i].Value)
		}
	}
	return s
}

// admits reports whether the job would take f if it were named on the command line.
func (s Selection) admits(f *tree.File) bool {
	s.Hidden = true
	dir := f.RelDir()
	return !s.excludesFolder(dir) && s.Refuses(dir, f.Name) == ""
}

// Bars returns why the entry name in dir is neither taken nor entered.
func (s *Selection) Bars(dir, name string) Reason {
	switch {
	case !s.Hidden && name[0] == '.':
		return IsHidden
	case s.exclude.Matches(dir, name):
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
	if len(s.include) > 0 && !s.include.Matches(dir, name) {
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
	ending := strings.ToLower(name[dot+1:])
	if naming.IsUnfinished(ending) && !slices.ContainsFunc(s.include, func(g glob.Glob) bool { return namesEnding(g.Pattern, ending) }) {
		return name[:dot]
	}
	return ""
}

func namesEnding(pattern, ending string) bool {
	endings := pattern[strings.LastIndexByte(pattern, '.')+1:]
	return slices.Contains(strings.Split(strings.Trim(endings, "{}"), ","), ending)
}

func (s *Selection) namesLocks() bool {
	return slices.ContainsFunc(s.include, func(g glob.Glob) bool { return strings.Contains(g.Pattern, "~") || strings.HasSuffix(g.Pattern, "#") })
}
