package step

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"filemill/pipeline/facts"
	"filemill/pipeline/plan"
	"filemill/pipeline/tree"
	"filemill/rules/cost"
)

// Session is what lasts while one job is planned: through its run, and the
// rehearsals of its next.
type Session struct {
	*Settings
	// Stdout takes the data that steps print.
	Stdout io.Writer
	// Progress is told of long work.
	Progress Progress
	// Index is what filemill's state knows of earlier runs.
	Index Index
	// Model is for steps to add to, under their own lock.
	Model cost.Model
	// Clock is the real time, which files' times are held against.
	Clock func() time.Time
	// Afresh says that no bookmark holds.
	Afresh bool

	sharing  sync.Mutex
	shared   []any
	books    Memo[plan.Entries]
	gaps     gaps
	waitEnds facts.Lazy[time.Time]
}

// Progress follows work that may be long. Advance is called from many goroutines.
type Progress interface {
	Begin(label string, total int)
	Advance(n int)
}

// Index is the index of outputs, and the bookmarks. Any goroutine may ask it.
type Index interface {
	// Wrote returns what filemill last wrote at path.
	Wrote(path string) (Written, bool)
	// TakesAway reports whether a job has ever taken a file away that had fed an output.
	TakesAway(job, input string) bool
	// Undone returns the times of the runs that wrote at path and have been undone. It is slow.
	Undone(path string) ([]time.Time, error)
	// Book returns the entries of a book of bookmarks.
	Book(name string) (plan.Entries, error)
}

// Written is what filemill wrote at a path.
type Written struct {
	Sum       plan.Sum
	Job       string
	Generated bool // none of it is the user's own
}

// Shared returns the session's one T, for steps that have something in common.
// Any goroutine may call it.
func Shared[T any](s *Session) *T {
	s.sharing.Lock()
	defer s.sharing.Unlock()
	for _, held := range s.shared {
		if t, ok := held.(*T); ok {
			return t
		}
	}
	t := new(T)
	s.shared = append(s.shared, t)
	return t
}

// Run is one run of the job on one tree, however many passes it takes.
type Run struct {
	*Session
	// Before is the last pass of the run before, if this one is only rehearsed.
	Before *Context
	// Forgets says that the index has nothing of that run, as on a fresh machine, for this run and the later ones.
	Forgets bool
	// TablesKey stands for what the job's tables hold, from run to run.
	TablesKey uint64
	// IsInput reports whether the job's next run would take a file at f's place. Any goroutine may call it.
	IsInput func(f *tree.File) bool
	// Rescues says that the job has on_error steps.
	Rescues bool

	lock     sync.Mutex
	verdicts map[*tree.Source]*verdict
	warnings []plan.Note
	warned   map[plan.Note]bool
	unread   bool        // a folder or a named file could not be read
	recalled atomic.Bool // see Recalled
	blocked  int         // see plan.Stats.Blocked
	presumed int         // see plan.Stats.Presumed
}

// Rehearsing reports whether the run is only imagined, so that nothing may be printed or sent.
func (r *Run) Rehearsing() bool { return r.Before != nil }

// Recalled reports whether a rehearsal has asked the index about a file that the run before writes.
// Only then could it go otherwise with Forgets.
func (r *Run) Recalled() bool { return r.recalled.Load() }

// Wrote returns what filemill last wrote where f starts. intact says that f still holds that.
func (r *Run) Wrote(f *tree.File) (w Written, known bool, intact func() bool) {
	source := f.Source
	// In a rehearsal, the index lacks what the runs before would write, so f is first traced back through those.
	for run := r; ; run = run.Before.Run {
		earlier := source.Earlier()
		if earlier == nil {
			break
		}
		if earlier.Planned() || earlier.Rewritten() {
			for asker := r; asker != run.Before.Run; asker = asker.Before.Run {
				asker.recalled.Store(true)
			}
			remembers := !run.Forgets
			return Written{Job: r.Job, Generated: earlier.Generated()}, remembers, func() bool { return remembers }
		}
		source = earlier.Source
	}
	w, known = r.Index.Wrote(source.Path())
	return w, known, func() bool {
		if !known {
			return false
		}
		sum, err := f.Source.Content().Sum()
		return err == nil && sum == w.Sum
	}
}

// TakesAway reports whether an earlier run has taken a file away that had fed
// an output. Any output of the job may then be all that is left of its source.
func (c *Context) TakesAway() bool {
	return c.Index.TakesAway(c.Job, c.First.Path) || c.Rehearsing() && c.Before.TookAway()
}

// Note records something about the run, or about a path that is not one of its
// files. After a failure, no shared output is replaced. Any goroutine may call it.
func (r *Run) Note(n plan.Note) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.unread = r.unread || n.Level == plan.Failed
	if r.warned == nil {
		r.warned = map[plan.Note]bool{}
	}
	if !r.warned[n] {
		r.warned[n] = true
		r.warnings = append(r.warnings, n)
	}
}

// Warn says something about f, or with a nil f about the run, once. Any goroutine may call it.
func (r *Run) Warn(f *tree.File, code, message string) {
	note := plan.Note{Level: plan.Warning, Code: code, Message: message}
	if f != nil && !f.IsGroup() {
		note.Path = f.Source.Path()
	}
	r.Note(note)
}

// Blocked counts an output that differs from what is there and may not replace it.
func (r *Run) Blocked() { r.blocked++ }
