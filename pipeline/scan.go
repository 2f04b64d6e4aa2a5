package pipeline

import (
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"filemill/jobs"
	"filemill/pipeline/fsys"
	"filemill/pipeline/gitignore"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
	"filemill/rules/value"
)

// The reasons, beyond those of its name, for which an entry is left out.
const (
	isOwn    jobs.Reason = "it is the job's own file or table, or filemill's"
	isFilled jobs.Reason = "the job puts files in this folder, so it does not take them from there"
)

// scanner finds the files that a job takes.
type scanner struct {
	*jobs.Job
	run   *step.Run
	tree  *tree.Tree
	git   *gitignore.Rules
	never map[string]bool // paths that no job takes
	roots []*tree.Folder  // the inputs that are folders
	slots chan struct{}   // one for each goroutine that may list
	names sync.Pool       // of *[]string, for the names taken in one folder

	mu      sync.Mutex
	filled  map[*tree.Folder][]func(string) bool // by root
	entered map[*tree.Folder]bool
}

func newScanner(pl *planner, run *step.Run, t *tree.Tree) *scanner {
	s := &scanner{Job: pl.job, run: run, tree: t, never: pl.never, git: pl.git, slots: make(chan struct{}, runtime.GOMAXPROCS(0)),
		filled: map[*tree.Folder][]func(string) bool{}, entered: map[*tree.Folder]bool{}}
	s.names.New = func() any { return new([]string) }
	return s
}

// neverTaken returns the paths that job does not take: its own files and tables, and filemill's folders.
func neverTaken(job *jobs.Job, folders []string) map[string]bool {
	paths := slices.Concat(folders, job.Used, []string{job.File})
	for _, table := range job.Tables {
		paths = append(paths, table.Path)
	}
	never := map[string]bool{}
	for _, path := range paths {
		if path != "" {
			never[resolved(path)] = true
		}
	}
	return never
}

// found is the files of one folder, and what was found in its subfolders.
type found struct {
	sources []tree.Source
	below   []*found
}

func (f *found) count() int {
	n := len(f.sources)
	for _, sub := range f.below {
		n += sub.count()
	}
	return n
}

func (f *found) appendTo(all []*tree.Source) []*tree.Source {
	for i := range f.sources {
		all = append(all, &f.sources[i])
	}
	for _, sub := range f.below {
		all = sub.appendTo(all)
	}
	return all
}

// folder returns what the job takes in and below an input: in each folder the
// files in natural order, and then those of each subfolder.
func (s *scanner) folder(in input) []*tree.Source {
	var group sync.WaitGroup
	top := &found{}
	s.walk(in, in.root, top, &group)
	group.Wait()
	return top.appendTo(make([]*tree.Source, 0, top.count()))
}

// walk fills into with what the job takes in dir, and starts the walks of its subfolders.
func (s *scanner) walk(in input, dir *tree.Folder, into *found, group *sync.WaitGroup) {
	root := in.root
	if !s.enter(dir) || s.tree.Ctx.Err() != nil {
		return
	}
	entries, err := dir.Listing()
	if err != nil {
		s.run.Note(step.NoteOf(dir.Path, err))
		return
	}
	value.SortByText(entries, func(e fsys.Entry) string { return e.Name })
	rel, awaited, holdsNever := dir.Rel(root), s.awaitedIn(entries), s.holdsNever(dir)
	scratch := s.names.Get().(*[]string)
	defer s.names.Put(scratch)
	taken := slices.Grow((*scratch)[:0], len(entries))
	for _, e := range entries {
		if e.Hidden && !s.Hidden {
			continue
		}
		if e.Type == fs.ModeDir && (s.Recursive || s.Folders) && s.barsFolder(root, dir, rel, e.Name) != "" {
			continue
		}
		if e.Type == fs.ModeDir && s.Recursive {
			sub := &found{}
			into.below = append(into.below, sub)
			s.spawn(group, func() { s.walk(in, dir.Child(e.Name), sub, group) })
		}
		if (e.Type == fs.ModeDir) != s.Folders || s.Refuses(rel, e.Name) != "" || awaited[e.Name] || holdsNever && s.never[dir.Join(e.Name)] {
			continue
		}
		if !s.Folders && s.ignores(dir, e.Name) != "" {
			continue
		}
		if e.Type&^fs.ModeDir != 0 {
			s.skipSpecial(dir.Join(e.Name), e.Type)
			continue
		}
		taken = append(taken, e.Name)
	}
	from := tree.Origin{Root: root, Dir: dir, Given: in.given}
	if s.Folders {
		from.Type = fs.ModeDir
	}
	into.sources, *scratch = s.tree.Sources(from, taken...), taken
}

// spawn does work on a goroutine of its own if a core is free, and otherwise at once.
func (s *scanner) spawn(group *sync.WaitGroup, work func()) {
	select {
	case s.slots <- struct{}{}:
		group.Go(func() { work(); <-s.slots })
	default:
		work()
	}
}

// enter reports whether dir is met for the first time.
func (s *scanner) enter(dir *tree.Folder) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	seen := s.entered[dir]
	s.entered[dir] = true
	return !seen
}

// holdsNever reports whether one of the paths that no job takes is in dir.
func (s *scanner) holdsNever(dir *tree.Folder) bool {
	for path := range s.never {
		if filepath.Dir(path) == dir.Path {
			return true
		}
	}
	return false
}

// awaitedIn returns the names that unfinished downloads among entries will take.
func (s *scanner) awaitedIn(entries []fsys.Entry) (names map[string]bool) {
	for _, e := range entries {
		if name := s.Awaited(e.Name); name != "" {
			if names == nil {
				names = map[string]bool{}
			}
			names[name] = true
			// Firefox writes a.iso as a.RANDOM.iso.part.
			if stem, ext := naming.Split(name); ext != "" {
				names[strings.TrimSuffix(stem, filepath.Ext(stem))+"."+ext] = true
			}
		}
	}
	return names
}

func (s *scanner) skipSpecial(path string, mode fs.FileMode) {
	message := "not a regular file"
	if mode&fs.ModeSymlink != 0 {
		message = "a symlink, and those are never followed"
	}
	s.run.Note(plan.Note{Level: plan.Skipped, Code: "not_regular", Path: path, Message: message})
}
