package apply

import (
	"fmt"
	"path/filepath"
	"slices"

	"filemill/pipeline/plan"
	"filemill/rules/files/sets"
)

// Only reports whether an undo is to take back the file at path, of a run that had these inputs.
type Only func(path string, inputs []string) bool

// choose marks the ops that stay, because only wants neither their old path nor their new one.
// An undo that leaves nothing of the run is a whole one.
func (v *inversion) choose(only Only) {
	j := v.run
	if only == nil {
		return
	}
	v.wants = func(path string) bool { return path != "" && only(path, j.inputs) }
	v.stays = make([]bool, len(j.ops))
	for i := range j.ops {
		o := &j.ops[i]
		v.stays[i] = o.changed() && !o.undone && !v.wants(o.from()) && (o.Kind == plan.Trash || !v.wants(v.whereNow(i).String()))
	}
	v.keepSetsTogether()
	for rewrite, mover := range v.mover {
		both := v.stays[rewrite] && v.stays[mover]
		v.stays[rewrite], v.stays[mover] = both, both
	}
	for i := range j.ops { // A file that made way returns when the one that took its name goes.
		if o := &j.ops[i]; o.Hold && o.taker != none && !j.ops[o.taker].undone && !v.stays[o.taker] {
			v.stays[i] = false
		}
	}
	if !slices.Contains(v.stays, true) && !v.keepsABookmark() {
		v.stays, v.wants = nil, nil
	}
}

// keepSetsTogether takes back all that the run did to a set, if any of it is wanted.
func (v *inversion) keepSetsTogether() {
	byFolder, wanted := map[string]map[string][]int{}, map[string]bool{}
	for i := range v.run.ops {
		o := &v.run.ops[i]
		if !o.changed() || o.undone || !o.leaves() && o.Kind != plan.Copy {
			continue
		}
		dir, name := filepath.Split(o.from())
		if byFolder[dir] == nil {
			byFolder[dir] = map[string][]int{}
		}
		byFolder[dir][name], wanted[dir] = append(byFolder[dir][name], i), wanted[dir] || !v.stays[i]
	}
	for dir, ops := range byFolder {
		entries := func(yield func(string, bool) bool) {
			for name, its := range ops {
				if wanted[dir] && !yield(name, v.run.ops[its[0]].was.Mode.IsDir()) {
					return
				}
			}
		}
		for _, set := range (sets.Table{}).Find(entries, nil) {
			var all []int
			for _, m := range set.Members {
				all = append(all, ops[m.Name]...)
			}
			stays := !slices.ContainsFunc(all, func(i int) bool { return !v.stays[i] })
			for _, i := range all {
				v.stays[i] = stays
			}
		}
	}
}

// keepsABookmark reports whether the undo keeps any move of a bookmark.
func (v *inversion) keepsABookmark() bool {
	for _, b := range v.run.books {
		for i, move := range b.Moves {
			if !b.undone[i] && v.keeps(move) {
				return true
			}
		}
	}
	return false
}

// keeps reports whether move stays: it passed records that were only printed, and --only does not match their file.
func (v *inversion) keeps(move plan.BookmarkMove) bool {
	return v.isPartial() && len(move.Needs) == 0 && move.Path != "" && !v.wants(move.Path)
}

func (v *inversion) isPartial() bool { return v.wants != nil }

// whyTaken words the conflicts of the ops that cannot have their old names.
func (v *inversion) whyTaken(stuck []int) {
	staying := map[plan.Path]bool{}
	for i := 0; len(stuck) > 0 && i < len(v.stays); i++ {
		staying[v.whereNow(i)] = v.stays[i]
	}
	for _, i := range stuck {
		if o, name := &v.ops[i], v.oldName(i); staying[name] {
			o.failed = fmt.Errorf("the run gave %s to another file; add that name to --only, and both go back", name)
		} else {
			o.failed = fmt.Errorf("%s has been taken since; move that away, and undo again", name)
		}
	}
}
