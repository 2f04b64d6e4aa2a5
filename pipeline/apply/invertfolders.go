package apply

import (
	"path/filepath"
	"slices"

	"filemill/pipeline/plan"
)

// planFolders brings back the folders that the run pruned, and removes those that it made. A partial
// undo only removes those that it empties: a file that returns has its folder made in any case.
func (v *inversion) planFolders(p *plan.Plan) {
	for _, f := range slices.Backward(v.run.prune) {
		if _, err := v.state.disk.Lstat(f.path); f.done && isAbsent(err) && !v.isPartial() {
			p.Folders = append(p.Folders, f.path)
		}
	}
	needed, emptied := folderSet{}, folderSet{}
	for i := range v.ops {
		if o := &v.ops[i]; v.isPartial() && v.stays[i] || o.failed != nil && o.isThere {
			needed.add(v.whereNow(i).Folder())
		} else if v.isPartial() && o.kind != 0 {
			emptied.add(v.whereNow(i).Folder())
		}
	}
	for _, f := range slices.Backward(v.run.made) {
		if v.isPartial() && (f.listed || !emptied[f.path]) {
			needed.add(f.path)
		}
		if _, err := v.state.disk.Lstat(f.path); f.done && !f.own && err == nil && !needed[f.path] {
			p.Prune = append(p.Prune, f.path)
		}
	}
}

// folderSet holds folders with all those above them.
type folderSet map[string]bool

func (s folderSet) add(dir string) {
	for ; !s[dir]; dir = filepath.Dir(dir) {
		s[dir] = true
	}
}
