package apply

import (
	"path/filepath"

	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
)

// findTakers ties each op whose new name is taken to the op that will leave that name. It returns
// those takers by their blockers, and the ops for which there is none. from says whether an op leaves a name, and which.
func (s *State) findTakers(taken []bool, from func(i int) (plan.Path, bool), to func(i int) plan.Path) (takers map[int32]int32, stuck []int) {
	leavers := map[plan.Path]int32{} // of the names that are wanted
	for i := range taken {
		if taken[i] {
			leavers[to(i)] = none
		}
	}
	for i := 0; i < len(taken) && len(leavers) > 0; i++ {
		if path, leaves := from(i); leaves && leavers[path] == none {
			leavers[path] = int32(i)
		}
	}
	takers = make(map[int32]int32, len(leavers))
	var folded map[string]int32
	listed := listings{disk: s.disk}
	for i := range taken {
		if !taken[i] {
			continue
		}
		blocker := leavers[to(i)]
		found := blocker != none
		if !found && !listed.has(to(i).String()) { // The disk found it under another spelling.
			if folded == nil {
				folded = foldedLeavers(len(taken), from)
			}
			blocker, found = folded[naming.Fold(to(i).String())]
		}
		if _, tied := takers[blocker]; found && !tied {
			takers[blocker] = int32(i)
		} else {
			stuck = append(stuck, i)
		}
	}
	return takers, stuck
}

func foldedLeavers(ops int, from func(i int) (plan.Path, bool)) map[string]int32 {
	folded := make(map[string]int32, ops)
	for i := range ops {
		if path, leaves := from(i); leaves {
			folded[naming.Fold(path.String())] = int32(i)
		}
	}
	return folded
}

// listings knows how folders spell their entries.
type listings struct {
	disk    reader
	folders map[string]map[string]bool
}

// has reports whether path is spelled as its folder lists it, as far as can be told.
func (l *listings) has(path string) bool {
	dir := folderOf(path)
	names, ok := l.folders[dir]
	if !ok {
		if entries, err := l.disk.List(dir); err == nil {
			names = make(map[string]bool, len(entries))
			for _, entry := range entries {
				names[entry.Name] = true
			}
		}
		if l.folders == nil {
			l.folders = map[string]map[string]bool{}
		}
		l.folders[dir] = names
	}
	return names == nil || names[filepath.Base(path)]
}

// sameEntry reports whether two paths may be one name in one folder, reached
// through a symlink, a second mount or another spelling. Hard links are not.
func (s *State) sameEntry(a, b string) bool {
	nameA, nameB := filepath.Base(a), filepath.Base(b)
	if naming.Fold(nameA) != naming.Fold(nameB) {
		return false
	}
	dirA, errA := s.folderStamp(folderOf(a))
	dirB, errB := s.folderStamp(folderOf(b))
	if errA != nil || errB != nil {
		return true
	}
	if dirA.Inode != dirB.Inode || dirA.Device != dirB.Device || dirA.Inode == 0 && dirA.Modified != dirB.Modified {
		return false
	}
	listed := listings{disk: s.disk}
	return nameA == nameB || !listed.has(a) || !listed.has(b)
}
