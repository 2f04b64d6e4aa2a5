package files

import (
	"path/filepath"
	"slices"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
	"filemill/rules/files/sets"
	"filemill/rules/option"
)

func (o *copyOptions) Declare(set *option.Set) {
	o.placeOptions.Declare(set)
	set.Text(&o.against, "against", "A folder to compare with. What is in or below it, under any name, is not copied, and nothing is copied twice")
}

// library is the folder that copy compares with, in the way that dedupe does.
type library struct{ *deduper }

func newLibrary(b *step.Builder, against option.Text) *library {
	if against.Value == "" {
		return nil
	}
	return &library{newDeduper(b, against)}
}

// shelf knows where the bytes of a step's files are already: in the library, or in the step's
// own copies. Without a library it knows of none, and only passes the copies on.
type shelf struct {
	c      *step.Context
	dir    *tree.Folder         // the library
	groups map[uint64]int       // see deduper.compared
	held   map[int][]*tree.File // by group
	inside map[*tree.File]bool  // what the library has
	copies map[*tree.File]bool  // those of held that are the step's
}

// shelf compares the destinations' files with the library, and with each other.
func (l *library) shelf(c *step.Context, destinations []*destination) (*shelf, error) {
	s := &shelf{c: c}
	if l == nil || len(destinations) == 0 {
		return s, nil
	}
	var files []*tree.File
	for _, to := range destinations {
		files = append(files, to.mains()...)
	}
	p, err := l.pool(c, files)
	if err == nil {
		err = l.compare(c, p)
	}
	if err != nil {
		return nil, err
	}
	s.dir, s.groups, s.inside = p.against, l.compared, p.protected
	s.held, s.copies = map[int][]*tree.File{}, map[*tree.File]bool{}
	for _, f := range p.files {
		if group := s.group(f); group > 0 && s.inside[f] && !f.Changes() {
			s.held[group] = append(s.held[group], f)
		}
	}
	return s, nil
}

// mains returns the files of an item that are more than a description of the others.
func (to *destination) mains() (files []*tree.File) {
	for _, m := range to.members(to.name) {
		if !m.describes || m.file == to.file {
			files = append(files, m.file)
		}
	}
	return files
}

// group is shared by the files that have the same bytes. It is 0 for a file that has no twin.
func (s *shelf) group(f *tree.File) int {
	if s.groups == nil {
		return 0
	}
	return s.groups[f.Body().ID]
}

// twins returns the files on the shelf that have f's bytes.
func (s *shelf) twins(f *tree.File) []*tree.File {
	if s.inside[f] && !f.Changes() {
		return []*tree.File{f}
	}
	return s.held[s.group(f)]
}

// copy plans a copy of f.
func (s *shelf) copy(f *tree.File, dir *tree.Folder, name string) error {
	err := s.c.Copy(f, dir, name)
	if err == nil {
		s.add(f, s.c.Occupant(dir, name))
	}
	return err
}

// found notes that copied serves as the copy of f.
func (s *shelf) found(f, copied *tree.File) error {
	s.c.BackedUp(f, copied)
	s.add(f, copied)
	return nil
}

func (s *shelf) add(f, copied *tree.File) {
	if group := s.group(f); group > 0 {
		s.held[group], s.copies[copied] = append(s.held[group], copied), true
	}
}

// firsts parts the items into those that share no file's bytes with an earlier one, and the rest.
func (s *shelf) firsts(destinations []*destination) (firsts, rest []*destination) {
	if s.dir == nil {
		return destinations, nil
	}
	seen := map[int]bool{}
	for _, to := range destinations {
		mains := to.mains()
		if slices.ContainsFunc(mains, func(f *tree.File) bool { return seen[s.group(f)] }) {
			rest = append(rest, to)
		} else {
			firsts = append(firsts, to)
		}
		for _, f := range mains {
			seen[s.group(f)] = s.group(f) > 0
		}
	}
	return firsts, rest
}

// lacking leaves out the items that the shelf has, or can complete.
func (s *shelf) lacking(destinations []*destination) []*destination {
	if s.dir == nil {
		return destinations
	}
	return slices.DeleteFunc(destinations, func(to *destination) bool { return to.file.Dropped() || s.takes(to) })
}

// takes reports whether the shelf has one of an item's main files and can be given what it lacks of the others.
// Those are copied beside that twin, under its stem.
func (s *shelf) takes(to *destination) bool {
	mains := to.mains()
	if !slices.ContainsFunc(mains, func(f *tree.File) bool { return len(s.twins(f)) > 0 }) {
		return false
	}
	members := to.members(to.name)
	for _, m := range members {
		if s.copyOf(to, m) == nil && s.placeFor(to, m) == nil {
			return false
		}
	}
	for _, m := range members {
		if twin := s.copyOf(to, m); twin == nil {
			s.c.Drop(to.file, s.complete(m, s.placeFor(to, m)))
		} else if ownIfUnchanged(s.c, twin); twin != m.file { // No later step may take the library's file away.
			s.c.BackedUp(m.file, twin)
		}
	}
	return true
}

// place is the name that a member of a set would have beside the twin of another.
type place struct {
	twin *tree.File
	name string
}

// places returns those of m, first beside the files that it describes.
func (s *shelf) places(to *destination, m member) (places []place) {
	set := to.set()
	if set == nil {
		return nil
	}
	i := slices.Index(set.Files, m.file)
	anchors := slices.Clone(set.Members[i].Describes)
	for j := range set.Files {
		anchors = append(anchors, j)
	}
	for _, j := range anchors {
		if set.Members[j].Role >= sets.Sidecar {
			continue
		}
		for _, twin := range s.twins(set.Files[j]) {
			places = append(places, place{twin, set.NamesBeside(j, twin.Name)[i]})
		}
	}
	return places
}

// copyOf returns the file on the shelf that stands for m, or nil. A sidecar counts only beside its file.
func (s *shelf) copyOf(to *destination, m member) *tree.File {
	if twins := s.twins(m.file); len(twins) > 0 {
		return twins[0]
	}
	for _, at := range s.places(to, m) {
		if _, twin := version(s.c, m.file, at.twin.Dir, at.name); twin != nil {
			return twin
		}
	}
	return nil
}

// placeFor returns where m can be added, or nil. Volumes and sets that keep their names are of use only as they came. The
// library is added to only if the pattern leads into it, and never in a package, such as a photo program's own.
func (s *shelf) placeFor(to *destination, m member) *place {
	if set := to.set(); set == nil || set.KeepsNames() || set.Members[0].Role == sets.Volume {
		return nil
	}
	for _, at := range s.places(to, m) {
		if s.copies[at.twin] || to.dir.IsIn(s.dir) && !s.inPackage(at.twin.Dir) {
			return &at
		}
	}
	return nil
}

func (s *shelf) inPackage(dir *tree.Folder) bool {
	return dir != nil && dir != s.dir && (sets.IsPackage(filepath.Base(dir.Path)) || s.inPackage(dir.Parent()))
}

func (s *shelf) complete(m member, at *place) error {
	dir, name := at.twin.Dir, ""
	if m.describes {
		name, _ = version(s.c, m.file, dir, at.name)
	} else {
		name = freeName(s.c, dir, naming.Of(at.name))
	}
	if err := checkLength(m.file, name); err != nil {
		return err
	}
	return s.copy(m.file, dir, name)
}
