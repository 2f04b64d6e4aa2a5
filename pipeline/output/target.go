package output

import (
	"slices"

	"filemill/pipeline/facts"
	"filemill/pipeline/flow"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
)

const needsMode = "this job trashes or moves its files, so this output is the only copy of what earlier runs put there: " +
	"add `mode: append` to keep that, or `mode: replace`"

// targets groups parts by the path that they get, and returns the targets that have to be filled.
func (o *Output) targets(c *step.Context, parts []*tree.File) ([]*Target, error) {
	places := make([]place, len(parts))
	var once facts.Lazy[place]
	err := c.Each(parts, func(m *lang.Machine, i int, f *tree.File) (err error) {
		if o.fixed {
			places[i], err = once.Get(func() (place, error) { return o.locate(c, m, f) })
		} else {
			places[i], err = o.locate(c, m, f)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	byPlace := map[place]*Target{}
	var targets []*Target
	for i, f := range parts {
		if f.Dropped() {
			continue
		}
		key := places[i].folded()
		if byPlace[key] == nil {
			byPlace[key] = &Target{Path: key.dir.Join(places[i].name), place: places[i], Shared: !o.isPerFile(), Append: o.Mode == "append"}
			targets = append(targets, byPlace[key])
		}
		byPlace[key].Files = append(byPlace[key].Files, f)
	}
	starts := startingAt{c: c}
	for _, t := range targets {
		o.claimLate(c, t, starts.find(t.place))
	}
	if c.Again() {
		return nil, nil
	}
	if err := o.noteLeaving(c, tree.Remaining(parts)); err != nil {
		return nil, err
	}
	heldBack, all := o.heldBack(c)
	return slices.DeleteFunc(targets, func(t *Target) bool {
		return !o.admit(c, t, all || heldBack[t.folded()]) || c.Filled(t.key)
	}), nil
}

// noteLeaving marks the files that go away and leave only their output, which a
// later run must then not replace. If all files share one path, the job must set `mode`.
func (o *Output) noteLeaving(c *step.Context, parts []*tree.File) error {
	if o.Mode != "" {
		return nil
	}
	for _, part := range parts {
		for _, f := range part.Members() {
			if !c.Fate(f).Leaves {
				continue
			}
			if o.fixed {
				return o.To.Pos.Errorf("%s", needsMode)
			}
			f.Outermost().LeaveOutput()
		}
	}
	return nil
}

// heldBack returns the places that a failed file would have fed. all says that they cannot be told.
func (o *Output) heldBack(c *step.Context) (places map[place]bool, all bool) {
	failed, unknown := c.HeldBackBy()
	places, all = map[place]bool{}, unknown && !o.isPerFile()
	var m lang.Machine
	for _, f := range failed {
		if at, err := o.locate(c, &m, f); err == nil {
			places[at.folded()] = true
		} else {
			all = all || !o.isPerFile()
		}
	}
	return places, all
}

// admit looks at what t's path holds, and reports whether t should be filled.
func (o *Output) admit(c *step.Context, t *Target, heldBack bool) bool {
	if err := c.Load(t.dir); err != nil {
		dropForOutput(c, t, err)
		return false
	}
	old := c.Occupant(t.dir, t.name)
	if old == nil && o.Section.Given {
		dropForOutput(c, t, sectionProblem(t.Path, errNoPage))
	}
	if old == nil {
		return !o.Section.Given
	}
	joins := t.Append || o.Section.Given && len(c.Sections(old.Path())) > 0 // what an earlier step has written there
	switch stamp, err := old.Body().Stat(); {
	case old.Planned() && (!joins || !c.IsOutput(old)) && !t.feeds(old):
		dropForOutput(c, t, tree.Failf("conflict", "%s is written by another step of this run: give each step a path of its own", t.Path))
	case err != nil:
		dropForOutput(c, t, err)
	case !stamp.Mode.IsRegular():
		dropForOutput(c, t, tree.Failf("conflict", "%s is a folder or a link, not a file: end `to` with / to write into a folder", t.Path))
	case heldBack && !t.Append && flow.Newness(t.Files) == facts.Any: // A failed file's new records are still new in the next run.
		c.Remark(t.Path, 0, "output_kept", "not replaced, because a file that feeds it failed or is left out")
		for _, part := range t.Files {
			if c.Fate(part).Leaves {
				c.Drop(part, tree.Skipf("output_kept", "left alone, because %s, which it feeds, is not replaced in this run", t.Path))
			}
		}
	default:
		t.Old, err = o.held(old)
		dropForOutput(c, t, err)
		return err == nil
	}
	return false
}

func (t *Target) feeds(f *tree.File) bool {
	return slices.ContainsFunc(t.Files, func(part *tree.File) bool { return slices.Contains(part.Members(), f) })
}

// onlyFeeder returns the one file that t is made from, or nil if there are several.
func (t *Target) onlyFeeder() *tree.File {
	only := t.Files[0].Members()[0]
	for _, part := range t.Files {
		if members := part.Members(); len(members) > 1 || members[0] != only {
			return nil
		}
	}
	return only
}
