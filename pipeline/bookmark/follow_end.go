package bookmark

import (
	"slices"

	"filemill/rules/files/naming"
	"filemill/rules/records/codec"
)

// drop takes the sources that have met with trouble out of the run, and reports whether there were any.
// If a file was renamed or emptied under the run, its log is being rotated right now. What was read of
// that log's other files may then not fit together, so they wait for the next run.
func (w *following) drop() (dropped bool) {
	for _, s := range w.sources {
		w.c.Drop(s.f, s.err)
	}
	rotating := map[string]bool{}
	for _, shifted := range w.c.Shifted() {
		kin, _ := naming.Kin(shifted.Name())
		rotating[kin] = true
	}
	for _, s := range w.sources {
		heldBack := !s.unchanged && s.to != s.ends.All && s.original == nil
		if s.err == nil && (s.waits || rotating[s.kin] && !s.unchanged || heldBack && w.c.Fate(s.f).Leaves) {
			w.c.Postpone(s.f)
		}
		dropped = dropped || s.f.Final().Dropped()
	}
	return dropped
}

// lookAgain is drop for when the records have been read.
func (w *following) lookAgain() (dropped bool) {
	w.each(func(s *source) error {
		if !s.isIntact(w.c) {
			return codec.ErrChanged
		}
		return nil
	})
	return w.drop()
}

// successor returns what becomes of the mark that s has had or displaces: nil if it goes, or the mark itself if it stays.
func (w *following) successor(s *source, m *mark) *mark {
	switch {
	case m == s.mark && m.file != s.file && m.path != s.path && w.isElsewhere(m):
		return m
	case m == s.mark || !s.log || m.lost:
		return nil
	default: // A log may yet turn up under a rotated name.
		lost := *m
		lost.lost = true
		return &lost
	}
}

// replaced returns the marks that the next mark of s takes the place of.
func (w *following) replaced(s *source) (marks []*mark) {
	for _, m := range slices.Concat([]*mark{s.mark, s.before}, w.byFile[s.file], w.byPath[s.path]) {
		if m != nil && !slices.Contains(marks, m) && (m == s.mark || w.claimed[m] == nil && (m == s.before || !s.unchanged && (!s.rotated || m.file == s.file))) {
			marks = append(marks, m)
		}
	}
	return marks
}
