package actions

import (
	"slices"
	"strings"

	"filemill/pipeline/step"
	"filemill/rules/lang"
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

type trasher struct {
	expires bool // its condition is one that a file comes to meet by getting older or larger
}

func (trasher) Declare(*option.Set) {}

func (t trasher) Build(b *step.Builder) step.Step {
	b.Removes()
	b.Trashes()
	if when, _ := b.TryCondition(b.When); when != nil { // The job reports a mistake here.
		t.expires = slices.ContainsFunc(when.Vars(), func(v *lang.Var) bool {
			return slices.Contains([]string{"age", "now", "size"}, strings.TrimPrefix(v.Name, "file."))
		})
	}
	return t
}

func (t trasher) Plan(run *step.Run, files []*step.File) error {
	for _, f := range files {
		if t.expires {
			f.Expire()
		}
		if err := run.Discard(f); err != nil {
			run.Drop(f, err)
		}
	}
	return nil
}

// Rehearse lets the planner see a file that this run moves and the next would trash.
func (t trasher) Rehearse(run *step.Run, files []*step.File) error { return t.Plan(run, files) }
