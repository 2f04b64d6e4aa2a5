package actions

import (
	"slices"
	"strings"
	"sync"

	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/rules/lang"
	"filemill/rules/naming"
)

func copyAction() step.Action {
	return step.Action{
		Name:    "copy",
		Summary: "Copy files to the place that a pattern gives",
		Example: "filemill copy card -r --pattern '~/Pictures/{date:%Y}/'",
		New:     func() step.Options { return &copyOptions{newPlaceOptions()} },
	}
}

type copyOptions struct{ placeOptions }

func (o *copyOptions) Build(b *step.Builder) step.Step {
	if !o.pattern.Given && !o.ext.Given && len(o.replace) == 0 {
		b.Refuse(b.Pos, "copy needs to know where to: write `copy: backup/` in a job, or --pattern backup/ in a command")
	}
	return copier{o.placer(b)}
}

type copier struct{ *placer }

func (c copier) Plan(run *step.Run, files []*step.File) error {
	for _, f := range files {
		if f.IsDir() {
			run.Drop(f, step.Failf("not_a_file", "copy takes files: use `recursive: true` and a pattern such as backup/{dir}/"))
		}
	}
	// A file that is where its copy would go is a copy.
	wishes, err := c.wishes(run, step.Kept(files), func(f *step.File, sidecars []*step.File) {
		for _, own := range append(sidecars, f) {
			run.Disown(own)
		}
	})
	if err != nil {
		return err
	}
	if wishes, err = c.prepare(run, wishes); err != nil {
		return err
	}
	if wishes, err = c.withoutCopied(run, wishes); err != nil {
		return err
	}
	c.count(run, wishes)
	c.placeAll(run, wishes, run.Copy, func(_, _ *step.File) error { return nil })
	return nil
}

// withoutCopied leaves out the files whose bytes are in their folder already,
// and copies the sidecars that those copies lack.
func (c copier) withoutCopied(run *step.Run, wishes []*wish) ([]*wish, error) {
	files, shelves := make([]*step.File, len(wishes)), map[*step.Folder]*shelf{}
	for i, w := range wishes {
		if files[i] = w.file; shelves[w.dir] == nil {
			shelves[w.dir] = newShelf(run, w.dir)
		}
	}
	copies := make([][]*step.File, len(wishes))
	err := run.Each(files, func(_ *lang.Machine, i int, _ *step.File) (err error) {
		// A job that also renames will meet this file again under another name.
		copies[i], err = shelves[wishes[i].dir].copiesOf(wishes[i], run.Effects().Renames > 0)
		return err
	})
	for _, copied := range slices.Concat(copies...) {
		run.Disown(copied)
	}
	var fresh []*wish
	for i, w := range wishes {
		if copies[i] == nil && w.file.Active() {
			fresh = append(fresh, w)
		} else if copies[i] != nil {
			copySidecars(run, w, copies[i])
		}
	}
	return fresh, err
}

// copySidecars brings along the sidecars of a file that was copied before. One
// that was edited since is copied under a number: the job may go on to trash it.
func copySidecars(run *step.Run, w *wish, copies []*step.File) {
	for _, sidecar := range w.sidecars() {
		if slices.ContainsFunc(copies, func(copied *step.File) bool {
			return isTwin(sidecar, run.Occupant(w.dir, naming.Follow(sidecar.Name, w.file.Name, copied.Name)))
		}) {
			continue
		}
		name := naming.Of(naming.Follow(sidecar.Name, w.file.Name, copies[0].Name))
		if err := run.Numbered(w.dir, name, sidecar.Body(), func(free string) error { return run.Copy(sidecar, w.dir, free) }); err != nil {
			run.Drop(w.file, err)
		}
	}
}

// isTwin takes a file that cannot be read for another.
func isTwin(f, other *step.File) bool {
	if other == nil {
		return false
	}
	same, _ := f.Body().Same(other.Body())
	return same
}

// shelf is what a folder holds before a copy step, for many goroutines to search.
type shelf struct {
	byName map[string]*step.File
	bySize func() map[int64]func() map[plan.Sum][]*step.File
}

func newShelf(run *step.Run, dir *step.Folder) *shelf {
	s := &shelf{byName: map[string]*step.File{}}
	var files []*step.File
	for _, name := range run.Names(dir) {
		if f := run.Occupant(dir, name); !f.IsDir() {
			s.byName[name], files = f, append(files, f)
		}
	}
	s.bySize = sync.OnceValue(func() map[int64]func() map[plan.Sum][]*step.File {
		index := map[int64]func() map[plan.Sum][]*step.File{}
		for size, group := range groupBy(files, (*step.File).Size) {
			index[size] = sync.OnceValue(func() map[plan.Sum][]*step.File {
				return groupBy(group, func(f *step.File) (plan.Sum, error) { return f.Body().Sum() })
			})
		}
		return index
	})
	return s
}

// groupBy leaves out the files that cannot be read: they are no proof of a copy.
func groupBy[K comparable](files []*step.File, key func(*step.File) (K, error)) map[K][]*step.File {
	groups := map[K][]*step.File{}
	for _, f := range files {
		if k, err := key(f); err == nil {
			groups[k] = append(groups[k], f)
		}
	}
	return groups
}

// copiesOf returns the files that have the bytes of w's, under w's name with
// any number or, if anyName, under any name.
func (s *shelf) copiesOf(w *wish, anyName bool) (copies []*step.File, err error) {
	if other := s.byName[w.name]; s.byName[w.parts().Numbered(2)] == nil && isTwin(w.file, other) {
		return []*step.File{other}, nil
	}
	size, err := w.file.Size()
	bySum := s.bySize()[size]
	if err != nil || bySum == nil {
		return nil, err
	}
	sum, err := w.file.Body().Sum()
	if err != nil {
		return nil, err
	}
	for _, other := range bySum()[sum] {
		if other != w.file && (anyName || w.couldName(other)) {
			copies = append(copies, other)
		}
	}
	return copies, nil
}

// couldName reports whether other has w's name, but for its numbers.
func (w *wish) couldName(other *step.File) bool {
	name := w.parts()
	pieces := []naming.Piece{{Role: naming.Value, Text: name.Head}, {Text: name.Tail}}
	if m := w.more; m != nil && m.group != nil {
		stem := m.whole.Head + m.whole.Tail
		seq := (*m.group)[slices.IndexFunc(*m.group, func(p naming.Piece) bool { return p.Role == naming.Seq })]
		pieces = []naming.Piece{{Role: naming.Value, Text: stem[:m.seqAt]}, seq, {Role: naming.Value, Text: stem[m.seqAt+m.seqLength:]}}
	}
	stem, ok := strings.CutSuffix(other.Name, strings.TrimSuffix("."+name.Ext, "."))
	if ok {
		_, ok = naming.Match(pieces, stem, naming.IsCut(other.Name), make([]string, len(pieces)))
	}
	return ok
}
