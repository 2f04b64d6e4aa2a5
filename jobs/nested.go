package jobs

import (
	"path/filepath"
	"slices"
	"strings"

	"filemill/pipeline/flow"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/option"
)

// holders returns the steps that hold other steps. They are no actions of the
// registry's, since they have no command.
func holders(w *compilation) step.Registry {
	return step.Registry{
		{Name: "steps", Summary: "Put steps under one `when`. What they do to records stays among them",
			New: func() step.Options { return &stepsOptions{w: w} }},
		{Name: "use", Summary: "Run another job's steps on the files that it would take",
			New: func() step.Options { return &useOptions{w: w} }},
	}
}

// Holders returns the declarations of the steps that hold other steps.
func Holders() step.Registry { return holders(nil) }

type stepsOptions struct {
	w    *compilation
	list *option.Node
}

func (o *stepsOptions) Declare(set *option.Set) {
	set.Steps(&o.list, "steps", "Steps to put under this one's `when`. What they do to records stays among them")
}

func (o *stepsOptions) Build(b *step.Builder) step.Step {
	node, outer := b.Node, b.Scope
	b.Scope = outer.Inner()
	inner := &nested{steps: o.w.steps(o.list, node.Pos)}
	b.Scope, b.Scope.Read = outer, 0
	node.Checks, node.Holds = true, true
	outer.Enclose("steps", inner.fields())
	for _, n := range inner.steps {
		if n.Rereads && !n.Conditional() {
			break
		}
		if n.Takes != step.Files {
			node.Takes, node.Names = step.Records, outer.Names()
		}
	}
	return inner
}

// entrySteps compiles steps for the files that the step being built makes.
func (w *compilation) entrySteps(list *option.Node) []*step.Node {
	b := w.b
	node, outer, read := b.Node, b.Scope, b.Scope.Read
	b.Node, b.Scope = &step.Node{Pos: list.Pos, Parent: node, Rescue: node.Rescue, Rescues: node.Rescues, OfEntries: true}, outer.Afresh()
	steps := w.steps(list, list.Pos)
	b.Node, b.Scope, b.Scope.Read = node, outer, read
	return steps
}

type useOptions struct {
	w    *compilation
	job  option.Text
	with *option.Node
}

func (o *useOptions) Declare(set *option.Set) {
	set.Text(&o.job, "use", "A job, by its file or its name, whose steps to run on the files that it would take")
	set.Tree(&o.with, "with", "Beside `use`: values for that job's vars").Beside()
}

func (o *useOptions) Build(b *step.Builder) step.Step {
	w, node := o.w, b.Node
	d, ok := o.find(b)
	if !ok {
		return nil
	}
	k, ok := w.keysOf(d)
	if !ok {
		return nil
	}
	selection := newSelection(b, k, true)
	if selection.Folders != w.job.Folders {
		b.Refuse(o.job.Pos, "one of these jobs takes files and the other folders: give both the same `targets`")
	}
	if k.timezone.Given && k.timezone.Value != b.Zone.String() {
		b.Refuse(o.job.Pos, "%s has the timezone %s, and a run has only one: give this job the same", d.Name, k.timezone.Value)
	}
	w.checkUsedReading(d, k.reading, o.job.Pos)
	if !k.header.Build(b).Equal(b.Header) {
		b.Refuse(o.job.Pos, "%s has a header of its own, and a run has only one: give this job the same, or move it into that job's extract", d.Name)
	}
	set, settings := o.overrides(b), *b.Settings
	outerSettings, outerScope, outerVars := b.Settings, b.Scope, w.vars
	used := &step.Node{Name: d.Name, Pos: d.Tree.Pos, Parent: node, Admits: selection.admits, Checks: true, Holds: true,
		Rescue: node.Rescue, OfEntries: node.OfEntries, Rescues: node.Rescues}
	settings.JobDir, b.Settings, b.Node = d.Dir, &settings, used
	inner := &nested{steps: w.body(d, k, set, func() {})}
	used.Step = inner
	outerScope.Enclose("use", inner.fields())
	b.Settings, b.Scope, b.Node, w.vars = outerSettings, outerScope, node, outerVars
	b.Scope.Read = 0
	node.Checks, node.Holds = true, true
	w.job.Used = append(w.job.Used, d.File)
	return &nested{steps: []*step.Node{used}, isJob: true}
}

// find reads the job that is used.
func (o *useOptions) find(b *step.Builder) (Definition, bool) {
	ref := o.w.vars.expand(b, o.job)
	if strings.HasPrefix(ref, "~") {
		ref = b.Abs(ref, b.JobDir)
	}
	d, err := o.w.Library.FindFrom(ref, b.JobDir, b.Permit)
	if mistake, ok := err.(*option.Error); ok && mistake.Pos.Source != nil { //nolint:errorlint // Only an error with a place of its own is passed on.
		return d, !b.Add(err)
	} else if err != nil {
		b.Refuse(o.job.Pos, "%v", err)
		return d, false
	}
	at := slices.IndexFunc(o.w.using, func(other Definition) bool { return isSameJob(d, other) })
	if at < 0 {
		return d, true
	}
	var names []string
	for _, other := range append(slices.Clip(o.w.using[at:]), d) {
		names = append(names, other.Name)
	}
	b.Refuse(o.job.Pos, "these jobs use each other in a loop: %s", strings.Join(names, " uses "))
	return d, false
}

func isSameJob(a, b Definition) bool {
	if a.File == "" || b.File == "" {
		return a.BuiltIn && b.BuiltIn && a.Name == b.Name
	}
	x, _ := filepath.EvalSymlinks(a.File) // Both have been read.
	y, _ := filepath.EvalSymlinks(b.File)
	return x == y
}

// overrides returns `with`, in which the using job's own vars are filled in.
func (o *useOptions) overrides(b *step.Builder) (set []option.Pair) {
	if o.with == nil {
		return nil
	}
	if o.with.Shape != option.Map {
		b.Refuse(o.with.Pos, "`with` takes names and values, as in `with: {to: errors.csv}`")
	}
	for _, p := range o.with.Pairs {
		if value := *p.Value; value.Shape == option.Scalar {
			value.Text = o.w.vars.expand(b, option.Text{Value: value.Text, Pos: value.Pos})
			p.Value = &value
		}
		set = append(set, p)
	}
	return set
}

// nested is steps inside a step.
type nested struct {
	steps []*step.Node
	isJob bool // they are another job's, which starts with no records and whose `stop` ends only itself
}

// fields returns those that the steps have defined by their end.
func (n *nested) fields() []*scope.Field {
	if len(n.steps) == 0 {
		return nil
	}
	return n.steps[len(n.steps)-1].Fields
}

// Plan plans the inner steps, and then gives the files back the records and fields that they came with.
func (n *nested) Plan(c *step.Context, b step.Batch) error {
	carried := map[*tree.File]tree.Carried{}
	for _, f := range b.Files {
		if group := f.Carried().Group; group != nil && carried[f].Group == nil {
			for _, member := range group.Members() {
				carried[member] = member.Carried()
			}
		}
		if had := f.Carried(); had.Trail != 0 {
			carried[f] = had
		}
	}
	for i := 0; n.isJob && i < len(b.Files); i++ {
		b.Files[i].Carry(tree.Carried{})
	}
	if b.Where != nil {
		for _, part := range flow.Parts(c, b) {
			flow.HandOn(part)
		}
	}
	err := c.Steps(n.steps, b.Files)
	for _, f := range b.Files {
		if f.Carry(tree.Carried{}); n.isJob {
			f.Resume()
		}
	}
	for f, had := range carried {
		f.Carry(had)
	}
	return err
}
