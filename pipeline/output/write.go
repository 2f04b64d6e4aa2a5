package output

import (
	"errors"
	"io"
	"slices"
	"sync"

	"filemill/pipeline/facts"
	"filemill/pipeline/flow"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
)

// Target is one output, for a step to fill.
type Target struct {
	Path string // "" for standard output
	// Files feed the output, in order. They are frozen, and Context.Fate tells
	// what the rest of the job does with each.
	Files []*tree.File
	// Shared says that the path is not made from one file's name.
	Shared bool
	// Append says that the step was asked to add what Old lacks.
	Append bool
	// Old is what the path holds, or with `section` what that does, or nil.
	Old *facts.Content
	// W takes the output's bytes. It is not buffered.
	W io.Writer

	// Extends, set by the step, says that what it wrote goes after Old's bytes.
	Extends bool
	// Pristine, set by the step, says that Old is recognisably filemill's own
	// work and unedited, so it may be replaced although no saved state says so.
	Pristine bool
	// Content may be set by the step, instead of writing to W, unless the output is printed.
	Content *plan.Content
	// Landed may be set by the step. It is told of the file at the path, and of what the step wrote, once that is planned.
	Landed func(written *tree.File, content *plan.Content) error

	place
	content *plan.Content
}

// Fill writes a target. Trouble with one of its files goes to Context.Drop, and
// an error drops them all. Different targets are filled at once.
type Fill func(m *lang.Machine, t *Target) error

// Write has the results of parts, which are frozen files, written by fill once
// every step has run and each file's fate is known. Only a file that is its own
// output is written at once, since later steps must see that.
func (o *Output) Write(c *step.Context, parts []*tree.File, fill Fill) {
	for _, part := range parts {
		for _, f := range part.Members() {
			f.Feed()
		}
	}
	fed := parts
	c.Last(func() error { c.FailHalfRead(fed); return nil })
	if o.prints {
		c.Later(func() error { return o.print(c, asNextRunFinds(c, parts), fill) })
		return
	}
	c.WillWrite()
	flow.WarnOfHidden(c, o.pattern.doubtful(), parts)
	if o.InPlace && !o.fixed {
		var own, others []*tree.File
		for _, f := range parts {
			if at, _ := o.locate(c, new(lang.Machine), f); at == (place{f.Dir, f.Name}) { // write will meet the error.
				own = append(own, f)
			} else {
				others = append(others, f)
			}
		}
		_ = o.write(c, own, fill) // Its error is that of an interrupted run, which the planner asks about.
		parts = others
	}
	c.Later(func() error {
		parts, err := o.split(c, asNextRunFinds(c, parts), o.Mode == "append")
		if err != nil {
			return err
		}
		if o.Mode != "append" {
			parts = flow.InOrder(c, parts)
		}
		return o.write(c, parts, fill)
	})
}

func asNextRunFinds(c *step.Context, parts []*tree.File) []*tree.File {
	parts = tree.Remaining(parts)
	for _, part := range parts {
		c.AsNextRunFinds(part)
	}
	return parts
}

func (o *Output) write(c *step.Context, parts []*tree.File, fill Fill) error {
	targets, err := o.targets(c, parts)
	if err != nil || c.Again() {
		return err
	}
	var alone largeAlone
	c.Begin(len(targets))
	err = c.Parallel(len(targets), func(m *lang.Machine, i int) {
		t := targets[i]
		defer alone.enter(t.Files)()
		stage(c, m, t, fill)
		if t.content != nil && t.Old != nil && !t.Extends {
			_, _ = t.Old.Same(t.staged()) // Read here, in parallel, what land compares.
		}
	})
	for _, t := range targets {
		if err == nil && t.content != nil && !slices.ContainsFunc(t.Files, (*tree.File).Dropped) {
			if trouble := o.land(c, t); errors.Is(trouble, errNeedsNumber) {
				// Not before every output has its own name: a_2.yaml may be that of a_2.csv.
				c.Later(func() error {
					o.settle(c, t, number(c, t))
					return nil
				})
			} else {
				o.settle(c, t, trouble)
			}
		}
	}
	return err
}

// settle follows up on the landing of t, which has ended with err.
func (o *Output) settle(c *step.Context, t *Target, err error) {
	dropForOutput(c, t, err)
	written := c.Occupant(t.dir, t.name)
	if written != nil && !o.InPlace && o.fixed {
		written.WillBeClaimed()
	}
	if t.Landed != nil && !t.Files[0].Dropped() {
		dropForOutput(c, t, t.Landed(written, t.content))
	}
}

// dropForOutput drops t's files for trouble that lies with t, unless err is nil.
func dropForOutput(c *step.Context, t *Target, err error) {
	if err != nil {
		c.DropAll(t.Files, &step.OutputError{Err: err})
	}
}

// largeAlone lets only one large piece of work run at a time. One is enough to keep
// every core busy, and more would only take more memory.
type largeAlone struct{ mu sync.Mutex }

func (a *largeAlone) enter(files []*tree.File) (leave func()) {
	const large = 4 << 20
	if stamp, _ := files[0].Body().Stat(); len(files) == 1 && stamp.Size <= large { // Reading it will meet the error.
		return func() {}
	}
	a.mu.Lock()
	return a.mu.Unlock
}

// stage has fill write t onto the stage, and sets t.content. If that fails, it drops t's files.
func stage(c *step.Context, m *lang.Machine, t *Target, fill Fill) {
	draft := c.Stage.Draft()
	t.W = draft
	err := step.Guarded(func() error { return fill(m, t) })
	if err == nil && t.Content != nil {
		t.content = t.Content
	} else if err == nil {
		t.content, err = draft.Done()
	}
	t.W = nil
	c.DropAll(t.Files, err)
}

// key stands for all that t is filled from.
func (t *Target) key(c *step.Context) uint64 {
	key := step.KeyOf(t.Path) ^ c.KeyOfAll(t.Files)
	for _, f := range t.Files {
		if !f.IsGroup() && t.Path != "" { // An output may name its files, whatever the step reads.
			key = step.KeyOf(struct {
				key       uint64
				dir, name string
			}{key, f.Dir.Path, f.Name})
		}
	}
	return key
}

func (o *Output) print(c *step.Context, parts []*tree.File, fill Fill) error {
	t := &Target{Files: parts, Shared: true}
	if len(parts) == 0 || c.Filled(t.key) {
		return nil
	}
	if stdout := c.Stream(); stdout != nil {
		out := &watched{w: stdout}
		t.W = out
		if err := step.Guarded(func() error { return fill(new(lang.Machine), t) }); out.err == nil {
			c.DropAll(parts, err)
		}
		return errors.Join(out.err, c.Ctx.Err())
	}
	stage(c, new(lang.Machine), t, fill)
	if t.content != nil {
		c.Print(t.content)
	}
	return c.Ctx.Err()
}

// watched remembers a failed write, which is the run's trouble and no file's.
type watched struct {
	w   io.Writer
	err error
}

func (w *watched) Write(p []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.w.Write(p)
	}
	return n, w.err
}
