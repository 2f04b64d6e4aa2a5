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
		New:     func() step.Options { return trashOptions{} },
	}
}

type trashOptions struct{}

func (trashOptions) Declare(*option.Set) {}

func (trashOptions) Build(b *step.Builder) step.Step {
	return newRemover(b, "trashed", (*tree.View).Trash)
}

// remover is the step of trash and of delete.
type remover struct {
	done   string // what messages call a file that it has removed
	remove func(*tree.View, *tree.File) error
}

func newRemover(b *step.Builder, done string, remove func(*tree.View, *tree.File) error) remover {
	b.Handle(step.Moves)
	b.Node.Ends = true
	return remover{done, remove}
}

func (r remover) Plan(c *step.Context, b step.Batch) error {
	for _, f := range b.Files {
		if set := b.Sets[f]; set != nil {
			r.removeSet(c, set)
		} else if !isSpared(c, f) {
			c.Drop(f, r.remove(c.View, f))
		}
	}
	return nil
}

// isSpared reports whether an earlier step keeps f from the trash, and says why.
// An entry is never spared: it stays in its archive, which is then spared in its place.
func isSpared(c *step.Context, f *tree.File) bool {
	if f.IsEntry() {
		return false
	}
	err := f.Spared()
	if why, ok := errors.AsType[*tree.Problem](err); ok && !why.Skip {
		c.Remark(f.Source.Path(), 0, why.Code, why.Message)
	} else {
		c.Drop(f, err)
	}
	return err != nil
}

// removeSet removes the chosen members, and the sidecars that then describe nothing.
// Volumes go all or none, and a saved page's folder only with the page.
func (r remover) removeSet(c *step.Context, set *step.Set) {
	lead, goes := set.Files[set.Lead()], make([]bool, len(set.Files))
	if isSpared(c, lead) {
		return
	}
	for i, m := range set.Members {
		f := set.Files[i]
		orphaned := m.Role >= sets.Sidecar && !slices.ContainsFunc(m.Describes, func(j int) bool { return !goes[j] })
		switch {
		case m.Role == sets.Volume && !set.Chosen[i] && set.Members[set.Lead()].Role <= sets.Volume:
			c.KeepSet(lead, f, "is not "+r.done)
			return
		case m.Role == sets.Assets && set.Chosen[i] && !orphaned:
			c.KeepSet(f, set.Files[0], "is not "+r.done)
		case m.Role == sets.Volume: // What was unpacked from the first was unpacked from them all.
			goes[i] = set.Chosen[i]
		default:
			goes[i] = orphaned && f.Source.Standing() != tree.Own || set.Chosen[i] && f.Spared() == nil
		}
	}
	for i, f := range set.Files {
		if goes[i] {
			c.Drop(lead, r.remove(c.View, f))
		}
	}
}
