package files

import (
	"strings"

	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/option"
)

// Delete returns the action delete.
func Delete() step.Action {
	return step.Action{
		Name:    "delete",
		Summary: "Delete files, after holding them for undo",
		Example: "filemill delete /var/log/myapp --when 'modified < now - days(90)'",
		New:     func() step.Options { return &deleteOptions{after: option.Text{Value: "7d"}} },
	}
}

type deleteOptions struct{ after option.Text }

func (o *deleteOptions) Declare(set *option.Set) {
	set.Text(&o.after, "after", "How long a file is held for undo, as 12h, 2d or 4w. With now it is removed at once, for good").Short()
}

func (o *deleteOptions) Build(b *step.Builder) step.Step {
	grace, err := plan.ParseAge(o.after.Value)
	switch atOnce := strings.EqualFold(strings.TrimSpace(o.after.Value), "now"); {
	case !atOnce && err != nil:
		b.Refuse(o.after.Pos, "%v; or write now, to delete at once and for good", err)
	case !atOnce && grace == 0:
		b.Refuse(o.after.Pos, "%s would hold nothing: write now, to delete at once and for good", o.after.Value)
	case b.Agent && grace != plan.DefaultGrace:
		b.Refuse(o.after.Pos, "an agent may delete only with the default, which holds files for seven days: leave out %q", o.after.Value)
	}
	return newRemover(b, "deleted", func(v *tree.View, f *tree.File) error { return v.Delete(f, grace) })
}
