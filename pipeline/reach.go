package pipeline

import (
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"filemill/jobs"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
)

// barsFolder returns why the subfolder name of dir is neither entered nor taken.
func (s *scanner) barsFolder(root, dir *tree.Folder, rel, name string) jobs.Reason {
	if why := s.Bars(rel, name); why != "" {
		return why
	}
	path := dir.Join(name)
	switch {
	case s.never[path], strings.HasPrefix(name, naming.HeldPrefix), strings.HasPrefix(name, naming.StagedPrefix):
		return isOwn
	case slices.ContainsFunc(s.filledUnder(root), func(fills func(string) bool) bool { return fills(path) }):
		return isFilled
	default:
		return s.ignoresFolder(dir, name)
	}
}

func (s *scanner) filledUnder(root *tree.Folder) []func(string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	filled, ok := s.filled[root]
	if !ok {
		for _, filler := range s.Fillers {
			if fills := filler.Fills(root.Path, s.Folders); fills != nil {
				filled = append(filled, fills)
			}
		}
		s.filled[root] = filled
	}
	return filled
}

// barsWay returns why a walk from root does not come to dir, which is below it.
func (s *scanner) barsWay(root, dir *tree.Folder) jobs.Reason {
	for ; dir != root; dir = dir.Parent() {
		if why := s.barsFolder(root, dir.Parent(), dir.Parent().Rel(root), filepath.Base(dir.Path)); why != "" {
			return why
		}
	}
	return ""
}

// inputTest returns a test of whether the job's next run would take a file at f's place.
func (s *scanner) inputTest() func(f *tree.File) bool {
	type way struct {
		dir, from *tree.Folder
		rel       string
		reached   bool
	}
	var last atomic.Pointer[way] // Files come folder by folder.
	return func(f *tree.File) bool {
		w := last.Load()
		from := f.Root()
		if !f.Taken() { // It was found under no input.
			from = nil
		}
		if w == nil || w.dir != f.Dir || w.from != from {
			w = &way{dir: f.Dir, from: from}
			for _, root := range append([]*tree.Folder{from}, s.roots...) {
				if f.Dir.IsIn(root) && (s.Recursive || f.Dir == root) && s.barsWay(root, f.Dir) == "" {
					w.rel, w.reached = f.Dir.Rel(root), true
					break
				}
			}
			last.Store(w)
		}
		return w.reached && s.Refuses(w.rel, f.Name) == "" && (s.Folders || s.ignores(f.Dir, f.Name) == "")
	}
}
