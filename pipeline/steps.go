package pipeline

import (
	"cmp"

	"filemill/pipeline/facts"
	"filemill/pipeline/flow"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
)

// steps puts files through a list of steps.
func (r *run) steps(c *step.Context, steps []*step.Node, files []*tree.File) error {
	defer func(outer *step.Node) { c.Node = outer }(c.Node)
	for _, n := range steps {
		files = active(files)
		offered := files
		if !n.Checks {
			offered = tree.Without(files, func(f *tree.File) bool { return f.Reported() && !n.Reviews || n.Takes != step.Files && isSpent(f) })
		}
		matched, err := r.meeting(c, n, offered)
		if err == nil && len(matched) > 0 {
			err = r.step(c, n, matched, offered)
		}
		if err != nil {
			return err
		}
		r.after(n, matched)
	}
	return c.Ctx.Err()
}

// step has n plan the files that met its conditions: none that a whole keeps from it, and each set as one item.
func (r *run) step(c *step.Context, n *step.Node, files, offered []*tree.File) (err error) {
	batch := step.Batch{Files: r.outsideWholes(n, files)}
	if n.Handles != step.Reads {
		batch, err = c.Items(batch.Files)
	}
	if n.PerRecord() {
		batch.Where = n.When
	}
	if err == nil && len(batch.Files) > 0 {
		err = n.Plan(c, batch)
		c.KeepTogether(batch)
		if n.Stop && !n.Ends { // What the trash leaves of a set goes on.
			batch.StopSets(offered)
		}
	}
	return err
}

// after does for a step's files what is the same for every step.
func (r *run) after(n *step.Node, files []*tree.File) {
	expires := n.Ends && n.Expires()
	for _, f := range files {
		if n.Reads&scope.FromModel != 0 {
			f.Quoted++
		}
		if expires && f.Trashed() {
			f.Expire()
		}
		if r.trace != nil {
			r.trace.Stepped(n, f)
		}
		if n.Stop {
			f.Stop()
		}
	}
}

// isSpent reports whether new records were asked of f, and it has none. So with nothing new, nothing is written.
func isSpent(f *tree.File) bool {
	records := cmp.Or(f.Carried().Group, f).Records()
	return records != nil && records.New == facts.Spent
}

func active(files []*tree.File) []*tree.File {
	return tree.Without(files, func(f *tree.File) bool { return !f.Active() })
}

// meeting makes n the step at work, and returns the files that meet its conditions.
func (r *run) meeting(c *step.Context, n *step.Node, files []*tree.File) (matched []*tree.File, err error) {
	c.Node = n
	if n.When != nil {
		flow.WarnOfHidden(c, n.When.Aliases(), files)
	}
	if !n.Conditional() || len(files) == 0 || n.PerRecord() && n.Takes == step.AllRecords {
		return files, nil
	}
	var met []bool
	if n.PerRecord() {
		met, err = flow.Meeting(c, n.When, files)
	} else {
		met = make([]bool, len(files))
		err = c.Each(files, func(m *lang.Machine, i int, f *tree.File) (err error) {
			if met[i] = n.Admits == nil || n.Admits(f); met[i] && n.When != nil {
				met[i], err = m.Test(n.When, f, nil)
			}
			return err
		})
	}
	for i, f := range files {
		if r.trace != nil {
			r.trace.Tested(n, f, met[i])
		}
		if met[i] {
			matched = append(matched, f)
		}
	}
	return matched, err
}

// outermost leaves out the folders that lie in another that is taken whole.
func outermost(files []*tree.File) []*tree.File {
	if len(files) == 0 || !files[0].IsDir() {
		return files
	}
	taken := map[string]bool{}
	for _, f := range files {
		taken[f.Path()] = true
	}
	return tree.Without(files, func(f *tree.File) bool {
		for d := f.Dir; d != nil; d = d.Parent() {
			if taken[d.Path] {
				return true
			}
		}
		return false
	})
}
