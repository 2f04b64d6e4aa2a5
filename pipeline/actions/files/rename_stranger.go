package files

import (
	"slices"
	"time"

	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
	"filemill/rules/files/sets"
)

// endingsIn returns the endings of the names in dir, and of those that the step has put there.
func (s *placing) endingsIn(dir *tree.Folder) *sets.Endings {
	if dir != s.lastDir {
		if s.endings[dir] == nil {
			s.endings[dir] = &sets.Endings{Table: s.c.Node.Sets}
			for f := range s.c.Occupants(dir) {
				s.endings[dir].Add(f.Name)
			}
		}
		s.lastDir, s.lastEndings = dir, s.endings[dir]
	}
	return s.lastEndings
}

// stranger returns a file in dir that is nothing to to's, and yet would be in a set with it if that got name, or nil.
// Sets go by names, so from then on every step would take the two for one photo.
// An archive's entries come one by one, and replace asks for the very name, so neither has strangers.
func (s *placing) stranger(to *destination, dir *tree.Folder, name string) *tree.File {
	endings := s.endingsIn(dir)
	if !endings.MayJoin() || s.onConflict == "replace" || to.file.IsEntry() || to.file.IsDir() {
		return nil
	}
	var files []*tree.File
	var mains, sidecars []string
	for _, m := range to.members(name) {
		switch {
		case m.describes:
			sidecars = append(sidecars, m.name)
		case s.c.Taken(dir, m.name): // By its twin, so the set there is its own.
			return nil
		default:
			files, mains = append(files, m.file), append(mains, m.name)
		}
	}
	if len(mains) == 0 {
		return nil
	}
	var stranger *tree.File
	for _, name := range endings.Joined(mains, sidecars, func(name string) bool {
		other := s.c.Occupant(dir, name)
		return other != nil && other.Name == name && !other.IsDir()
	}) {
		stranger = s.c.Occupant(dir, name)
		if slices.ContainsFunc(files, func(f *tree.File) bool { return areKin(f, stranger, s.c.Zone) }) {
			return nil
		}
	}
	return stranger
}

// areKin reports whether two files lay side by side under one stem before the run, or were shot at one time.
func areKin(f, other *tree.File, zone *time.Location) bool {
	if other.IsCopy() && len(other.From()) > 0 {
		other = other.From()[0]
	}
	if f.Source.Dir == other.Source.Dir && naming.Of(f.Source.Name()).Head == naming.Of(other.Source.Name()).Head {
		return true
	}
	a, _ := f.Body().Taken(f.Ext(), zone) // A date that cannot be read proves nothing.
	b, _ := other.Body().Taken(other.Ext(), zone)
	// A Live Photo's video starts a little before its picture. One of the two may lack the camera's zone.
	const slack = 5 * time.Second
	_, offsetA := a.Zone()
	_, offsetB := b.Zone()
	apart := a.Sub(b)
	return !a.IsZero() && !b.IsZero() && min(apart.Abs(), (apart+time.Duration(offsetA-offsetB)*time.Second).Abs()) <= slack
}
