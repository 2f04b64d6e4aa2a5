package files

import (
	"cmp"
	"slices"
	"strings"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
	"filemill/rules/files/sets"
)

// setDestination works out where a set would go. The first of its chosen files
// that has the values which the pattern needs decides that.
func (s *namer) setDestination(set *step.Set) (to destination, err error) {
	exts := make([]string, len(set.Files))
	var renamed *tree.File // the first that the pattern gives another name
	for i, f := range set.Files {
		role := set.Members[i].Role
		if !set.Chosen[i] || role == sets.Assets || to.file != nil && role == sets.Volume || to.file == nil && role == sets.Sidecar {
			continue
		}
		own, failure := s.memberDestination(set, i)
		switch {
		case failure == nil:
			exts[i] = own.parts().Ext
			if renamed == nil && role == sets.Main && (own.name != f.Name || own.counts()) {
				renamed = f
			}
			if to.file == nil {
				to = own
				to.file = f
			}
		case err == nil:
			err = failure
		}
	}
	if to.file == nil {
		return to, err
	}
	if set.KeepsNames() {
		if renamed != nil {
			s.c.KeepNames(renamed, set)
		}
		to, exts = destination{file: to.file, dir: to.dir}, nil
		to.spell(naming.Of(to.file.Name), 1)
	}
	to.grow().set, to.more.exts = set, exts
	for _, list := range s.lists {
		list.warnOfOverridden(s, &to)
	}
	return to, nil
}

// memberDestination is destination for one member. The pattern sees a volume as the archive in one piece.
func (s *namer) memberDestination(set *step.Set, i int) (destination, error) {
	f := *set.Files[i]
	isVolume := set.Members[i].Role == sets.Volume
	if isVolume && set.Whole != "" {
		f.Name = set.Whole
	}
	stem, ext := f.Split()
	to, err := s.destination(&f, stem, ext)
	if err == nil && isVolume {
		name := to.parts()
		name.Ext = set.Ext(i)
		to.spell(name, 1)
		to.grow().whole.Ext = name.Ext
	}
	return to, err
}

// member is a file of an item, with the name that it would get.
type member struct {
	file *tree.File
	name string
	// describes says that it is there only for the others, and spare that the step may remove it as a duplicate.
	describes, spare bool
	isRecord         bool // see sets.Member
}

// members returns all that goes along if to's file gets name, that file included. The job's own outputs stay behind.
func (to *destination) members(name string) (all []member) {
	set := to.set()
	if set == nil {
		return []member{{file: to.file, name: name, spare: true}}
	}
	stem, ok := strings.CutSuffix(name, to.name[len(to.stem()):])
	if !ok {
		stem, _ = naming.Split(name)
	}
	for i, follows := range set.Names(stem, to.more.exts) {
		f, describes := set.Files[i], set.Members[i].Role >= sets.Sidecar
		if f == to.file {
			follows = name
		}
		if f.Source.Standing() != tree.Own {
			all = append(all, member{f, follows, describes, describes || set.Chosen[i], set.Members[i].IsRecord})
		}
	}
	return all
}

// placeSet gives an item the first conflict number that suits all its members and ties them
// to no stranger. A set that must keep its names goes into a folder that has the number.
func (s *placing) placeSet(to *destination) error {
	keepsNames := to.inSet() && to.set().KeepsNames()
	twins := s.onConflict == "dedupe" || s.copies && keepsNames
	dir, given, members := to.dir, to.name, to.members(to.name)
	for _, m := range members {
		s.endingsIn(dir).Add(m.name)
	}
	for nth := 2; ; nth++ {
		var stranger *tree.File
		if s.suits(dir, members, twins) {
			if stranger = s.stranger(to, dir, given); stranger == nil {
				return s.take(dir, members)
			}
		}
		switch {
		case s.givesUp() && stranger != nil:
			return &tree.Problem{Code: "conflict", Skip: s.onConflict == "skip", Message: "as " + given + ", it would form a set with " + stranger.Path()}
		case s.onConflict == "replace":
			return s.displace(dir, members)
		case s.givesUp():
			return s.refusal(dir, members[slices.IndexFunc(members, func(m member) bool { return s.c.Taken(dir, m.name) })].name)
		case !keepsNames:
			given = to.parts().Numbered(nth)
			members = to.members(given)
			continue
		}
		name := naming.Name{Head: to.stem()}.Numbered(nth)
		if other := s.c.Occupant(to.dir, name); other != nil && (!other.IsDir() || other.Changes()) {
			continue
		}
		var err error
		if dir, err = s.c.Folder(to.dir.Join(name)); err == nil {
			err = s.c.Reserve(dir)
		}
		if err != nil {
			return err
		}
	}
}

