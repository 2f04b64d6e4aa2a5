// Package step is what an action may see and do: a batch of files as the
// earlier steps left them, the planned view of the tree, and ways to add to the
// plan. Nothing here changes a file.
package step

import (
	"path/filepath"
	"strings"
	"time"

	"filemill/rules/option"
)

// Action is one kind of step. Its one-step command, its schema and its
// reference all come from here.
type Action struct {
	Name    string
	Summary string // one line, for help and agents
	Example string // a command line, for help
	// Then names the action that follows in the one-step command, which takes its options too.
	Then string
	// New returns the action's options, holding their defaults.
	New func() Options
}

// Options is the options of one step in a job.
type Options interface {
	// Declare binds each option to a variable of the receiver's.
	Declare(*option.Set)
	// Build checks the decoded options and compiles them. It reports mistakes
	// to the Builder, and its result is then not used.
	Build(*Builder) Step
}

// Step plans one step for a batch of files, which are in the run's order.
// It leaves the slice as it is.
//
// Plan is called again, with fresh files, whenever the run has to be planned
// without a file that failed late. A Step lives for one run, so it may keep
// what was dear to make, by File.Source. Trouble with one file goes to
// Run.Drop; an error ends the whole run.
type Step interface {
	Plan(run *Run, files []*File) error
}

// Rehearser is a Step that bears on where files go. The planner rehearses the
// job's next run on the files that this one moves, to see that they will stay.
// Those files keep their fields, and nothing that a rehearsal does is kept.
type Rehearser interface {
	Rehearse(run *Run, files []*File) error
}

// Registry is the actions that jobs may use.
type Registry []Action

// Find returns the named action.
func (r Registry) Find(name string) (Action, bool) {
	for _, a := range r {
		if a.Name == name {
			return a, true
		}
	}
	return Action{}, false
}

// Names returns the actions' names.
func (r Registry) Names() []string {
	names := make([]string, len(r))
	for i, a := range r {
		names[i] = a.Name
	}
	return names
}

// Declared returns fresh options of a's, and their declarations.
func (a Action) Declared() (Options, *option.Set) {
	options, set := a.New(), &option.Set{}
	options.Declare(set)
	return options, set
}

// Settings is what a job knows of its surroundings.
type Settings struct {
	Job    string // its name
	JobDir string // where its relative inputs and its skills are
	// OneStep says that the job is a one-step command: it prints unless it has
	// a `to`, which starts at WorkDir, and it does once what it is asked.
	OneStep   bool
	WorkDir   string
	Home      string
	ConfigDir string // "" if there is none
	CacheDir  string // "" if there is none

	Now  time.Time
	Zone *time.Location
	// Env looks up the job's env.NAME. It is nil where jobs get no environment.
	Env func(name string) (string, bool)

	OllamaHost string // from OLLAMA_HOST, else the config, else ""
	ShowPrompt bool   // print prompts instead of sending them

	// Allow, if not nil, refuses the paths that must be neither read nor written.
	Allow func(path string) error
}

// OutOfBounds is the code of a path that Allow refuses.
const OutOfBounds = "outside_roots"

// Permit returns why path is out of bounds, as a *Problem, or nil.
func (s *Settings) Permit(path string) error {
	if s.Allow == nil {
		return nil
	}
	if err := s.Allow(path); err != nil {
		return &Problem{Code: OutOfBounds, Message: err.Error()}
	}
	return nil
}

// Abs returns a path that was written in a job as an absolute, clean one. A relative one starts at base.
func (s *Settings) Abs(path, base string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); ok && s.Home != "" {
		return filepath.Join(s.Home, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}
