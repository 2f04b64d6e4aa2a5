package pipeline

import (
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
)

// guard leaves the files whose plan must not be carried out, now that all of it is known.
func (r *run) guard(p step.Pass) error {
	changes := alikeChanges(p)
	r.keepWholes(p, changes)
	if p.Again() || r.Rehearsing() {
		return nil
	}
	r.checkWritable(p, changes)
	return r.handsOff(p, changes)
}

// alike is files that are changed in the same way, so that the first can be judged for all.
// They are more than one only if they are moved unread, between the same two folders.
type alike = []*tree.File

// alikeChanges returns the files that the pass changes, in order. All the slices share one array.
func alikeChanges(p step.Pass) (changes []alike) {
	all := make([]*tree.File, 0, len(p.Files()))
	var last *tree.File // the first of the latest change, if that is only moved
	for f := range p.Changed {
		all = append(all, f)
		if isOnlyMoved(f) && last != nil && last.Dir == f.Dir && last.Source.Dir == f.Source.Dir {
			at := len(changes) - 1
			changes[at] = all[len(all)-len(changes[at])-1:]
			continue
		}
		last = nil
		if isOnlyMoved(f) {
			last = f
		}
		changes = append(changes, all[len(all)-1:])
	}
	return changes
}

func isOnlyMoved(f *tree.File) bool { return !f.Trashed() && !f.Rewritten() && !f.Source.WasRead() }
