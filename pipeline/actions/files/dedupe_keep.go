package files

import (
	"slices"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/sets"
	"filemill/rules/files/twins"
)

// thin trashes each item in a group of twins that a keeper makes needless. Two sets
// that differ in another member both stay, so a group may have several keepers.
func (d *deduper) thin(c *step.Context, group []*tree.File, p *pool) {
	group = tree.Without(group, (*tree.File).Trashed)
	for slices.ContainsFunc(group, p.mayGo) {
		keeper := p.keeper(group, d.keep)
		group = slices.DeleteFunc(slices.Clone(group), func(f *tree.File) bool {
			return f == keeper || f.Trashed() || p.mayGo(f) && (areLinked(f, keeper) || p.trashFor(c, f, keeper))
		})
	}
}

// mayGo reports whether f stands for an item that the step may trash.
func (p *pool) mayGo(f *tree.File) bool {
	set := p.sets[f]
	return !p.protected[f] && (set == nil || set.Files[0] == f && set.Chosen[0])
}

// keeper chooses among the protected files if there are any, and then among those of the largest sets.
func (p *pool) keeper(group []*tree.File, rule twins.Rule) *tree.File {
	if slices.ContainsFunc(group, func(f *tree.File) bool { return p.protected[f] }) {
		group = tree.Without(group, func(f *tree.File) bool { return !p.protected[f] })
	}
	size := func(f *tree.File) int {
		if set := p.sets[f]; set != nil {
			return len(set.Files)
		}
		return 1
	}
	largest := size(slices.MaxFunc(group, func(a, b *tree.File) int { return size(a) - size(b) }))
	group = tree.Without(group, func(f *tree.File) bool { return size(f) < largest })
	return group[twins.Keeper(asTwins(group), rule)]
}

// trashFor trashes the item that f stands for, if keeper's has the bytes of all its members. It reports whether that is so.
// Takeout's record of a photo differs from album to album, so one that the keeper lacks moves beside it.
func (p *pool) trashFor(c *step.Context, f, keeper *tree.File) bool {
	set, kept := p.sets[f], p.sets[keeper]
	if set == nil {
		c.Drop(f, c.TrashDuplicate(f, keeper))
		return true
	}
	if kept == set {
		return false
	}
	keepers, names := make([]*tree.File, len(set.Files)), make([]string, len(set.Files))
	for i, member := range set.Files {
		switch m := set.Members[i]; {
		case !c.MayDedupe(member) || !set.Chosen[i] && m.Role < sets.Sidecar:
			return false
		case m.IsRecord:
			photo := keepers[m.Describes[0]]
			names[i] = set.NamesBeside(m.Describes[0], photo.Name)[i]
			if _, keepers[i] = version(c, member, photo.Dir, names[i]); keepers[i] == nil && !p.protected[keeper] {
				continue
			}
		case i == 0 && kept == nil:
			keepers[i] = keeper
		case kept != nil:
			if j := set.Counterpart(i, kept.Set); j >= 0 {
				keepers[i] = kept.Files[j]
			}
		}
		if !c.Same(member, keepers[i]) || !c.MayDedupe(keepers[i]) {
			return false
		}
	}
	for i, member := range set.Files {
		switch {
		case member.Source.Standing() == tree.Own:
		case keepers[i] != nil:
			c.Drop(f, c.TrashDuplicate(member, keepers[i]))
		default:
			c.Drop(f, moveBeside(c, member, keeper.Dir, names[i]))
		}
	}
	return true
}

func asTwins(files []*tree.File) []twins.Twin {
	out := make([]twins.Twin, len(files))
	for i, f := range files {
		stamp, _ := f.Source.Content().Stat() // It has been read.
		out[i] = twins.Twin{Path: f.Path(), Modified: stamp.Modified}
	}
	return out
}

// areLinked reports whether both are names of one file, so that trashing one
// would free nothing, or with a folder mounted twice, would take both.
func areLinked(f, keeper *tree.File) bool {
	a, _ := f.Source.Content().Stat() // Both have been read.
	b, _ := keeper.Source.Content().Stat()
	return !keeper.Planned() && a.Inode != 0 && a.Inode == b.Inode && a.Device == b.Device
}
