package step

import (
	"io"

	"filemill/pipeline/plan"
	"filemill/pipeline/tree"
)

type deferred struct {
	node *Node
	do   func() error
}

// Later has do called once every step has run, when each file's Fate is known.
func (c *Context) Later(do func() error) { c.later = append(c.later, deferred{c.Node, do}) }

// Last has do called after that, when the outputs have been filled.
func (c *Context) Last(do func() error) { c.last = append(c.last, deferred{c.Node, do}) }

// Fate is what the whole job does with one file.
type Fate struct {
	Moved   bool
	Trashed bool
	Expired bool // trashed by a condition that it came to meet with time
	// Leaves says that the job's next run will not find it.
	Leaves bool
	// KeptAs is the file of which it is trashed as a duplicate, or nil.
	KeptAs *tree.File
}

// Fate returns what the steps so far do with f. An entry of an archive comes
// back with every run that finds the archive, and the files of a group leave if any of them does.
func (c *Context) Fate(f *tree.File) (fate Fate) {
	if f.IsGroup() {
		for _, member := range f.Members() {
			fate.Leaves = fate.Leaves || c.Fate(member).Leaves
		}
		return fate
	}
	if f = f.Final(); f.IsEntry() {
		archive := c.Fate(f.Outermost())
		return Fate{Leaves: archive.Leaves, Trashed: f.Trashed() && archive.Leaves, Expired: archive.Expired, KeptAs: f.Keeper()}
	}
	return Fate{Moved: f.Moved(), Trashed: f.Trashed(), Expired: f.Expired(), KeptAs: f.Keeper(),
		Leaves: f.Trashed() || f.Moved() && !c.IsInput(f)}
}

// AsNextRunFinds gives a frozen file the name and the bytes that it will have
// in the job's next run, if that finds it. What is named after it then comes out
// the same in both runs.
func (c *Context) AsNextRunFinds(frozen *tree.File) {
	if end := frozen.Final(); !frozen.IsGroup() && (end.IsEntry() || end.Changes() && !c.Fate(end).Leaves) {
		frozen.CatchUp()
	}
}

// WillWrite notes that work left for later writes a file.
func (c *Context) WillWrite() { c.writes = true }

// Stream returns standard output if data can go there at once. That is so
// where the run changes nothing, because there is then no other pass.
func (c *Context) Stream() io.Writer {
	if c.Rehearsing() {
		return io.Discard
	}
	if c.streaming = c.streaming || !c.writes && !c.Rescues && c.Empty(); c.streaming {
		return c.Stdout
	}
	return nil
}

// Print holds data back until the plan is final.
func (c *Context) Print(data *plan.Content) { c.printed = append(c.printed, data) }
