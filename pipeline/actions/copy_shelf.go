package actions

import (
	"slices"
	"strings"
	"sync"

	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/rules/files/naming"
)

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
