package actions

import (
	"slices"

	"filemill/pipeline/step"
	"filemill/rules/files/naming"
)

// prepare makes room for the wishes' folders and returns those that can go on, in order.
func (p *placer) prepare(run *step.Run, wishes []*wish) ([]*wish, error) {
	wishes = withoutShelves(wishes)
	if err := p.refuseFixedName(run, wishes); err != nil {
		return nil, err
	}
	wishes = slices.DeleteFunc(wishes, func(w *wish) bool {
		err := run.Reserve(w.dir)
		if err != nil {
			run.Drop(w.file, err)
		}
		return err != nil
	})
	return p.ordered(run, wishes)
}

// withoutShelves leaves in place the folders that other things are put in.
func withoutShelves(wishes []*wish) []*wish {
	if len(wishes) == 0 || !wishes[0].file.IsDir() {
		return wishes
	}
	shelves := map[string]bool{}
	for _, w := range wishes {
		for d := w.dir; d != nil && !shelves[d.Path]; d = d.Parent() {
			shelves[d.Path] = true
		}
	}
	return slices.DeleteFunc(wishes, func(w *wish) bool { return shelves[w.file.Source.Path()] })
}

func (p *placer) refuseFixedName(run *step.Run, wishes []*wish) error {
	const fix = "to move files into a folder, end the pattern with a slash, as in %q"
	first := map[[2]*step.Folder]*step.File{}
	for _, w := range wishes {
		if !w.fixed {
			continue
		}
		way := [2]*step.Folder{w.file.Dir, w.dir}
		if other := first[way]; other != nil {
			return p.pattern.Pos.Errorf("this would give %q and %q the same name: "+fix, other.Name, w.file.Name, p.pattern.Text+"/")
		}
		if run.Load(w.dir) == nil {
			if folder := run.Occupant(w.dir, w.stem()); folder != nil && folder.IsDir() && folder != w.file {
				return p.pattern.Pos.Errorf("this would name %q after the folder %s: "+fix, w.file.Name, folder.Name, p.pattern.Text+"/")
			}
		}
		first[way] = w.file
	}
	return nil
}

// placing is the state of one step's conflicts.
type placing struct {
	*placer
	run *step.Run
	// put gives f a name that is free. settle deals with a file whose bytes keeper has.
	put    func(f *step.File, d *step.Folder, name string) error
	settle func(f, keeper *step.File) error
	queues map[queueKey]*queue
}

type queueKey struct {
	dir  *step.Folder
	name string
}

// queue is the numbered forms of one name that are known to be taken.
type queue struct {
	taken  int
	bySize map[int64][]*step.File // their occupants, under on_conflict: dedupe
}

func (p *placer) placeAll(run *step.Run, wishes []*wish, put func(*step.File, *step.Folder, string) error, settle func(f, keeper *step.File) error) {
	s := placing{placer: p, run: run, put: put, settle: settle, queues: map[queueKey]*queue{}}
	together := p.shots(wishes)
	for _, w := range wishes {
		group, paired := together[w]
		if !paired && len(w.sidecars()) > 0 && p.numbers() {
			group = []*wish{w}
		}
		if group != nil {
			s.placeTogether(group)
		} else if !paired {
			if err := s.place(w); err != nil {
				run.Drop(w.file, err)
			}
		}
	}
}

func (s *placing) place(w *wish) error {
	if s.isFree(w, w.name) {
		return s.take(w, w.name)
	}
	switch s.onConflict {
	case "skip", "error":
		return s.refusal(w)
	case "replace":
		return s.displace(w)
	default:
		return s.number(w)
	}
}

func (p *placer) refusal(w *wish) error {
	return &step.Problem{Code: "conflict", Skip: p.onConflict == "skip", Message: w.dir.Join(w.name) + " is taken"}
}

// isFree reports whether w's file, and its sidecars after it, can have name.
func (s *placing) isFree(w *wish, name string) bool {
	return !s.run.Taken(w.dir, name) && !slices.ContainsFunc(w.sidecars(), func(sidecar *step.File) bool {
		return s.run.Taken(w.dir, naming.Follow(sidecar.Name, w.file.Name, name))
	})
}

func (s *placing) take(w *wish, name string) error {
	for _, sidecar := range w.sidecars() {
		follows := naming.Follow(sidecar.Name, w.file.Name, name)
		if len(follows) > naming.MaxBytes || s.run.Taken(w.dir, follows) {
			return step.Failf("conflict", "its sidecar %s cannot be named %s", sidecar.Name, follows)
		}
		if err := s.put(sidecar, w.dir, follows); err != nil {
			return err
		}
	}
	return s.put(w.file, w.dir, name)
}

func (s *placing) displace(w *wish) error {
	names := []string{w.name}
	for _, sidecar := range w.sidecars() {
		names = append(names, naming.Follow(sidecar.Name, w.file.Name, w.name))
	}
	for _, name := range names {
		if other := s.run.Occupant(w.dir, name); other != nil {
			if err := s.run.Displace(other); err != nil {
				return err
			}
		}
	}
	return s.take(w, w.name)
}

// number gives w's file the first free number, or under on_conflict: dedupe
// settles it if one of the files before that has its bytes.
func (s *placing) number(w *wish) error {
	key := queueKey{w.dir, w.name}
	if s.queues[key] == nil {
		s.queues[key] = &queue{bySize: map[int64][]*step.File{}}
	}
	q, name := s.queues[key], w.parts()
	next := name.Numbered(q.taken + 1)
	for ; s.run.Taken(w.dir, next); next = name.Numbered(q.taken + 1) {
		q.taken++
		if other := s.run.Occupant(w.dir, next); s.onConflict == "dedupe" && s.run.Dedupes(other) {
			q.add(other)
		}
	}
	if s.onConflict != "dedupe" || w.file.IsDir() {
		return s.take(w, next)
	}
	keeper, err := q.twin(w.file)
	switch {
	case err != nil:
		return err
	case keeper == nil:
		return s.take(w, next)
	default:
		return s.settle(w.file, keeper)
	}
}

func (q *queue) add(f *step.File) {
	if !f.IsDir() {
		if size, err := f.Size(); err == nil {
			q.bySize[size] = append(q.bySize[size], f)
		}
	}
}

func (q *queue) twin(f *step.File) (*step.File, error) {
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
