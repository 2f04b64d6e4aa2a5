package files

import (
	"errors"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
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
	b.Does.Move, b.Node.Ends = true, true
	return t
}

func (trasher) Plan(c *step.Context, b step.Batch) error {
	for _, f := range b.Files {
		err := f.Spared()
		if err == nil {
			err = c.Trash(f)
		} else if why, ok := errors.AsType[*tree.Problem](err); ok && !why.Skip {
			c.Remark(f.Source.Path(), 0, why.Code, why.Message)
			continue
		}
		c.Drop(f, err)
	}
	return nil
}
