package apply

// lostKept returns the kept files that have gone or shrunk since the plan was made.
// The others were let go on the strength of them. One that has grown, as a log does, still counts.
func (r *run) lostKept() (paths []string) {
	if len(r.ops) == 0 {
		return nil
	}
	for _, kept := range r.plan.Kept {
		if kept.Was == nil {
			continue
		}
		now, err := r.state.disk.Lstat(kept.Path)
		if err != nil || now.Mode.Type() != kept.Was.Mode.Type() || now.Mode.IsRegular() && now.Size < kept.Was.Size {
			paths = append(paths, kept.Path)
		}
	}
	return paths
}
