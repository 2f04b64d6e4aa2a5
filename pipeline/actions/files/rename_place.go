package files

import (
	"slices"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
	"filemill/rules/files/sets"
)

// prepare makes room for the destinations' folders and returns those that can go on, in order.
func (p *placer) prepare(c *step.Context, destinations []*destination) ([]*destination, error) {
	destinations = withoutTargets(destinations)
	if err := p.refuseFixedName(c, destinations); err != nil {
		return nil, err
	}
	destinations = slices.DeleteFunc(destinations, func(to *destination) bool {
		var err error
		if p.copies && to.dir.IsApart() { // A copy is made at once, so it needs a real folder.
			to.dir, err = c.Folder(to.dir.Path)
		}
		if err == nil {
			err = c.Reserve(to.dir)
		}
		if err != nil {
			c.Drop(to.file, err)
		}
		return err != nil
	})
	return p.ordered(c, destinations)
}

// withoutTargets leaves in place the folders that other things are put in.
func withoutTargets(destinations []*destination) []*destination {
	if len(destinations) == 0 || !destinations[0].file.IsDir() {
		return destinations
	}
	targets := map[string]bool{}
	for _, to := range destinations {
		for d := to.dir; d != nil && !targets[d.Path]; d = d.Parent() {
			targets[d.Path] = true
		}
	}
	return slices.DeleteFunc(destinations, func(to *destination) bool { return targets[to.file.Source.Path()] })
}

// refuseFixedName refuses a pattern with no placeholder that was likely meant as a folder.
func (p *placer) refuseFixedName(c *step.Context, destinations []*destination) error {
	const fix = "to move files into a folder, end the pattern with a slash, as in %q"
	first := map[[2]*tree.Folder]*tree.File{}
	for _, to := range destinations {
		if !to.fixed {
			continue
		}
		way := [2]*tree.Folder{to.file.Dir, to.dir}
		if other := first[way]; other != nil {
			return p.pattern.Pos.Errorf("this would give %q and %q the same name: "+fix, other.Name, to.file.Name, p.pattern.Text+"/")
		}
		if c.Load(to.dir) == nil {
			if folder := c.Occupant(to.dir, to.stem()); folder != nil && folder.IsDir() && folder != to.file {
				return p.pattern.Pos.Errorf("this would name %q after the folder %s: "+fix, to.file.Name, folder.Name, p.pattern.Text+"/")
			}
		}
		first[way] = to.file
	}
	return nil
}

// placing is the state of one step's conflicts.
type placing struct {
	*placer
	c *step.Context
	// put gives f a name that is free. asTwin deals with a file whose bytes keeper has.
	put    func(f *tree.File, d *tree.Folder, name string) error
	asTwin func(f, keeper *tree.File) error
	queues map[queueKey]*queue

	endings     map[*tree.Folder]*sets.Endings
	lastDir     *tree.Folder
	lastEndings *sets.Endings
}

type queueKey struct {
	dir  *tree.Folder
	name string
}

// queue is the numbered forms of one name that are known to be taken.
type queue struct {
	taken  int
	bySize map[int64][]*tree.File // their occupants, under on_conflict: dedupe
}

func (p *placer) placeAll(c *step.Context, destinations []*destination, put func(*tree.File, *tree.Folder, string) error, asTwin func(f, keeper *tree.File) error) {
	s := placing{placer: p, c: c, put: put, asTwin: asTwin, queues: map[queueKey]*queue{}, endings: map[*tree.Folder]*sets.Endings{}}
	for _, to := range destinations {
		c.Drop(to.file, s.place(to))
	}
}

func (s *placing) place(to *destination) error {
	s.endingsIn(to.dir).Add(to.name)
	switch free := !s.c.Taken(to.dir, to.name); {
	case to.inSet() || free && s.stranger(to, to.dir, to.name) != nil:
		return s.placeSet(to)
	case free:
		return s.put(to.file, to.dir, to.name)
	case s.givesUp():
		return s.refusal(to.dir, to.name)
	case s.onConflict == "replace":
		return s.displace(to.dir, to.members(to.name))
	default:
		return s.number(to)
	}
}

// freeName returns name with the first number that is not taken in dir.
func freeName(c *step.Context, dir *tree.Folder, name naming.Name) string {
	nth := 1
	for c.Taken(dir, name.Numbered(nth)) {
		nth++
	}
	return name.Numbered(nth)
}

// givesUp reports whether on_conflict leaves a file alone when its name is taken.
func (p *placer) givesUp() bool { return p.onConflict == "skip" || p.onConflict == "error" }

func (p *placer) refusal(dir *tree.Folder, name string) error {
	return &tree.Problem{Code: "conflict", Skip: p.onConflict == "skip", Message: dir.Join(name) + " is taken"}
}

// number gives to's file the first free number, or under on_conflict: dedupe
// hands it to asTwin if one of the files before that has its bytes.
func (s *placing) number(to *destination) error {
	key := queueKey{to.dir, to.name}
	if s.queues[key] == nil {
		s.queues[key] = &queue{bySize: map[int64][]*tree.File{}}
	}
	q, name := s.queues[key], to.parts()
	next := name.Numbered(q.taken + 1)
	for ; s.c.Taken(to.dir, next); next = name.Numbered(q.taken + 1) {
		q.taken++
		if other := s.c.Occupant(to.dir, next); s.onConflict == "dedupe" && s.c.MayDedupe(other) {
			q.add(other)
		}
	}
	if s.stranger(to, to.dir, next) != nil {
		return s.placeSet(to)
	}
	if s.onConflict != "dedupe" || to.file.IsDir() {
		return s.put(to.file, to.dir, next)
	}
	keeper, err := q.twin(to.file)
	switch {
	case err != nil:
		return err
	case keeper == nil:
		return s.put(to.file, to.dir, next)
	default:
		return s.asTwin(to.file, keeper)
	}
}

func (q *queue) add(f *tree.File) {
	if !f.IsDir() {
		if size, err := f.Size(); err == nil {
			q.bySize[size] = append(q.bySize[size], f)
		}
	}
}

func (q *queue) twin(f *tree.File) (*tree.File, error) {
	size, err := f.Size()
	if err != nil {
		return nil, err
	}
	for _, other := range q.bySize[size] {
		if same, err := f.Body().Same(other.Body()); same || err != nil {
			return other, err
		}
	}
	return nil, nil
}