// suits reports whether the members' names are free in dir. With twins, a name may also hold
// the same bytes, provided that a main file's does: an equal sidecar alone is another file's.
func (s *placing) suits(dir *tree.Folder, members []member, twins bool) bool {
	taken, recognised := false, false
	for _, m := range members {
		if other := s.c.Occupant(dir, m.name); other != nil && twins && m.isRecord {
			taken = true // It can go beside the one that is there.
		} else if other != nil {
			if !twins || !m.spare && !s.copies || !s.c.MayDedupe(other) || !s.c.Same(m.file, other) {
				return false
			}
			taken, recognised = true, recognised || !m.describes
		}
	}
	return !taken || recognised
}

// take gives the members their names in dir, each of which is free or holds a twin.
func (s *placing) take(dir *tree.Folder, members []member) error {
	for i, m := range members {
		if len(m.name) > naming.MaxBytes || slices.ContainsFunc(members[:i], func(other member) bool { return dir.Key(other.name) == dir.Key(m.name) }) {
			return cannotBeNamed(m.file, m.name)
		}
	}
	for _, m := range members {
		var err error
		if m.isRecord {
			m.name, _ = version(s.c, m.file, dir, m.name)
		}
		if twin := s.c.Occupant(dir, m.name); twin != nil {
			err = s.asTwin(m.file, twin)
		} else {
			err = s.put(m.file, dir, m.name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// version returns the first version of a sidecar's name that is free in dir, or that a twin of f has.
func version(c *step.Context, f *tree.File, dir *tree.Folder, name string) (_ string, twin *tree.File) {
	for nth := 1; ; nth++ {
		next := sets.Version(name, nth)
		if other := c.Occupant(dir, next); other == nil || other != f && c.Same(f, other) {
			return next, other
		}
	}
}

// moveBeside moves a sidecar to the first version of name that is free in dir.
func moveBeside(c *step.Context, f *tree.File, dir *tree.Folder, name string) error {
	name, twin := version(c, f, dir, name)
	if twin != nil {
		return c.TrashDuplicate(f, twin)
	}
	err := cmp.Or(checkLength(f, name), c.Movable(f))
	if err == nil {
		c.Lift(f)
		c.Put(f, dir, name)
	}
	return err
}

// checkLength refuses a name for a member of a set that no disk would take.
func checkLength(f *tree.File, name string) error {
	if len(name) > naming.MaxBytes {
		return cannotBeNamed(f, name)
	}
	return nil
}

func cannotBeNamed(f *tree.File, name string) error {
	return tree.Failf("conflict", "%s, which goes with it, cannot be named %s", f.Name, name)
}

func (s *placing) displace(dir *tree.Folder, members []member) error {
	for _, m := range members {
		if other := s.c.Occupant(dir, m.name); other != nil {
			if err := s.c.Displace(other); err != nil {
				return err
			}
		}
	}
	return s.take(dir, members)
}

// withoutSidecarsAlone leaves out the sets of which the step was given only sidecars. Those
// stay with their files, though each may be copied by itself unless it lies beside a copy.
func (p *placer) withoutSidecarsAlone(c *step.Context, b step.Batch) step.Batch {
	if len(b.Sets) == 0 {
		return b
	}
	var files []*tree.File
	for _, f := range b.Files {
		set := b.Sets[f]
		if set == nil || set.Members[set.Lead()].Role < sets.Sidecar {
			files = append(files, f)
			continue
		}
		for i, sidecar := range set.Files {
			switch main := set.Files[0]; {
			case !set.Chosen[i]:
			case p.copies && main.Source.Standing() == tree.Own:
				ownIfUnchanged(c, sidecar)
			case p.copies:
				delete(b.Sets, sidecar)
				files = append(files, sidecar)
			case !main.Dropped() && !main.Changes():
				c.KeepSet(sidecar, main, "stays as it is")
			}
		}
	}
	return step.Batch{Files: files, Sets: b.Sets}
}
