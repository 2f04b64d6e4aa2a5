package bookmark

import (
	"cmp"
	"path/filepath"
	"slices"

	"filemill/pipeline/facts"
	"filemill/pipeline/step"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
	"filemill/rules/records/codec"
)

// following matches the files of a run with the marks of a book. No two files
// continue one mark, since two logs may well start alike.
type following struct {
	*book
	c       *step.Context
	sources []*source
	// trusts reports whether a file is read from its mark on. If not, the mark only identifies it.
	trusts func(*source, *mark) bool

	byFile, byHead map[uint64][]*mark
	byPath         map[string][]*mark
	present        map[uint64]bool // the identities of sources
	claimed        map[*mark]*source
}

// follow gives each source its mark and its ends, or an error.
func (b *book) follow(c *step.Context, sources []*source, trusts func(*source, *mark) bool) (*following, error) {
	w := &following{book: b, c: c, sources: sources, trusts: trusts, byFile: map[uint64][]*mark{}, byHead: map[uint64][]*mark{},
		byPath: map[string][]*mark{}, present: map[uint64]bool{}, claimed: map[*mark]*source{}}
	for _, m := range b.marks {
		w.byFile[m.file] = append(w.byFile[m.file], m)
		if m.gone {
			continue
		}
		w.byPath[m.path], w.byHead[m.head] = append(w.byPath[m.path], m), append(w.byHead[m.head], m)
	}
	w.each((*source).identify)
	// The surest matches come first: an unchanged file, then the same file with more text, then another with the same text.
	for _, s := range sources {
		w.present[s.file] = true
		w.claim(s, w.byFile[s.file], func(m *mark) bool { return m.stamp == s.stamp && w.claimed[m] == nil && trusts(s, m) })
		if s.unchanged = s.mark != nil; s.unchanged {
			s.head, s.to = s.mark.head, s.mark.at
		}
	}
	w.each(w.probe)
	for _, s := range sources {
		w.claim(s, s.held, func(m *mark) bool { return m.file == s.file && w.claimed[m] == nil })
	}
	w.findCopies()
	w.claimByContent()
	w.each(w.reach)
	for _, s := range sources {
		if s.original != nil {
			s.takeAsOriginal()
		}
	}
	return w, c.Ctx.Err()
}

// takeAsOriginal counts s, a copy, as taken to its end, but no further than its original is.
func (s *source) takeAsOriginal() {
	o := s.original
	for o.original != nil {
		o = o.original
	}
	if s.to = s.ends.All; o.to.Offset < s.to.Offset {
		s.to = o.to
	}
}

// each does some work for the sources that need it, side by side.
func (w *following) each(work func(*source) error) {
	_ = w.c.Quietly(len(w.sources), func(_ *lang.Machine, i int) { // follow asks whether the run was interrupted.
		if s := w.sources[i]; s.err == nil && !s.unchanged {
			s.err = step.Guarded(func() error { return work(s) })
		}
	})
}

// claim gives s the first of marks that fits, if one does. A source that had that mark loses it.
func (w *following) claim(s *source, marks []*mark, fits func(*mark) bool) {
	at := slices.IndexFunc(marks, fits)
	if at < 0 {
		return
	}
	if robbed := w.claimed[marks[at]]; robbed != nil {
		robbed.mark = nil
	}
	delete(w.claimed, s.mark)
	s.mark, w.claimed[marks[at]] = marks[at], s
}

// probe finds the marks whose text s starts with.
func (w *following) probe(s *source) error {
	if len(w.marks) == 0 {
		return nil
	}
	g, err := s.open(w.c)
	if g == nil {
		return err
	}
	marks := slices.Concat(w.byFile[s.file], w.byPath[s.path])
	if s.log || s.rotated { // Tables share their first line too often to be looked for by it alone.
		marks = append(marks, w.byHead[s.head]...)
	}
	slices.SortStableFunc(marks, func(a, b *mark) int { return cmp.Compare(a.at.Offset, b.at.Offset) })
	marks = slices.DeleteFunc(marks, func(m *mark) bool { return m.at.Offset == 0 || !s.log && m.file != s.file && kinOf(m) != s.kin })
	places := make([]codec.Place, len(marks))
	for i, m := range marks {
		places[i] = m.at
	}
	holds, err := g.Holds(places)
	for i := len(holds) - 1; i >= 0; i-- {
		if holds[i] {
			s.held = append(s.held, marks[i])
		}
	}
	return err
}

