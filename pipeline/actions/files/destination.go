package files

import (
	"slices"
	"sync"

	"filemill/pipeline/output"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
)

// destination is the place that a pattern gives a file, before conflicts.
type destination struct {
	file      *tree.File
	dir       *tree.Folder
	name      string
	tail, ext uint8 // the lengths of those parts of name
	fixed     bool  // name has no placeholder in it
	more      *destinationMore
}

// destinationMore is what only a name with a seq, or a set, needs. destination stays small, since a run may have millions.
type destinationMore struct {
	// A name that has a seq in it is whole, uncut, with that at seqAt.
	whole            naming.Name
	seqAt, seqLength int32
	group            *[]naming.Piece // shared by the names that differ only in seq and the file's own name
	counts           bool            // the seq has yet to be given
	set              *step.Set       // that goes wherever the file goes
	exts             []string        // that the pattern gives its members
}

func (to *destination) grow() *destinationMore {
	if to.more == nil {
		to.more = &destinationMore{}
	}
	return to.more
}

func (to *destination) counts() bool { return to.more != nil && to.more.counts }

func (to *destination) set() *step.Set {
	if to.more == nil {
		return nil
	}
	return to.more.set
}

func (to *destination) inSet() bool { return to.set() != nil }

func (to *destination) stays() bool {
	return to.dir == to.file.Dir && to.name == to.file.Name && !to.counts() &&
		(!to.inSet() || !slices.ContainsFunc(to.members(to.name), func(m member) bool { return m.name != m.file.Name }))
}

// spell sets to.name to name with its conflict number, and notes the lengths of its parts.
func (to *destination) spell(name naming.Name, nth int) {
	to.name = name.Numbered(nth)
	to.ext = uint8(len(name.Ext))
	if nth <= 1 {
		to.tail = uint8(min(len(name.Tail), len(to.name)-len(name.Ext)-min(len(name.Ext), 1)))
	}
}

func (to *destination) stem() string { return to.name[:len(to.name)-int(to.ext)-int(min(to.ext, 1))] }

func (to *destination) parts() naming.Name {
	stem := to.stem()
	cut := len(stem) - int(to.tail)
	return naming.Name{Head: stem[:cut], Tail: stem[cut:], Ext: to.name[len(to.name)-int(to.ext):]}
}

// namer works out destinations. It reuses its memory from file to file, so each goroutine needs its own.
type namer struct {
	*placer
	c      *step.Context
	m      *lang.Machine
	as     tree.File // the file at hand, under the name that the pattern should see
	out    output.Rendered
	found  []string
	groups *sync.Map // from naming.GroupKey to a destinationMore's group

	lastDir    string
	lastRoot   *tree.Folder
	lastFolder *tree.Folder
}

func (p *placer) newNamer(c *step.Context, groups *sync.Map, m *lang.Machine) *namer {
	return &namer{placer: p, c: c, groups: groups, m: m}
}

// destinations returns the destinations of the items that would move, and tells atRest of the files of the others.
func (p *placer) destinations(c *step.Context, b step.Batch, atRest func(*tree.File)) ([]*destination, error) {
	for _, list := range p.lists {
		list.see(c, withMembers(b))
	}
	b = p.withoutSidecarsAlone(c, b)
	files := b.Files
	destinations := make([]*destination, len(files))
	groups := new(sync.Map)
	pool := sync.Pool{New: func() any { return p.newNamer(c, groups, nil) }}
	err := c.Each(files, func(m *lang.Machine, i int, f *tree.File) error {
		s := pool.Get().(*namer)
		defer pool.Put(s)
		s.m = m
		to, err := s.itemDestination(f, b.Sets[f])
		if err == nil && !to.stays() {
			destinations[i] = new(to)
		}
		return err
	})
	if err == nil && slices.ContainsFunc(destinations, func(to *destination) bool { return to != nil }) {
		err = c.LoadAll(files)
	}
	moving, alone := destinations[:0], p.newNamer(c, groups, new(lang.Machine))
	for i, f := range files {
		switch to := destinations[i]; {
		case err != nil || f.Dropped() || to != nil && !alone.mayMove(to):
		case to != nil && !to.stays():
			moving = append(moving, to)
		case b.Sets[f] == nil:
			atRest(f)
		default:
			for _, member := range b.Sets[f].Files {
				atRest(member)
			}
		}
	}
	return moving, err
}

func (s *namer) itemDestination(f *tree.File, set *step.Set) (destination, error) {
	if set != nil {
		return s.setDestination(set)
	}
	stem, ext := f.Split()
	return s.destination(f, stem, ext)
}

// mayMove reports whether to's file can move at all. One that has the numbered
// form of a name that the pattern leaves alone is where an earlier run put it.
func (s *namer) mayMove(to *destination) bool {
	f := to.file
	if err := s.c.Movable(f); err != nil && (!s.copies || f.Source.Link == "") {
		s.c.Drop(f, err)
		return false
	}
	if to.dir != f.Dir || to.counts() || f.Source.Link != "" || s.c.OneStep && len(s.replace) > 0 {
		return true
	}
	stem, ext := f.Split()
	base, nth := naming.Unnumbered(stem)
	if nth == 0 {
		return true
	}
	if first := (naming.Name{Head: base, Ext: ext}).Numbered(1); s.c.Taken(f.Dir, first) {
		if as, err := s.destination(f, base, ext); err == nil && as.dir == f.Dir && as.name == first {
			to.name = f.Name
		}
	}
	return true
}
