package files

import (
	"slices"
	"strings"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/content/media"
	"filemill/rules/files/naming"
)

// pairSidecars returns the files that stand alone, and the sidecars that each
// carries. A sidecar whose file is not in this step stays beside it.
func (p *placer) pairSidecars(c *step.Context, files []*tree.File) ([]*tree.File, map[*tree.File][]*tree.File) {
	if len(p.sidecars) == 0 {
		return files, nil
	}
	inStep, dirs := map[*tree.File]bool{}, []*tree.Folder{}
	seen := map[*tree.Folder]bool{}
	for _, f := range files {
		if inStep[f] = true; !seen[f.Dir] && c.Movable(f) == nil {
			seen[f.Dir], dirs = true, append(dirs, f.Dir)
		}
	}
	carried, isSidecar := map[*tree.File][]*tree.File{}, map[*tree.File]bool{}
	for _, dir := range dirs {
		names := c.Names(dir)
		owners := naming.Sidecars(names, p.sidecars)
		for _, name := range names {
			if owners[name] == nil {
				continue
			}
			sidecar := c.Occupant(dir, name)
			isSidecar[sidecar] = true
			if owner := ownerOf(c, dir, owners[name], inStep); owner != nil && !sidecar.IsDir() && (!sidecar.Planned() || sidecar.IsEntry()) && !sidecar.Dropped() {
				carried[owner] = append(carried[owner], sidecar)
			}
		}
	}
	return tree.Without(files, func(f *tree.File) bool { return isSidecar[f] }), carried
}

// ownerOf picks the file that carries a sidecar: a RAW before any other.
func ownerOf(c *step.Context, dir *tree.Folder, names []string, inStep map[*tree.File]bool) (owner *tree.File) {
	for _, name := range names {
		if f := c.Occupant(dir, name); inStep[f] && (owner == nil || media.IsRaw(f.Ext()) && !media.IsRaw(owner.Ext())) {
			owner = f
		}
	}
	return owner
}

// numbers reports whether a conflict can end in a number.
func (p *placer) numbers() bool { return p.onConflict == "number" || p.onConflict == "dedupe" }

// shots finds each RAW that goes with the pictures beside it to one stem. The
// first destination of such a group maps to them all, and the others to nil.
func (p *placer) shots(destinations []*destination) map[*destination][]*destination {
	if !p.numbers() || p.ext != nil {
		return nil
	}
	groups, together := map[shot][]*destination{}, map[*destination][]*destination{}
	goal := func(to *destination) shot { return shot{to.dir, to.stem()} }
	for _, to := range destinations {
		if media.IsRaw(strings.ToLower(to.parts().Ext)) {
			groups[goal(to)] = nil
		}
	}
	for i := 0; i < len(destinations) && len(groups) > 0; i++ {
		if group, ok := groups[goal(destinations[i])]; ok && media.Type(destinations[i].file.Ext()) == "images" {
			groups[goal(destinations[i])] = append(group, destinations[i])
		}
	}
	for _, group := range bySource(groups) {
		if len(group) > 1 && slices.ContainsFunc(group, func(to *destination) bool { return media.IsRaw(to.file.Ext()) }) {
			for _, to := range group {
				together[to] = nil
			}
			together[group[0]] = group
		}
	}
	return together
}

// bySource parts the groups of several into those that come from one shot.
func bySource(groups map[shot][]*destination) map[[2]shot][]*destination {
	parted := map[[2]shot][]*destination{}
	for goal, group := range groups {
		for i := 0; i < len(group) && len(group) > 1; i++ {
			way := [2]shot{shotOf(group[i].file), goal}
			parted[way] = append(parted[way], group[i])
		}
	}
	return parted
}

// member is a file of a group, under the name that one conflict number gives it.
type member struct {
	file *tree.File
	name string
}

func members(group []*destination, nth int) (all []member) {
	for _, to := range group {
		name := to.parts().Numbered(nth)
		for _, sidecar := range to.sidecars() {
			all = append(all, member{sidecar, naming.Follow(sidecar.Name, to.file.Name, name)})
		}
		all = append(all, member{to.file, name})
	}
	return all
}

// placeTogether gives files that programs pair by name the first conflict number
// that suits them all: each name is free or, under dedupe, holds the same bytes.
func (s *placing) placeTogether(group []*destination) {
	dir, nth := group[0].dir, 1
	for slices.ContainsFunc(members(group, nth), func(m member) bool {
		other := s.c.Occupant(dir, m.name)
		return other != nil && (s.onConflict != "dedupe" || !s.c.MayDedupe(other) || !isTwin(m.file, other))
	}) {
		nth++
	}
	placed := map[*tree.File]bool{}
	for _, m := range members(group, nth) {
		var err error
		switch other := s.c.Occupant(dir, m.name); {
		case len(m.name) > naming.MaxBytes || placed[other]:
			err = tree.Failf("conflict", "%s, which goes with it, cannot be named %s", m.file.Name, m.name)
		case other != nil:
			err = s.asTwin(m.file, other)
		default:
			err = s.put(m.file, dir, m.name)
			placed[s.c.Occupant(dir, m.name)] = true
		}
		for i := 0; i < len(group) && err != nil; i++ {
			s.c.Drop(group[i].file, err)
		}
	}
}
