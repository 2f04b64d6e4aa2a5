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
// options, those of the actions that go before and after it, and the keys that
// choose files. Where two of them have one name, see OneStep.
func OneStepOptions(actions step.Registry, a step.Action) []Group {
	var groups []Group
	for _, name := range []string{a.Name, a.First, a.Then} {
		if action, ok := actions.Find(name); ok {
			_, set := action.Declared()
			// The name is the job's, whose encoding leaves the files that are UTF-8 alone.
			specs := slices.DeleteFunc(set.Specs, func(s *option.Spec) bool { return s.Name == encodingKey })
			groups = append(groups, Group{Action: name, Specs: specs})
		}
	}
	choosing := slices.DeleteFunc(Keys().Specs, func(s *option.Spec) bool {
		return slices.Contains([]string{"description", "input", "vars", "steps", "on_error"}, s.Name)
	})
	return append(groups, Group{Specs: choosing})
}

// OneStep returns the job that runs a alone, with options, a map, from the folder dir.
// A name belongs to the first group that has it. It also sets a later group's
// option that goes with another which is given, as `key` goes with `mode`.
func OneStep(actions step.Registry, a step.Action, options *option.Node, dir string) (Definition, error) {
	job, steps := mapOf(options.Pos), &option.Node{Shape: option.List}
	var known []string
	for _, g := range OneStepOptions(actions, a) {
		given := mapOf(options.Pos)
		for _, spec := range g.Specs {
			i := slices.IndexFunc(options.Pairs, func(p option.Pair) bool { return p.Key.Text == spec.Name })
			if i >= 0 && (!slices.Contains(known, spec.Name) || options.Get(spec.OnlyWith) != nil) {
				given.Pairs = append(given.Pairs, options.Pairs[i])
			}
			known = append(known, spec.Name)
		}
		switch item := mapOf(options.Pos, option.PairOf(g.Action, given)); {
		case g.Action == "":
			job.Pairs = given.Pairs
		case g.Action != a.First:
			steps.Items = append(steps.Items, item)
		case len(given.Pairs) > 0:
			steps.Items = slices.Insert(steps.Items, 0, item)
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
