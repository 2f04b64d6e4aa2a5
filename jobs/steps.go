package jobs

import (
	"errors"
	"slices"

	"filemill/pipeline/step"
	"filemill/rules/option"
)

// stepKeys are the keys that stand beside any action.
type stepKeys struct {
	when option.Text
	stop bool
}

func (k *stepKeys) declare() *option.Set {
	set := &option.Set{}
	set.Text(&k.when, "when", "A condition: the step passes over the files that do not meet it")
	set.Bool(&k.stop, "stop", "End the job for the files that this step matched")
	return set
}

// StepKeys returns the declarations of the keys that stand beside an action.
func StepKeys() *option.Set { return new(stepKeys).declare() }

func (c Compiler) steps(b *step.Builder, list *option.Node, jobPos option.Pos) []Step {
	if len(list.Many()) == 0 {
		b.Refuse(jobPos, "the job has no steps: add `steps:` and, below it, a line such as `- rename: \"{date}_{name}\"`")
	}
	var steps []Step
	var last *Step // that no file gets past
	for _, n := range c.withFollower(list.Many()) {
		if n.Shape == option.Scalar {
			n = mapOf(n.Pos, option.Pair{Key: n, Value: &option.Node{Pos: n.Pos}})
		}
		s, err := c.step(b, n)
		if b.Add(err) {
			continue
		}
		if last != nil {
			b.Refuse(s.Pos, "no file comes to this step, because the %s before it ends the job for all: change their order, or give that step a `when`", last.Name)
		}
		if steps, last = append(steps, s), nil; n.Get("when") == nil && (s.Stop || b.Ends) {
			last = &s
		}
	}
	return steps
}

// withFollower has a job that ends in extract print its records.
func (c Compiler) withFollower(steps []*option.Node) []*option.Node {
	for _, a := range c.Actions {
		if n := len(steps); n > 0 && a.Then != "" && (steps[n-1].Get(a.Name) != nil || steps[n-1].Text == a.Name) {
			pos := steps[n-1].Pos
			options := mapOf(pos, option.PairOf("to", &option.Node{Shape: option.Scalar, Text: "-", Pos: pos}))
			follower := mapOf(pos, option.PairOf(a.Then, options))
			if when := steps[n-1].Get("when"); when != nil {
				follower.Pairs = append(follower.Pairs, option.PairOf("when", when))
			}
			return append(slices.Clone(steps), follower)
		}
	}
	return steps
}

func (c Compiler) step(b *step.Builder, n *option.Node) (Step, error) {
	pair, err := c.actionIn(n)
	if err != nil {
		return Step{}, err
	}
	action, _ := c.Actions.Find(pair.Key.Text)
	options, set := action.Declared()
	var k stepKeys
	beside := k.declare()
	if err := errors.Join(misplaced(n, pair, set, beside), c.Config.apply(action.Name, set)); err != nil {
		return Step{}, err
	}
	if err := errors.Join(beside.Decode("a step", withoutKeys(n, []string{action.Name})), set.Decode(action.Name, pair.Value)); err != nil {
		return Step{}, err
	}
	// The condition sees the variables from before the step, and the step may take it over.
	b.Pos, b.When, b.Stop, b.Ends = pair.Key.Pos, k.when, k.stop, false
	when, whenErr := b.TryCondition(k.when)
	s := Step{Step: options.Build(b), Name: action.Name, Pos: pair.Key.Pos}
	if s.Stop = b.Stop; !b.When.Given {
		return s, nil
	}
	s.When = when
	return s, whenErr
}

// actionIn returns the one pair of a step that names an action.
func (c Compiler) actionIn(n *option.Node) (option.Pair, error) {
	var found []option.Pair
	for _, p := range n.Pairs {
		if _, ok := c.Actions.Find(p.Key.Text); ok {
			found = append(found, p)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		second := found[1].Key
		return option.Pair{}, second.Pos.Errorf("a step has one action, and this one has %s already: start a new step, with `- %s`", found[0].Key.Text, second.Text)
	}
	for _, p := range n.Pairs {
		if p.Key.Text == "move" {
			return option.Pair{}, p.Key.Pos.Errorf("there is no move: rename also moves, as in `rename: \"folder/\"`")
		}
		if StepKeys().Find(p.Key.Text) == nil {
			return option.Pair{}, option.Unknown(p.Key, "action", "", c.Actions.Names())
		}
	}
	return option.Pair{}, n.Pos.Errorf("this step has no action: `when` and `stop` go beside one, in the same item, with no dash of their own")
}

// misplaced finds keys that are indented one level too far, or one too little.
func misplaced(n *option.Node, action option.Pair, inside, beside *option.Set) error {
	for _, p := range n.Pairs {
		if inside.Find(p.Key.Text) != nil && beside.Find(p.Key.Text) == nil && p.Key != action.Key {
			return p.Key.Pos.Errorf("%[1]s is an option of %[2]s: indent it under %[2]s, or write `%[2]s: {%[1]s: ...}`", p.Key.Text, action.Key.Text)
		}
	}
	for _, p := range action.Value.Pairs {
		if beside.Find(p.Key.Text) != nil && inside.Find(p.Key.Text) == nil {
			return p.Key.Pos.Errorf("%s belongs to the step: line it up with %s", p.Key.Text, action.Key.Text)
		}
	}
	return nil
}

func (c Compiler) strayActions(job *option.Node) error {
	for _, p := range job.Pairs {
		if _, ok := c.Actions.Find(p.Key.Text); ok {
			return p.Key.Pos.Errorf("%[1]s is a step: put it under `steps:`, as `- %[1]s: ...`", p.Key.Text)
		}
	}
	return nil
}

func withoutKeys(n *option.Node, keys []string) *option.Node {
	return mapOf(n.Pos, slices.DeleteFunc(slices.Clone(n.Pairs), func(p option.Pair) bool { return slices.Contains(keys, p.Key.Text) })...)
}

func mapOf(pos option.Pos, pairs ...option.Pair) *option.Node {
	return &option.Node{Shape: option.Map, Pos: pos, Pairs: pairs}
}