func kinOf(m *mark) string {
	kin, _ := naming.Kin(filepath.Base(m.path))
	return kin
}

func isLive(m *mark) bool {
	_, rotated := naming.Kin(filepath.Base(m.path))
	return !rotated
}

// claimByContent deals with the files that are not the very ones which were marked.
func (w *following) claimByContent() {
	for _, s := range w.sources {
		if !s.rotated || s.unchanged {
			continue
		}
		// A rotated file takes a free mark, or else that of its live file, which may have been emptied and begun again with the same text.
		for _, rob := range []bool{false, true} {
			w.claim(s, s.held, func(m *mark) bool {
				holder := w.claimed[m]
				free := holder == nil || rob && s.original == nil && !holder.rotated && !holder.unchanged && holder.kin == s.kin
				better := s.mark == nil || m.at.Offset > s.mark.at.Offset || s.original == nil && m.file == s.mark.copyOf && m.at == s.mark.at
				return free && better && !m.gone && w.mayPassTo(m, s)
			})
		}
	}
	for _, s := range w.sources {
		if s.mark == nil && !s.rotated {
			w.claim(s, s.held, func(m *mark) bool { return w.claimed[m] == nil && !m.gone && !m.lost && isLive(m) && w.mayPassTo(m, s) })
		}
	}
	for _, s := range w.sources {
		if s.mark == nil && s.original == nil {
			s.before = w.predecessor(s)
		}
	}
}

// mayPassTo reports whether s can be what has become of m's file, and not just another that starts alike.
func (w *following) mayPassTo(m *mark, s *source) bool {
	return m.path == s.path || s.rotated && (w.present[m.file] || filepath.Dir(m.path) == filepath.Dir(s.path)) || !w.isElsewhere(m)
}

// isElsewhere reports whether m's file is still in its place, though not in this run.
func (w *following) isElsewhere(m *mark) bool {
	return !w.present[m.file] && facts.OnDisk(facts.At(m.path)).Identity() == m.file
}

// predecessor returns the mark of a file whose rows s may repeat, although it does not start with them.
func (w *following) predecessor(s *source) *mark {
	marks := w.byFile[s.file]
	if !s.rotated {
		marks = slices.Concat(marks, w.byPath[s.path])
	} else if s.log { // It may be a copy that ends a little before its live file's mark.
		marks = slices.Concat(marks, slices.DeleteFunc(slices.Clone(w.byHead[s.head]), func(m *mark) bool { return !isLive(m) || kinOf(m) != s.kin }))
	}
	for _, m := range marks {
		if w.claimed[m] == nil && (!m.lost || m.file == s.file && !s.log) && (s.rotated || !w.livesOn(m)) {
			return m
		}
	}
	return nil
}

// livesOn reports whether a copy that rotation made of m's file has a mark of its own.
func (w *following) livesOn(m *mark) bool {
	return m.at.Offset > 0 && slices.ContainsFunc(w.byHead[m.head], func(other *mark) bool {
		holder := w.claimed[other]
		return holder != nil && holder.rotated && holder.kin == kinOf(m)
	})
}

// reach finds how far s is read.
func (w *following) reach(s *source) error {
	if s.reading == nil || s.original != nil {
		return nil
	}
	from := s.mark
	if from != nil && !w.trusts(s, from) {
		from = nil
	}
	grown, err := s.scan(w.c, from)
	s.to = s.ends.All
	if err == nil && s.mayGoOn(w.c) {
		s.to = s.ends.Entry
	}
	const advice = ": raise `settle` if its writer often pauses"
	switch {
	case err != nil:
	case !s.grows:
		s.waits = s.isMailInUse(w.c)
	case s.to.Offset == s.ends.From.Offset:
	case grown:
		w.c.Remark(s.path, from.at.Lines, "cut_record", "this record was taken before it was whole, and is now taken again"+advice)
	case s.ends.Orphaned:
		w.c.Remark(s.path, from.at.Lines+1, "cut_record", "the entry above this line was taken before it was whole, and lacks the lines from here on"+advice)
	}
	return err
}
