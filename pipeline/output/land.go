package output

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"filemill/pipeline/facts"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
)

// NotOurs is the code of a file whose output differs from what is there and may not replace it.
const NotOurs = "not_ours"

func (t *Target) staged() *facts.Content { return facts.Staged(t.content, time.Time{}) }

// errNeedsNumber says that a target must take a numbered name.
var errNeedsNumber = errors.New("its name is taken")

// land plans the writing of a filled target, or returns why what its path holds is in the way.
func (o *Output) land(c *step.Context, t *Target) error {
	old := c.Occupant(t.dir, t.name)
	if o.Section.Given {
		return o.landSection(c, t, old)
	}
	if old == nil {
		return c.Create(t.dir, t.name, t.content, t.Files...)
	}
	replace := func() error { return c.Replace(old, t.content, t.Extends, t.Files...) }
	isOurs := func() bool { _, _, intact := c.Wrote(old); return intact() }
	same, err := old.Body().Same(t.staged())
	switch {
	case err != nil || same && !t.Extends || t.Extends && t.content.Size == 0:
		return err
	case t.feeds(old) && (!o.InPlace || t.Extends):
		return tree.Failf("own_source", "the output would replace this file itself: set `to`, or `in_place: true` if that is meant")
	case t.feeds(old):
		return c.Rewrite(old, t.content)
	case t.Append && c.IsOutput(old):
		return replace()
	case old.Planned() || old.Moved() || old.Rewritten():
		return o.conflict(c, t, old, "is taken by another file of this run")
	case t.Append || o.isNamedByUser() || o.Mode == "replace" && t.Shared && isOurs():
		return replace()
	case o.mayBeOnlyCopy(c, t) && t.Shared && t.onlyFeeder() == nil:
		return tree.Failf("needs_mode", "%s: %s", t.Path, needsMode)
	case o.mayBeOnlyCopy(c, t) && o.OnConflict != "replace":
		return errNeedsNumber
	case t.Pristine || isOurs():
		return replace()
	default:
		return o.conflict(c, t, old, "exists, and filemill did not write it or it was edited since")
	}
}

// mayBeOnlyCopy reports whether what t's path holds may be all that is left of an earlier file.
func (o *Output) mayBeOnlyCopy(c *step.Context, t *Target) bool {
	return o.Mode == "" && !o.fixed && (slices.ContainsFunc(t.Files, func(f *tree.File) bool { return c.Fate(f).Leaves }) || c.TakesAway())
}

func (o *Output) conflict(c *step.Context, t *Target, old *tree.File, why string) error {
	switch {
	case o.OnConflict == "number":
		return errNeedsNumber
	case o.OnConflict == "skip":
		return tree.Skipf("conflict", "%s %s", t.Path, why)
	case old.Planned() || old.Moved() || old.Rewritten():
		return tree.Failf("conflict", "%s %s: change `to`, or set `on_conflict: number`", t.Path, why)
	case o.OnConflict == "replace":
		return c.Replace(old, t.content, false, t.Files...)
	}
	c.Blocked()
	if o.fixed && o.pattern.Has(scope.Preset) {
		return &tree.Problem{Code: NotOurs, Path: t.Path, Message: fmt.Sprintf(
			"it %s: choose another name with --set %s=NAME, or give this one there to replace it", why, o.pattern.preset())}
	}
	return tree.Failf(NotOurs, "%s %s: set `on_conflict: replace` to replace it (undo brings it back)", t.Path, why)
}

// preset returns the name of the var that filemill has set in p.
func (p *Pattern) preset() string {
	for _, q := range p.parts {
		if q.Expr == nil {
			continue
		}
		for _, v := range q.Expr.Vars() {
			if v.Traits&scope.Preset != 0 {
				return v.Name
			}
		}
	}
	return ""
}

// number writes t under the first free number, unless one of those before it has the same bytes.
func number(c *step.Context, t *Target) error {
	name, fresh := naming.Of(t.name), t.staged()
	for nth := 2; ; nth++ {
		other := c.Occupant(t.dir, name.Numbered(nth))
		if other == nil {
			return c.Create(t.dir, name.Numbered(nth), t.content, t.Files...)
		}
		if same, err := other.Body().Same(fresh); same || err != nil {
			return err
		}
	}
}
