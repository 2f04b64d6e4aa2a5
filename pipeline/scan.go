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
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/rules/files/naming"
	"filemill/rules/value"
)

// The reasons, beyond those of its name, for which an entry is left out.
const (
	isOwn   jobs.Reason = "it is the job's own file, or filemill's"
	isShelf jobs.Reason = "the job puts files in this folder, so it does not take them from there"
)

// scanner finds the files that a job takes.
type scanner struct {
	*jobs.Job
	session *step.Session
	never   map[string]bool // paths that no job takes
	roots   []*step.Folder  // the inputs that are folders
	slots   chan struct{}   // one for each goroutine that may list
	names   sync.Pool       // of *[]string, for the names taken in one folder

	mu      sync.Mutex
	shelves map[*step.Folder][]func(string) bool // by root
	entered map[*step.Folder]bool
}

func newScanner(job *jobs.Job, session *step.Session, never []string) *scanner {
	s := &scanner{Job: job, session: session, never: map[string]bool{}, slots: make(chan struct{}, runtime.GOMAXPROCS(0)),
		shelves: map[*step.Folder][]func(string) bool{}, entered: map[*step.Folder]bool{}}
	s.names.New = func() any { return new([]string) }
	for _, path := range append(never, job.File) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil && path != "" {
			s.never[resolved] = true
		}
	}
	return s
}

// found is the files of one folder, and what was found in its subfolders.
type found struct {
	sources []step.Source
	below   []*found
}

func (f *found) count() int {
	n := len(f.sources)
	for _, sub := range f.below {
		n += sub.count()
	}
	return n
}

func (f *found) appendTo(all []*step.Source) []*step.Source {
	for i := range f.sources {
		all = append(all, &f.sources[i])
	}
	for _, sub := range f.below {
		all = sub.appendTo(all)
	}
	return all
}

// folder returns what the job takes in and below root: in each folder the
// files in natural order, and then those of each subfolder.
func (s *scanner) folder(root *step.Folder) []*step.Source {
	var group sync.WaitGroup
	top := &found{}
	s.walk(root, root, top, &group)
	group.Wait()
	return top.appendTo(make([]*step.Source, 0, top.count()))
}

func (s *scanner) walk(root, dir *step.Folder, into *found, group *sync.WaitGroup) {
	if !s.enter(dir) || s.session.Ctx.Err() != nil {
		return
	}
	entries, err := dir.Listing()
	if err != nil {
		s.session.Note(step.NoteOf(dir.Path, err))
		return
	}
	slices.SortFunc(entries, func(a, b fsys.Entry) int { return value.CompareText(a.Name, b.Name) })
	rel, awaited, guarded := below(dir, root), s.awaitedIn(entries), s.guards(dir)
	scratch := s.names.Get().(*[]string)
	defer s.names.Put(scratch)
	taken := slices.Grow((*scratch)[:0], len(entries))
	for _, e := range entries {
		if e.Type == fs.ModeDir && (s.Recursive || s.Folders) && s.barsFolder(root, dir, rel, e.Name) != "" {
			continue
		}
		if e.Type == fs.ModeDir && s.Recursive {
			sub := &found{}
			into.below = append(into.below, sub)
			s.spawn(group, func() { s.walk(root, dir.Child(e.Name), sub, group) })
		}
		if (e.Type == fs.ModeDir) != s.Folders || s.Refuses(rel, e.Name) != "" || awaited[e.Name] || guarded && s.never[dir.Join(e.Name)] {
			continue
		}
		if e.Type&^fs.ModeDir != 0 {
			s.skipSpecial(dir.Join(e.Name), e.Type)
			continue
		}
		taken = append(taken, e.Name)
	}
	into.sources, *scratch = s.session.Sources(root, dir, s.Folders, taken...), taken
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
func (s *scanner) enter(dir *step.Folder) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	seen := s.entered[dir]
	s.entered[dir] = true
	return !seen
}

func (s *scanner) guards(dir *step.Folder) bool {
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
	s.session.Note(plan.Note{Level: plan.Skipped, Code: "not_regular", Path: path, Message: message})
}
