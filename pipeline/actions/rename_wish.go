package actions

import (
	"slices"
	"sync"

	"filemill/pipeline/step"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
)

// wish is the place that a pattern gives a file, before conflicts.
type wish struct {
	file      *step.File
	dir       *step.Folder
	name      string
	tail, ext uint8 // the lengths of those parts of name
	fixed     bool  // name has no placeholder in it
	more      *wishMore
}

type wishMore struct {
	// A name that has a seq in it is whole, uncut, with that at seqAt.
	whole            naming.Name
	seqAt, seqLength int32
	group            *[]naming.Piece // shared by the names that differ only in seq and the file's own name
	counts           bool            // the seq has yet to be given
	sidecars         []*step.File
}

func (w *wish) grow() *wishMore {
	if w.more == nil {
		w.more = &wishMore{}
	}
	return w.more
}

func (w *wish) counts() bool { return w.more != nil && w.more.counts }

func (w *wish) sidecars() []*step.File {
	if w.more == nil {
		return nil
	}
	return w.more.sidecars
}

func (w *wish) stays() bool { return w.dir == w.file.Dir && w.name == w.file.Name && !w.counts() }

func (w *wish) spell(name naming.Name, nth int) {
	w.name = name.Numbered(nth)
	if w.ext = uint8(len(name.Ext)); nth <= 1 {
		w.tail = uint8(min(len(name.Tail), len(w.name)-len(name.Ext)-min(len(name.Ext), 1)))
	}
}

func (w *wish) stem() string { return w.name[:len(w.name)-int(w.ext)-int(min(w.ext, 1))] }

func (w *wish) parts() naming.Name {
	stem := w.stem()
	cut := len(stem) - int(w.tail)
	return naming.Name{Head: stem[:cut], Tail: stem[cut:], Ext: w.name[len(w.name)-int(w.ext):]}
}

// wisher is one goroutine's scratch space.
type wisher struct {
	*placer
	run    *step.Run
	m      *lang.Machine
	as     step.File // the file at hand, under the name that the pattern should see
	out    step.Rendered
	found  []string
	groups *sync.Map // from naming.GroupKey to a wishMore's group

	lastDir    string
	lastRoot   *step.Folder
	lastFolder *step.Folder
}

// wishes returns the wishes of the files that would move, and tells atRest of
// the others. A sidecar counts as part of its file.
func (p *placer) wishes(run *step.Run, files []*step.File, atRest func(f *step.File, sidecars []*step.File)) ([]*wish, error) {
	files, carried := p.pairSidecars(run, files)
	wishes := make([]*wish, len(files))
	groups := new(sync.Map)
	pool := sync.Pool{New: func() any { return &wisher{placer: p, run: run, groups: groups} }}
	err := run.Each(files, func(m *lang.Machine, i int, f *step.File) error {
		s := pool.Get().(*wisher)
		defer pool.Put(s)
		s.m = m
		stem, ext := f.Split()
		w, err := s.wish(f, stem, ext)
		if err == nil && !w.stays() {
			wishes[i] = new(w)
		}
		return err
	})
	if err == nil && slices.ContainsFunc(wishes, func(w *wish) bool { return w != nil }) {
		err = run.LoadAll(files)
	}
	moving, alone := wishes[:0], wisher{placer: p, run: run, groups: groups, m: new(lang.Machine)}
	for i, f := range files {
		switch w := wishes[i]; {
		case err != nil || !f.Active() || w != nil && !alone.mayMove(w):
		case w == nil || w.stays():
			atRest(f, carried[f])
		default:
			if moving = append(moving, w); carried[f] != nil {
				w.grow().sidecars = carried[f]
			}
		}
	}
	return moving, err
}

// mayMove reports whether w's file can move at all. One that has the numbered
// form of a name that the pattern leaves alone is where an earlier run put it.
func (s *wisher) mayMove(w *wish) bool {
	f := w.file
	if err := s.run.Movable(f); err != nil {
		s.run.Drop(f, err)
		return false
	}
	if w.dir != f.Dir || w.counts() || s.run.OneStep && len(s.replace) > 0 {
		return true
	}
	stem, ext := f.Split()
	base, nth := naming.Unnumbered(stem)
	if nth == 0 {
		return true
	}
	if first := (naming.Name{Head: base, Ext: ext}).Numbered(1); s.run.Taken(f.Dir, first) {
		if as, err := s.wish(f, base, ext); err == nil && as.dir == f.Dir && as.name == first {
			w.name = f.Name
		}
	}
	return true
}
