package jobs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"filemill/pipeline/scope"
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

// mostSteps bounds a job, since jobs that use each other can multiply.
const mostSteps = 10_000

// steps compiles a list of steps, as children of the Builder's Node. at is where the list should be.
func (w *compilation) steps(list *option.Node, at option.Pos) (nodes []*step.Node) {
	if len(list.Many()) == 0 {
		w.b.Refuse(at, "there are no steps here: add `steps:` and, below it, a line such as `- rename: \"{date}_{name}\"`")
	}
	var ending *step.Node // the step before, if no file gets past it
	for _, n := range list.Many() {
		if n.Shape == option.Scalar {
			n = mapOf(n.Pos, option.Pair{Key: n, Value: &option.Node{Pos: n.Pos}})
		}
		if len(w.job.Nodes) > mostSteps {
			break
		}
		node, err := w.step(n)
		if w.b.Add(err) {
			continue
		}
		if w.job.Nodes = append(w.job.Nodes, node); len(w.job.Nodes) == mostSteps+1 {
			w.b.Refuse(node.Pos, "the job has more than %d steps, counting those of the jobs that it uses", mostSteps)
		}
		if ending != nil {
			w.b.Refuse(node.Pos, "no file comes to this step, because the %s before it ends the job for all: change their order, or give that step a `when`", ending.Name)
		}
		nodes, ending = append(nodes, node), nil
		if n.Get("when") == nil && (node.Stop || node.Ends) {
			ending = node
		}
	}
	return nodes
}

// withFollower adds a step that prints the records, if a job ends in one that only makes them, as extract does.
func (w *compilation) withFollower(nodes []*step.Node) []*step.Node {
	if len(nodes) == 0 || w.b.Mistakes() != nil {
		return nodes
	}
	last := nodes[len(nodes)-1]
	action, _ := w.Actions.Find(last.Name)
	if action.Then == "" {
		return nodes
	}
	options := mapOf(last.Pos, option.PairOf("to", &option.Node{Shape: option.Scalar, Text: "-", Pos: last.Pos}))
	follower := w.steps(mapOf(last.Pos, option.PairOf(action.Then, options)), last.Pos)
	if len(follower) > 0 && !last.PerRecord() {
		follower[0].When, follower[0].Stop, last.Stop = last.When, last.Stop, false
	}
	return append(nodes, follower...)
}

func (w *compilation) step(n *option.Node) (*step.Node, error) {
	action, pair, err := w.actionIn(n)
	if err = cmp.Or(strayRescue(n), err); err != nil {
		return nil, err
	}
	options, set := action.Declared()
	var k stepKeys
	if err := w.decode(n, pair, set, k.declare()); err != nil {
		return nil, err
	}
	b, parent := w.b, w.b.Node
	node := &step.Node{Name: action.Name, Pos: pair.Key.Pos, Parent: parent, Stop: k.stop, Rescue: parent.Rescue, OfEntries: parent.OfEntries, Rescues: parent.Rescues}
	before := b.Scope.Inner()
	b.Node, b.When, b.Scope.Read, b.Scope.Constants = node, k.when, 0, nil
	node.Step = options.Build(b)
	told := n.String() + w.Config.defaults(action.Name).String()
	if node.Holds { // The steps inside have recipes of their own.
		told, b.Scope.Constants = k.when.Value, nil
	}
	// The condition sees the names from before the step. What it is about depends on what the step takes.
	after := b.Scope
	switch b.Scope = before; node.Takes {
	case step.Files:
		node.When = b.Condition(k.when, scope.OfFiles)
	case step.Records, step.AllRecords:
		node.When = b.Condition(k.when, scope.FactsFirst)
	case step.OwnWhen:
	}
	node.Reads, node.Fields = b.Scope.Read, after.Fields()
	node.Recipe = w.recipe(fmt.Sprintf("%s %q %s %v %s %d %s", told, b.Scope.Constants, b.Zone, b.Header, b.Encoding, b.DateOrder, b.OCR))
	b.Node, b.Scope = parent, after
	return node, nil
}

// recipe returns a number for what a step is told, which no other step of the job has.
func (w *compilation) recipe(told string) uint64 {
	w.recipes[told]++
	return xxh3.HashStringSeed(told, uint64(w.recipes[told]))
}

// decode sets the options of a step's action, and the keys that stand beside it.
func (w *compilation) decode(n *option.Node, action option.Pair, inside, beside *option.Set) error {
	if err := errors.Join(misplaced(n, action, inside, beside), w.Config.apply(action.Key.Text, inside)); err != nil {
		return err
	}
	for _, spec := range inside.Specs {
		if spec.MayBeBeside {
			beside.Specs = append(beside.Specs, spec)
		}
	}
	if _, isHolder := holders(nil).Find(action.Key.Text); isHolder { // Its value is its one option, even if that is a map.
		action.Value = mapOf(action.Value.Pos, option.Pair{Key: action.Key, Value: action.Value})
	}
	return errors.Join(beside.Decode("a step", withoutKeys(n, []string{action.Key.Text})), inside.Decode(action.Key.Text, action.Value))
}

// actionIn returns the action of a step, and the pair that names it.
func (w *compilation) actionIn(n *option.Node) (action step.Action, pair option.Pair, err error) {
	all := slices.Concat(w.Actions, holders(w))
	for _, p := range n.Pairs {
		if a, ok := all.Find(p.Key.Text); ok && pair.Key != nil {
			return action, pair, p.Key.Pos.Errorf("a step has one action, and this one has %s already: start a new step, with `- %s`", pair.Key.Text, p.Key.Text)
		} else if ok {
			action, pair = a, p
		}
	}
	if pair.Key == nil {
		err = noAction(n, all)
	}
	return action, pair, err
}

func noAction(n *option.Node, all step.Registry) error {
	for _, p := range n.Pairs {
		if p.Key.Text == "move" {
			return p.Key.Pos.Errorf("there is no move: rename also moves, as in `rename: \"folder/\"`")
		}
		if StepKeys().Find(p.Key.Text) == nil {
			return option.Unknown(p.Key, "action", "", all.Names())
		}
	}
	return n.Pos.Errorf("this step has no action: `when` and `stop` go beside one, in the same item, with no dash of their own")
}

// misplaced finds keys that are indented one level too far, or one too little.
func misplaced(n *option.Node, action option.Pair, inside, beside *option.Set) error {
	for _, p := range n.Pairs {
		if spec := inside.Find(p.Key.Text); spec != nil && !spec.MayBeBeside && beside.Find(p.Key.Text) == nil && p.Key != action.Key {
			return p.Key.Pos.Errorf("%[1]s is an option of %[2]s: indent it under %[2]s, or write `%[2]s: {%[1]s: ...}`", p.Key.Text, action.Key.Text)
		}
	}
	for _, p := range action.Value.Pairs {
		if beside.Find(p.Key.Text) != nil && inside.Find(p.Key.Text) == nil && action.Key.Text != "steps" {
			return p.Key.Pos.Errorf("%s belongs to the step: line it up with %s", p.Key.Text, action.Key.Text)
		}
	}
	return nil
}

// strayRescue refuses an on_error in a step, or among its action's options.
func strayRescue(n *option.Node) error {
	for _, p := range n.Pairs {
		for _, q := range append([]option.Pair{p}, p.Value.Pairs...) {
			if q.Key.Text == "on_error" && p.Key.Text != "with" {
				return q.Key.Pos.Errorf("on_error is for the whole job: put it at the job's top, lined up with `steps`")
			}
		}
	}
	return nil
}

// strayActions refuses an action at the top of a job.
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
