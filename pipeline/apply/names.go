package apply

import (
	"path/filepath"
	"slices"

	"filemill/rules/files/naming"
)

// findBlockers ties each op whose new name is taken to the op that will leave
// that name. It returns the ops for which there is none.
func (s *State) findBlockers(ops []op, taken []bool) (stuck []int) {
	if !slices.Contains(taken, true) {
		return nil
	}
	leavers := make(map[string]int32, len(ops))
	for i := range ops {
		if ops[i].leaves() {
			leavers[ops[i].from] = int32(i)
		}
	}
	var folded map[string]int32
	listed := listings{disk: s.disk}
	for i := range ops {
		if !taken[i] {
			continue
		}
		blocker, ok := leavers[ops[i].to]
		if !ok && !listed.has(ops[i].to) { // The disk found it under another spelling.
			if folded == nil {
				folded = foldedLeavers(ops)
			}
			blocker, ok = folded[naming.Fold(ops[i].to)]
		}
		if ok && ops[blocker].taker == none {
			ops[i].blocker, ops[blocker].taker = blocker, int32(i)
		} else {
			stuck = append(stuck, i)
		}
	}
	return stuck
}

func foldedLeavers(ops []op) map[string]int32 {
	folded := make(map[string]int32, len(ops))
	for i := range ops {
		if ops[i].leaves() {
			folded[naming.Fold(ops[i].from)] = int32(i)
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
