package pipeline

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"filemill/jobs"
	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/rules/value"
)

// input is a path that was given: a folder, or with a name, a file in it.
type input struct {
	path  string
	dir   *step.Folder
	name  string
	root  *step.Folder
	isDir bool
}

// resolve looks at each path. One that is not there fails the run, and the others go on.
func (s *scanner) resolve(paths []string, whole bool) ([]input, error) {
	var inputs []input
	for _, path := range paths {
		in, err := s.input(path, whole)
		var refused *step.Problem
		switch {
		case errors.As(err, &refused) && refused.Code == step.OutOfBounds:
			return nil, err
		case errors.Is(err, fs.ErrNotExist):
			s.session.Note(plan.Note{Level: plan.Failed, Code: "not_found", Path: path, Message: "there is no such file or folder"})
		case err != nil:
			s.session.Note(step.NoteOf(path, err))
		default:
			inputs = append(inputs, in)
		}
	}
	return inputs, nil
}

func (s *scanner) input(path string, whole bool) (in input, err error) {
	if err := s.Permit(path); err != nil {
		return in, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return in, err
	}
	if in.isDir = info.IsDir(); in.isDir && !whole {
		in.dir, err = s.session.Tree.Folder(path)
		in.path, in.root = path, in.dir
		return in, err
	}
	// A link that is named is read through. A job that changes its files skips it.
	if e := s.Effects; e.Renames == 0 && !e.Removes && !e.Rewrites && info.Mode().IsRegular() {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return in, err
		}
	}
	in.path, in.name = path, filepath.Base(path)
	if in.dir, err = s.session.Tree.FolderOf(path); err == nil {
		in.root = s.rootOf(in.dir)
	}
	return in, err
}

// rootOf returns the job's input that dir lies in, or else dir.
func (s *scanner) rootOf(dir *step.Folder) *step.Folder {
	for _, path := range s.Inputs {
		if root, err := s.session.Tree.Folder(path); err == nil {
			if _, inside := dir.Below(root); inside {
				return root
			}
		}
	}
	return dir
}

// top returns the folder that holds all the input folders, or nil if there is only one.
// A job's own count even when files are named, so that a file has one label.
func (s *scanner) top() *step.Folder {
	roots := s.roots
	if len(roots) == 0 {
		for _, path := range s.Inputs {
			if root, err := s.session.Tree.Folder(path); err == nil {
				roots = append(roots, root)
			}
		}
	}
	if len(roots) < 2 {
		return nil
	}
	top := roots[0]
	for top != nil && slices.ContainsFunc(roots, func(root *step.Folder) bool { _, inside := root.Below(top); return !inside }) {
		top = top.Parent()
	}
	return top
}

// scan returns the files that the job takes from inputs, each once. left is
// told why a file that was named is not among them.
func (s *scanner) scan(inputs []input, left func(jobs.Reason)) []*step.Source {
	if !s.Effects.KeepsOrder {
		inputs = slices.Clone(inputs)
		slices.SortStableFunc(inputs, func(a, b input) int { return value.CompareText(a.path, b.path) })
	}
	inFolder := make([][]*step.Source, len(inputs))
	for i, in := range inputs {
		if in.name == "" {
			s.roots = append(s.roots, in.root)
			inFolder[i] = s.folder(in.root)
		}
	}
	if len(inputs) == 1 && inputs[0].name == "" {
		return inFolder[0]
	}
	var all []*step.Source
	seen, awaited := map[string]bool{}, map[*step.Folder]map[string]bool{}
	for i, in := range inputs {
		all = append(all, inFolder[i]...)
		if in.name == "" || seen[in.dir.Join(in.name)] || s.entered[in.dir] && in.name[0] != '.' || s.entered[in.dir] && s.Hidden {
			continue
		}
		seen[in.dir.Join(in.name)] = true
		if why := s.refusesNamed(in, awaited); why != "" {
			left(why)
		} else if source := s.named(in); source != nil {
			all = append(all, source)
		}
	}
	return all
}

// refusesNamed holds a file that was named to the job's rules, so that a hook or
// a shell's * may name any. Only being hidden or deep does not count against it.
func (s *scanner) refusesNamed(in input, awaited map[*step.Folder]map[string]bool) jobs.Reason {
	named := s.Selection
	named.Hidden = true
	if _, ok := awaited[in.dir]; !ok && (s.Effects.Renames > 0 || s.Effects.Removes || !s.OneStep) {
		entries, _ := in.dir.Listing() // A folder that cannot be listed may still let its files be read.
		awaited[in.dir] = s.awaitedIn(entries)
	}
	switch why := s.barsWay(in.root, in.dir); {
	case s.never[in.dir.Join(in.name)]:
		return isOwn
	case s.Folders != in.isDir:
		return "the job takes folders"
	case why != "" && why != jobs.IsHidden:
		return why
	case awaited[in.dir][in.name]:
		return jobs.Unfinished
	default:
		return named.Refuses(below(in.dir, in.root), in.name)
	}
}

func (s *scanner) named(in input) *step.Source {
	path := in.dir.Join(in.name)
	if stamp, err := fsys.Lstat(path); err == nil && !stamp.Mode.IsRegular() && !stamp.Mode.IsDir() {
		s.skipSpecial(path, stamp.Mode)
		return nil
	}
	return &s.session.Sources(in.root, in.dir, in.isDir, in.name)[0]
}

// sources returns the files to plan for, and the folders that they were found under.
func (pl *planner) sources() (sources []*step.Source, roots []string, err error) {
	paths := pl.Paths
	if len(paths) == 0 && pl.Text == nil {
		paths = pl.job.Inputs
	}
	inputs, err := pl.scanner.resolve(paths, pl.Whole)
	if err != nil {
		return nil, nil, err
	}
	seen := map[*step.Folder]bool{}
	for _, in := range inputs {
		if !seen[in.root] {
			seen[in.root], roots = true, append(roots, in.root.Path)
		}
	}
	sources = pl.scanner.scan(inputs, func(why jobs.Reason) {
		if pl.Trace != nil {
			pl.Trace.Left(string(why))
		}
	})
	if len(inputs) > 0 {
		pl.session.First = inputs[0].root
	} else {
		pl.session.First = pl.session.Tree.Known(pl.job.WorkDir)
		roots = []string{pl.session.First.Path}
	}
	pl.session.Top = pl.scanner.top()
	if pl.Text != nil {
		sources = append(sources, pl.session.Staged(pl.session.First, pl.Text.Name, pl.Text.Content))
	}
	pl.leaveChanged(sources)
	return sources, roots, pl.session.Ctx.Err()
}

func (pl *planner) leaveChanged(sources []*step.Source) {
	if len(pl.Without) == 0 {
		return
	}
	changed := slices.Sorted(slices.Values(pl.Without))
	for _, source := range sources {
		if _, ok := slices.BinarySearch(changed, source.Path()); ok {
			pl.session.Leave(source)
		}
	}
}
