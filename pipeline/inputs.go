package pipeline

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"filemill/jobs"
	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/value"
)

// input is a path that was given: a folder, or with a name, a file in it.
type input struct {
	path  string
	dir   *tree.Folder
	name  string
	root  *tree.Folder
	isDir bool
	given int    // its place among the paths
	link  string // the symlink that was named, if it leads to a file
}

// resolve looks at each path. One that is not there gets a note, and the others go on.
func (s *scanner) resolve(paths []string, whole bool) (inputs []input, lacking []plan.Note, err error) {
	for i, path := range paths {
		in, err := s.input(path, whole)
		in.given = i
		switch problem, ok := errors.AsType[*tree.Problem](err); {
		case ok && problem.Code == step.OutOfBounds:
			return nil, nil, err
		case errors.Is(err, fs.ErrNotExist):
			lacking = append(lacking, plan.Note{Level: plan.Failed, Code: "not_found", Path: path, Message: "there is no such file or folder"})
		case err != nil:
			lacking = append(lacking, step.NoteOf(path, err))
		default:
			inputs = append(inputs, in)
		}
	}
	return inputs, lacking, nil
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
		in.dir, err = s.tree.Folder(path)
		in.path, in.root = path, in.dir
		return in, err
	}
	// A link that is named is read through. A step that would change its file skips it.
	if stamp, err := fsys.Lstat(path); err == nil && stamp.Mode&fs.ModeSymlink != 0 && info.Mode().IsRegular() {
		in.link = path
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return in, err
		}
	}
	in.path, in.name = path, filepath.Base(path)
	if in.dir, err = s.tree.FolderOf(path); err == nil {
		in.root = s.rootOf(in.dir)
	}
	return in, err
}

// rootOf returns the job's input that dir lies in, or else dir.
func (s *scanner) rootOf(dir *tree.Folder) *tree.Folder {
	for _, path := range s.Inputs {
		if root, err := s.tree.Folder(path); err == nil && dir.IsIn(root) {
			return root
		}
	}
	return dir
}

// top returns the folder that holds all the input folders, or nil if there is only one.
// A job's own count even when files are named, so that a file has one label.
func (s *scanner) top() *tree.Folder {
	roots := s.roots
	if len(roots) == 0 {
		for _, path := range s.Inputs {
			if root, err := s.tree.Folder(path); err == nil {
				roots = append(roots, root)
			}
		}
	}
	if len(roots) < 2 {
		return nil
	}
	top := roots[0]
	for top != nil && slices.ContainsFunc(roots, func(root *tree.Folder) bool { return !root.IsIn(top) }) {
		top = top.Parent()
	}
	return top
}

// scan returns the files that the job takes from inputs, each once. left is
// told why a file that was named is not among them.
func (s *scanner) scan(inputs []input, left func(path string, why jobs.Reason)) []*tree.Source {
	inputs = slices.SortedStableFunc(slices.Values(inputs), func(a, b input) int { return value.CompareText(a.path, b.path) })
	inFolder := make([][]*tree.Source, len(inputs))
	for i, in := range inputs {
		if in.name == "" {
			s.roots = append(s.roots, in.root)
			inFolder[i] = s.folder(in)
		}
	}
	if len(inputs) == 1 && inputs[0].name == "" {
		return inFolder[0]
	}
	var all []*tree.Source
	seen, awaited := map[string]bool{}, map[*tree.Folder]map[string]bool{}
	for i, in := range inputs {
		all = append(all, inFolder[i]...)
		if in.name == "" || seen[in.dir.Join(in.name)] {
			continue
		}
		if s.entered[in.dir] && (in.name[0] != '.' || s.Hidden) {
			continue // The walk of its folder has met it.
		}
		seen[in.dir.Join(in.name)] = true
		if why := s.refusesNamed(in, awaited); why != "" {
			left(in.path, why)
		} else if source := s.named(in); source != nil {
			all = append(all, source)
		}
	}
	slices.SortStableFunc(all, func(a, b *tree.Source) int {
		return cmp.Or(a.Dir.Compare(b.Dir), value.CompareText(a.Name(), b.Name()))
	})
	return all
}

// refusesNamed returns why the job does not take a file that was named, or "". The job's rules hold for it,
// so that a hook or a shell's * may name any file. The exception is that it may be hidden or in a subfolder.
func (s *scanner) refusesNamed(in input, awaited map[*tree.Folder]map[string]bool) jobs.Reason {
	named := s.Selection
	named.Hidden = true
	if _, ok := awaited[in.dir]; !ok && (s.Does.Move || !s.OneStep) {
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
		return cmp.Or(named.Refuses(in.dir.Rel(in.root), in.name), s.ignores(in.dir, in.name))
	}
}

func (s *scanner) named(in input) *tree.Source {
	source := s.tree.Entry(in.dir, in.name)
	switch {
	case source == nil: // It has gone since it was looked at.
	case !source.Type.IsRegular() && !source.Type.IsDir():
		s.skipSpecial(source.Path(), source.Type)
		return nil
	default:
		source.Root, source.Given, source.Link = in.root, in.given, in.link
	}
	return source
}
