package step

import (
	"filemill/pipeline/scope"
	"filemill/pipeline/tree"
	"filemill/rules/files/sets"
	"filemill/rules/lang"
	"filemill/rules/option"
)

// Node is a step in its place in the job's tree of steps. The job itself is the root.
type Node struct {
	Step
	Name   string
	Pos    option.Pos
	Parent *Node
	When   *lang.Expr
	Stop   bool
	// Admits, if not nil, chooses files by their names before When is tested.
	Admits func(*tree.File) bool
	// Rescue is the on_error of the job that the step stands in, or nil.
	Rescue *Rescue
	// Reads has the traits of all the variables that the step uses.
	Reads uint16
	// Recipe stands for what the step is told to do, from run to run.
	Recipe uint64
	// Fields are those that the step leaves defined.
	Fields []*scope.Field
	// Names, for a step that takes records, are the variables that an unknown column may be a misspelling of.
	Names []string

	// What the step has told the Builder of itself.
	Owners   []Owner
	Takes    Takes
	Handles  Handling
	Sets     sets.Table // of a step that copies or moves
	Checks   bool       // it also gets the files that a check has reported
	Reviews  bool       // it gets those too, but unlike a check, none whose new records are spent
	Rereads  bool       // it reads the files anew, whatever records they carry
	Holds    bool       // it only puts the files through other steps
	Ends     bool       // no file that it gets goes on
	Rewrites bool       // it changes files in place
	Compares bool       // what it does with a file depends on the others

	// OfEntries says that the step gets the entries of archives, and Rescues that it is one of on_error's.
	OfEntries, Rescues bool
}

// Takes says what a step works on, and so what its `when` is about.
type Takes uint8

// What steps take.
const (
	Files      Takes = iota
	Records          // of the files that have one which meets `when`
	AllRecords       // that meet `when`, of every file
	OwnWhen          // records, which it tests itself
)

// Rescue is the on_error of a job.
type Rescue struct {
	Steps  []*Node
	Reason *scope.Field
}

// Recipe returns the recipe of the step at work, with the tables that it looks into. It is never 0.
func (c *Context) Recipe() uint64 {
	if c.Node.Reads&scope.FromTable != 0 {
		return (c.Node.Recipe ^ c.TablesKey) | 1
	}
	return c.Node.Recipe | 1
}

// PerRecord reports whether n's `when` is tested for each record.
func (n *Node) PerRecord() bool { return n.When != nil && len(n.When.Columns()) > 0 }

// Conditional reports whether a file that comes to n may pass it by.
func (n *Node) Conditional() bool { return n.When != nil || n.Admits != nil }

// MayTake is false only if f, as it now is, fails a condition on the way to n
// that depends on no other step.
func (n *Node) MayTake(m *lang.Machine, f *tree.File) bool {
	for ; n != nil; n = n.Parent {
		switch {
		case n.OfEntries != f.IsEntry():
		case n.Admits != nil && !n.Admits(f):
			return false
		case n.When != nil && !n.PerRecord() && scope.Traits(n.When)&scope.FromStep == 0:
			if met, err := m.Test(n.When, f, nil); !met && err == nil {
				return false
			}
		}
	}
	return true
}

// Expires reports whether a condition on the way to n, other than the job's
// own, is one that a file comes to meet by getting older or larger.
func (n *Node) Expires() bool {
	return n.Parent != nil && (scope.Traits(n.When)&(scope.IsClock|scope.Grows) != 0 || n.Parent.Expires())
}
