package actions

import (
	"slices"
	"strings"

	"filemill/pipeline/step"
	"filemill/rules/content/media"
	"filemill/rules/files/naming"
)

// pairSidecars returns the files that stand alone, and the sidecars that each
// carries. A sidecar whose file is not in this step stays beside it.
func (p *placer) pairSidecars(run *step.Run, files []*step.File) ([]*step.File, map[*step.File][]*step.File) {
	if len(p.sidecars) == 0 {
		return files, nil
	}
	inStep, dirs := map[*step.File]bool{}, []*step.Folder{}
	seen := map[*step.Folder]bool{}
	for _, f := range files {
		if inStep[f] = true; !seen[f.Dir] && run.Movable(f) == nil {
			seen[f.Dir], dirs = true, append(dirs, f.Dir)
		}
	}
	carried, isSidecar := map[*step.File][]*step.File{}, map[*step.File]bool{}
	for _, dir := range dirs {
		names := run.Names(dir)
		owners := naming.Sidecars(names, p.sidecars)
		for _, name := range names {
			if owners[name] == nil {
				continue
			}
			sidecar := run.Occupant(dir, name)
			isSidecar[sidecar] = true
			if owner := ownerOf(run, dir, owners[name], inStep); owner != nil && !sidecar.IsDir() && !sidecar.Planned() && !sidecar.Dropped() {
				carried[owner] = append(carried[owner], sidecar)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(f *step.File) bool { return isSidecar[f] }), carried
}

// ownerOf picks the file that carries a sidecar: a RAW before any other.
func ownerOf(run *step.Run, dir *step.Folder, names []string, inStep map[*step.File]bool) (owner *step.File) {
	for _, name := range names {
		if f := run.Occupant(dir, name); inStep[f] && (owner == nil || media.IsRaw(f.Ext()) && !media.IsRaw(owner.Ext())) {
			owner = f
		}
	}
	return owner
}

// numbers reports whether a conflict can end in a number.
func (p *placer) numbers() bool { return p.onConflict == "number" || p.onConflict == "dedupe" }

// shots finds each RAW that goes with the pictures beside it to one stem. The
// first wish of such a group maps to them all, and the others to nil.
func (p *placer) shots(wishes []*wish) map[*wish][]*wish {
	if !p.numbers() || p.ext != nil {
		return nil
	}
	groups, together := map[shot][]*wish{}, map[*wish][]*wish{}
	goal := func(w *wish) shot { return shot{w.dir, w.stem()} }
	for _, w := range wishes {
		if media.IsRaw(strings.ToLower(w.parts().Ext)) {
			groups[goal(w)] = nil
		}
	}
	for i := 0; i < len(wishes) && len(groups) > 0; i++ {
		if group, ok := groups[goal(wishes[i])]; ok && media.Type(wishes[i].file.Ext()) == "images" {
			groups[goal(wishes[i])] = append(group, wishes[i])
		}
	}
	for _, group := range bySource(groups) {
		if len(group) > 1 && slices.ContainsFunc(group, func(w *wish) bool { return media.IsRaw(w.file.Ext()) }) {
			for _, w := range group {
				together[w] = nil
			}
			together[group[0]] = group
		}
	}
	return together
}

// bySource parts the groups of several into those that come from one shot.
func bySource(groups map[shot][]*wish) map[[2]shot][]*wish {
	parted := map[[2]shot][]*wish{}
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
	file *step.File
	name string
}

func members(group []*wish, nth int) (all []member) {
	for _, w := range group {
		name := w.parts().Numbered(nth)
		for _, sidecar := range w.sidecars() {
			all = append(all, member{sidecar, naming.Follow(sidecar.Name, w.file.Name, name)})
		}
		all = append(all, member{w.file, name})
	}
	return all
}

// placeTogether gives files that programs pair by name the first conflict number
// that suits them all: each name is free or, under dedupe, holds the same bytes.
func (s *placing) placeTogether(group []*wish) {
	dir, nth := group[0].dir, 1
	for slices.ContainsFunc(members(group, nth), func(m member) bool {
		other := s.run.Occupant(dir, m.name)
		return other != nil && (s.onConflict != "dedupe" || !s.run.Dedupes(other) || !isTwin(m.file, other))
	}) {
		nth++
	}
	placed := map[*step.File]bool{}
	for _, m := range members(group, nth) {
		var err error
		switch other := s.run.Occupant(dir, m.name); {
		case len(m.name) > naming.MaxBytes || placed[other]:
			err = step.Failf("conflict", "%s, which goes with it, cannot be named %s", m.file.Name, m.name)
		case other != nil:
			err = s.settle(m.file, other)
		default:
			err = s.put(m.file, dir, m.name)
			placed[s.run.Occupant(dir, m.name)] = true
		}
		for i := 0; i < len(group) && err != nil; i++ {
			s.run.Drop(group[i].file, err)
		}
	}
}
