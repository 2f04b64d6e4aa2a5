package actions

import (
	"slices"

	"filemill/pipeline/step"
	"filemill/rules/media"
	"filemill/rules/naming"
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
