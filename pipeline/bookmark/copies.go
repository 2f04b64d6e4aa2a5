package bookmark

import (
	"path/filepath"
	"slices"

	"filemill/rules/files/naming"
	"filemill/rules/records/codec"
)

// findCopies finds the rotated files that hold nothing but the start of another
// file of the run, as in the middle of a rotation that copies or compresses.
func (w *following) findCopies() {
	byKin, paths := map[string][]*source{}, map[string]bool{}
	for _, s := range w.sources {
		paths[s.path] = true
		if s.reading != nil && s.err == nil {
			byKin[s.kin] = append(byKin[s.kin], s)
		}
	}
	// Of two that are the same, the compressed one is the copy.
	for _, packed := range []bool{true, false} {
		for _, s := range w.sources {
			if !s.rotated || s.unchanged || s.reading == nil || s.err != nil || packed != (naming.Uncompressed(s.path) != s.path) {
				continue
			}
			for _, o := range byKin[s.kin] {
				if s.original == nil && s.err == nil && o != s && o.original != s && mayCopy(s, o, paths) && w.isCopy(s, o) {
					s.original = o
				}
			}
		}
	}
}

// mayCopy reports whether rotation could have made s of o, as far as their names and ages tell.
func mayCopy(s, o *source, paths map[string]bool) bool {
	switch {
	case o.rotated:
		return naming.Uncompressed(s.path) == naming.Uncompressed(o.path)
	case filepath.Dir(s.path) != filepath.Dir(o.path) && paths[naming.Unrotated(s.path)]:
		return false // It has a live file of its own.
	case s.born.Before(o.born):
		return false
	default: // If the live file is a new one, s has what the old one held.
		return o.mark != nil || !slices.ContainsFunc(s.held, func(m *mark) bool { return m.path == o.path && m.file != o.file })
	}
}

func (w *following) isCopy(s, o *source) bool {
	var theirs *codec.Growing
	if !s.grows {
		_, s.err = s.open(w.c)
	}
	if s.grows && (!o.grows || o.head == s.head) {
		theirs, _ = o.open(w.c) // Its own reading meets the error again.
	}
	if theirs == nil || theirs.Head != s.head {
		return false
	}
	if _, s.err = s.scan(w.c, nil); s.err != nil {
		return false
	}
	holds, err := theirs.Holds([]codec.Place{s.ends.All})
	return err == nil && holds[0]
}
