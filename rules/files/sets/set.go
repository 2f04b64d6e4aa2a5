package sets

import (
	"strings"

	"filemill/rules/ascii"
	"filemill/rules/files/naming"
)

// Role is a member's part in its set.
type Role uint8

// The roles, in the order in which a set lists its members.
const (
	Main    Role = iota // a file in its own right, such as a JPEG or its RAW
	Volume              // of an archive, which is of no use without the others
	Sidecar             // it only describes other members
	Assets              // a saved page's folder, which the page finds by its name
)

// Member is an entry of a set.
type Member struct {
	Name string
	Role Role
	// Unfinished says that it is a download which will be a member.
	Unfinished bool
	// IsRecord says that it is Takeout's JSON. That tells of a photo, but unlike an edit, does not change how it looks.
	IsRecord bool
	// Describes lists, for a Sidecar or Assets, the members that it is there for. They come before it.
	Describes []int
	// suffix follows the set's stem, or with afterName, the whole name of the member that it describes.
	suffix    string
	afterName bool
	// isOriginal says that it is named as an iPhone's IMG_O0002.AAE, which counts as IMG_0002.O.AAE.
	isOriginal bool
}

// An iPhone keeps the edits that IMG_0002.JPG was shot with in IMG_O0002.AAE. Under another stem, that is a.O.AAE.
const phoneStart, originalStart, originalTag = "IMG_", "IMG_O", ".O"

func startsWithDigit(s string) bool { return s != "" && ascii.IsDigit(s[0]) }

// Set is entries of one folder that belong together.
type Set struct {
	Stem    string
	Members []Member
	// Whole is the name that an archive in volumes would have in one piece, or "".
	Whole  string
	binder int // see Binder; 0 if there is none
}

// KeepsNames reports whether members find each other by name: a saved page its folder, or a cue sheet its audio.
func (s *Set) KeepsNames() bool { return s.binder > 0 }

// Binder returns the member for whose sake s keeps its names: the page's folder, or the cue sheet.
func (s *Set) Binder() int { return s.binder }

// hasSheet reports whether a cue sheet holds s together, so that its members need not share a stem.
func (s *Set) hasSheet() bool { return s.Members[s.binder].Role == Sidecar && s.binder > 0 }

// Ext returns all that follows the stem in a member's name, without the first dot.
func (s *Set) Ext(i int) string { return strings.TrimPrefix(s.Members[i].suffix, ".") }

// Names returns the members' names under another stem. exts, if not nil, has a new extension
// for each member, or "" for none. A sidecar takes it only as another spelling of its own.
// A cue sheet and its files have no names but their own.
func (s *Set) Names(stem string, exts []string) []string {
	names := make([]string, len(s.Members))
	for i, m := range s.Members {
		if names[i] = stem + m.suffix; m.afterName {
			names[i] = names[m.Describes[0]] + m.suffix
		}
		if number, ok := strings.CutPrefix(stem, phoneStart); m.isOriginal && ok && startsWithDigit(number) && !strings.Contains(number, ".") {
			names[i] = originalStart + number + strings.TrimPrefix(m.suffix, originalTag)
		}
		switch base, ext := cut(names[i]); {
		case s.hasSheet():
			names[i] = m.Name
		case exts == nil || exts[i] == "":
		case m.Role == Main:
			names[i] = stem + "." + exts[i]
		case m.Role == Sidecar && strings.EqualFold(ext, exts[i]):
			names[i] = base + "." + exts[i]
		}
	}
	return names
}

// NamesBeside returns the members' names if member i, which is no sidecar, had the given one.
func (s *Set) NamesBeside(i int, name string) []string {
	if stem, ok := strings.CutSuffix(name, s.Members[i].suffix); ok {
		return s.Names(stem, nil)
	}
	stem, ext := naming.Split(name)
	exts := make([]string, len(s.Members))
	exts[i] = ext
	return s.Names(stem, exts)
}

// Counterpart returns the member of other that is to it what member i is to s, or -1.
func (s *Set) Counterpart(i int, other *Set) int {
	name := s.Names("", nil)[i]
	for j, theirs := range other.Names("", nil) {
		if strings.EqualFold(name, theirs) {
			return j
		}
	}
	return -1
}
