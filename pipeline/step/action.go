// Package step is the contract between the planner and the actions. An action
// declares its options, builds a Step from them with a Builder, and plans
// batches of files through a Context. It sees its own options and its batch,
// never the job. Nothing here changes a file.
package step

import (
	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/option"
)

// Action is one kind of step. Its one-step command, its schema and its
// reference all come from here.
type Action struct {
	Name    string
	Summary string // one line, for help and agents
	Example string // a command line, for help
	// First names the action that its one-step command starts with, if any of that one's options is given.
	First string
	// Then names the action that follows in the one-step command, which takes its
	// options too, and at the end of a job.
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

// Step plans one step for a batch.
//
// Plan is called in every pass, and in the rehearsal of the next run, each time
// with fresh files. It must plan the same for the same files; a Memo saves doing
// costly work again. Trouble with one file goes to Context.Drop, and an error ends
// the whole run.
type Step interface {
	Plan(*Context, Batch) error
}

// Batch is what a step is given. Records flow with it: each file carries its
// own, as a stream that nothing has read yet.
type Batch struct {
	// Files met the step's `when`. They are in the run's order, and the slice must be left as it is.
	Files []*tree.File
	// Where is that `when` if it is about records, and otherwise nil.
	Where *lang.Expr
	// Sets is for a step that copies or moves. Of each set, Files then has only the lead.
	Sets Sets
}

// Owner knows the files that its step has made in earlier runs. It is asked
// once, before any step, and hands them to Context.Own.
type Owner interface {
	Claim(c *Context, files []*tree.File) error
	// MayWrite reports whether the step could write a file at this path.
	MayWrite(c *Context, path string) bool
}

// Filler knows the folders that its step puts files in and that the job must
// therefore not enter. Fills returns a test for those below root, or nil.
type Filler interface {
	Fills(root string, wholeFolders bool) func(path string) bool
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
