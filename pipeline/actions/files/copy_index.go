package files

import (
	"slices"
	"strings"
	"sync"

	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
)

// folderIndex is what a folder holds before a step, for many goroutines to search.
type folderIndex struct {
	byName map[string]*tree.File
	bySize func() map[int64]func() map[plan.Sum][]*tree.File
}

type folderIndexes map[*tree.Folder]*folderIndex

func (all folderIndexes) of(c *step.Context, dir *tree.Folder) *folderIndex {
	if all[dir] == nil {
		all[dir] = newFolderIndex(c, dir)
	}
	return all[dir]
}

func newFolderIndex(c *step.Context, dir *tree.Folder) *folderIndex {
	s := &folderIndex{byName: map[string]*tree.File{}}
	var files []*tree.File
	for _, name := range c.Names(dir) {
		if f := c.Occupant(dir, name); !f.IsDir() {
			s.byName[name], files = f, append(files, f)
		}
	}
	s.bySize = sync.OnceValue(func() map[int64]func() map[plan.Sum][]*tree.File {
		index := map[int64]func() map[plan.Sum][]*tree.File{}
		for size, group := range groupBy(files, (*tree.File).Size) {
			index[size] = sync.OnceValue(func() map[plan.Sum][]*tree.File {
				return groupBy(group, func(f *tree.File) (plan.Sum, error) { return f.Body().Sum() })
			})
		}
		return index
	})
	return s
}

// groupBy leaves out the files that cannot be read: they are no proof of a copy.
func groupBy[K comparable](files []*tree.File, key func(*tree.File) (K, error)) map[K][]*tree.File {
	groups := map[K][]*tree.File{}
	for _, f := range files {
		if k, err := key(f); err == nil {
			groups[k] = append(groups[k], f)
		}
	}
	return groups
}

// twinsOf returns the files that have the bytes of to's. Where one has its very name, that may be the only one returned.
func (s *folderIndex) twinsOf(to *destination) ([]*tree.File, error) {
	numbered := slices.ContainsFunc(to.members(to.parts().Numbered(2)), func(m member) bool { return s.byName[m.name] != nil })
	if other := s.byName[to.name]; !numbered && to.file.SameBytes(other) {
		return []*tree.File{other}, nil
	}
	size, err := to.file.Size()
	bySum := s.bySize()[size]
	if err != nil || bySum == nil {
		return nil, err
	}
	sum, err := to.file.Body().Sum()
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(bySum()[sum]), func(other *tree.File) bool { return other == to.file }), nil
}

// couldName reports whether other has to's name, but for its numbers.
func (to *destination) couldName(other *tree.File) bool {
	name := to.parts()
	pieces := []naming.Piece{{Role: naming.Value, Text: name.Head}, {Text: name.Tail}}
	if m := to.more; m != nil && m.group != nil {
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
