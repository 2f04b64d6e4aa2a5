package pipeline

import (
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
)

// guard leaves the files whose plan must not be carried out, now that all of it is known.
func (r *run) guard(p step.Pass) error {
	changes := alikeChanges(p)
	if r.keepWholes(p, changes); p.Again() || r.Rehearsing() {
		return nil
	}
	r.checkWritable(p, changes)
	return r.handsOff(p, changes)
}

// alike is files that are changed in the same way, so that the first can be judged for all.
// They are more than one only if they are moved unread, between the same two folders.
type alike = []*tree.File

func alikeChanges(p step.Pass) (changes []alike) {
	all := make([]*tree.File, 0, len(p.Files()))
	var last *tree.File // nil unless it is such a one
	for f := range p.Changed {
		all = append(all, f)
		if isOnlyMoved(f) && last != nil && last.Dir == f.Dir && last.Source.Dir == f.Source.Dir {
			at := len(changes) - 1
			changes[at] = all[len(all)-len(changes[at])-1:]
			continue
		}
		if last = nil; isOnlyMoved(f) {
			last = f
		}
		changes = append(changes, all[len(all)-1:])
	}
	return changes
}

func isOnlyMoved(f *tree.File) bool { return !f.Trashed() && !f.Rewritten() && !f.Source.WasRead() }
