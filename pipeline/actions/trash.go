package actions

import (
	"filemill/pipeline/step"
	"filemill/rules/option"
)

func trashAction() step.Action {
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
	b.Removes()
	b.Trashes()
	return t
}

func (trasher) Plan(run *step.Run, files []*step.File) error {
	for _, f := range files {
		if err := run.Discard(f); err != nil {
			run.Drop(f, err)
		}
	}
	return nil
}

// Rehearse lets the planner see a file that this run moves and the next would trash.
func (t trasher) Rehearse(run *step.Run, files []*step.File) error { return t.Plan(run, files) }
