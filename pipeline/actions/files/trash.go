package files

import (
	"errors"
	"slices"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/sets"
	"filemill/rules/option"
)

// Trash returns the action trash.
func Trash() step.Action {
	return step.Action{
		Name:    "trash",
		Summary: "Move files to the trash",
		Example: "filemill trash ~/Downloads --when 'age > days(90)'",
		New:     func() step.Options { return trasher{} },
	}
}

type trasher struct{}

func (trasher) Declare(*option.Set) {}

func (t trasher) Build(b *step.Builder) step.Step {
	b.Handle(step.Moves)
	b.Node.Ends = true
	return t
}

func (trasher) Plan(c *step.Context, b step.Batch) error {
	for _, f := range b.Files {
		if set := b.Sets[f]; set != nil {
			trashSet(c, set)
		} else if !isSpared(c, f) {
			c.Drop(f, c.Trash(f))
		}
	}
	return nil
}

// isSpared reports whether an earlier step keeps f from the trash, and says why.
func isSpared(c *step.Context, f *tree.File) bool {
	err := f.Spared()
	if why, ok := errors.AsType[*tree.Problem](err); ok && !why.Skip {
		c.Remark(f.Source.Path(), 0, why.Code, why.Message)
	} else {
		c.Drop(f, err)
	}
	return err != nil
}

// trashSet trashes the chosen members, and the sidecars that then describe nothing.
// Volumes go all or none, and a saved page's folder only with the page.
func trashSet(c *step.Context, set *step.Set) {
	lead, goes := set.Files[set.Lead()], make([]bool, len(set.Files))
	if isSpared(c, lead) {
		return
	}
	for i, m := range set.Members {
		f := set.Files[i]
		orphaned := m.Role >= sets.Sidecar && !slices.ContainsFunc(m.Describes, func(j int) bool { return !goes[j] })
		switch {
		case m.Role == sets.Volume && !set.Chosen[i] && set.Members[set.Lead()].Role <= sets.Volume:
			c.KeepSet(lead, f, "is not trashed")
			return
		case m.Role == sets.Assets && set.Chosen[i] && !orphaned:
			c.KeepSet(f, set.Files[0], "is not trashed")
		case m.Role == sets.Volume: // What was unpacked from the first was unpacked from them all.
			goes[i] = set.Chosen[i]
		default:
			goes[i] = orphaned && f.Source.Standing() != tree.Own || set.Chosen[i] && f.Spared() == nil
		}
	}
	for i, f := range set.Files {
		if goes[i] {
			c.Drop(lead, c.Trash(f))
		}
	}
}
