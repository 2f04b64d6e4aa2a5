package step

import (
	"context"
	"io"
	"sync"
	"sync/atomic"

	"filemill/pipeline/plan"
	"filemill/rules/content/doc"
)

// Session is what lasts while one job is planned, however many passes that
// takes: the facts that were read, and the files that were ruled out.
type Session struct {
	*Settings
	Ctx   context.Context
	Stage *plan.Stage
	Docs  *doc.Reader
	Tree  *Tree
	// First is the first input, where shared outputs start.
	First *Folder
	// Top is the folder that holds all the input folders, if there are several.
	Top *Folder
	// Stdout takes the data that steps print.
	Stdout io.Writer
	// Wrote returns what filemill last wrote at path, and which job did.
	Wrote func(path string) (sum plan.Sum, job string, ok bool)
	// Progress is told of long work.
	Progress Progress
	// Model is for steps to add to, under their own lock. It is not reset between passes.
	Model plan.ModelStats

	scope     *scope
	effects   Effects
	shared    []any
	textHeld  atomic.Int64
	mu        sync.Mutex
	warnings  []plan.Note
	warned    map[plan.Note]bool
	blocked   int  // see plan.Stats.Blocked
	probeNext bool // see Run.Discard
	presumed  int  // see plan.Stats.Presumed
	unread    bool // a folder or a named file could not be read
}

// Progress follows work that may be long. Advance is called from many goroutines.
type Progress interface {
	Begin(label string, total int)
	Advance(n int)
}

// Open readies s for the job that b compiled.
func (s *Session) Open(b *Builder) {
	s.Settings, s.scope, s.effects = b.Settings, b.scope, b.effects
	s.Tree = newTree(b.Settings)
	s.warned = map[plan.Note]bool{}
}

// Effects returns what the job's steps said of themselves.
func (s *Session) Effects() *Effects { return &s.effects }

// Note records something about the run, or about a path that is not one of its files.
// After a failure, no shared output is replaced.
func (s *Session) Note(n plan.Note) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unread = s.unread || n.Level == plan.Failed
	if !s.warned[n] {
		s.warned[n] = true
		s.warnings = append(s.warnings, n)
	}
}

// Shared returns the session's one T, for steps that have something in common.
// Only the goroutine that called Plan may call it.
func Shared[T any](s *Session) *T {
	for _, held := range s.shared {
		if t, ok := held.(*T); ok {
			return t
		}
	}
	t := new(T)
	s.shared = append(s.shared, t)
	return t
}
