package jobs

import (
	"errors"
	"slices"

	"filemill/pipeline/step"
	"filemill/rules/option"
)

// Group is the options that a one-step command has from one owner.
type Group struct {
	Action string // "" for the job's own keys
	Specs  []*option.Spec
}

// OneStepOptions returns what the one-step form of an action takes: its own
// options, those of the action that follows it, and the keys that choose files.
// A name that two of them have stands in both groups and sets both.
func OneStepOptions(actions step.Registry, a step.Action) []Group {
	_, own := a.Declared()
	groups := []Group{{Action: a.Name, Specs: own.Specs}}
	if next, ok := actions.Find(a.Then); ok {
		_, set := next.Declared()
		groups = append(groups, Group{Action: next.Name, Specs: set.Specs})
	}
	choosing := slices.DeleteFunc(Keys().Specs, func(s *option.Spec) bool {
		return slices.Contains([]string{"description", "input", "vars", "steps"}, s.Name)
	})
	return append(groups, Group{Specs: choosing})
}

// OneStep returns the job that runs a alone, with options, a map, from the folder dir.
func OneStep(actions step.Registry, a step.Action, options *option.Node, dir string) (Definition, error) {
	groups := OneStepOptions(actions, a)
	job, steps := mapOf(options.Pos), &option.Node{Shape: option.List}
	var known []string
	for _, g := range groups {
		given := mapOf(options.Pos)
		for _, spec := range g.Specs {
			known = append(known, spec.Name)
			if i := slices.IndexFunc(options.Pairs, func(p option.Pair) bool { return p.Key.Text == spec.Name }); i >= 0 {
				given.Pairs = append(given.Pairs, options.Pairs[i])
			}
		}
		if g.Action == "" {
			job.Pairs = given.Pairs
		} else {
			steps.Items = append(steps.Items, mapOf(options.Pos, option.PairOf(g.Action, given)))
		}
	}
	job.Pairs = append(job.Pairs, option.PairOf("steps", steps))
	var errs []error
	for _, p := range options.Pairs {
		if !slices.Contains(known, p.Key.Text) {
			errs = append(errs, option.Unknown(p.Key, "option", "of "+a.Name, known))
		}
	}
	return Definition{Name: a.Name, Dir: dir, Tree: job, OneStep: true}, errors.Join(errs...)
}
