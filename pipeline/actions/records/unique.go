package records

import (
	"cmp"
	"fmt"

	"filemill/pipeline/flow"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/option"
	"filemill/rules/records/table"
	"filemill/rules/records/unique"
	"filemill/rules/value"
)

// Unique returns the action unique.
func Unique() step.Action {
	return step.Action{
		Name:    "unique",
		Summary: "Keep one record of each key, over all files",
		Example: "filemill unique contacts --key email --keep last --as csv",
		First:   "extract",
		Then:    "format",
		New:     func() step.Options { return &uniqueOptions{keep: "first"} },
	}
}

type uniqueOptions struct {
	key  []option.Text
	keep string
}

func (o *uniqueOptions) Declare(s *option.Set) {
	s.List(&o.key, "key", "The columns that tell records apart; by default, all").Short()
	s.Choice(&o.keep, "keep", "Which record of a key stays", "first", "last")
}

func (o *uniqueOptions) Build(b *step.Builder) step.Step {
	s := &uniquer{last: o.keep == "last"}
	for _, name := range o.key {
		s.key = append(s.key, flow.Key(b, name))
		b.KeepModelOut(name, s.key[len(s.key)-1].Expr)
	}
	b.Scope.Pooled = true
	b.Sift(&scope.Filter{Pos: b.Node.Pos, Idle: "this unique can have no effect, because no later step takes its records: " +
		"add format after it, or use dedupe for files that are the same"})
	return s
}

type uniquer struct {
	key      []table.Column
	last     bool
	outcomes step.Memo[[]unique.Outcome]
}

// Plan reads all the records at once, to learn which go. The others are read again when a later step asks.
func (s *uniquer) Plan(c *step.Context, b step.Batch) error {
	parts := flow.InOrder(c, flow.Parts(c, step.Batch{Files: b.Files}))
	key := c.KeyOfAll(parts)
	outcomes, err := s.outcomes.Get(key, func() ([]unique.Outcome, error) { return s.sift(c, parts, b.Where) })
	if err != nil {
		c.DropAll(parts, err)
		return c.Ctx.Err()
	}
	for i, part := range parts {
		outcome := outcomes[i]
		if outcome.Err != nil {
			c.Drop(part, outcome.Err)
			continue
		}
		flow.With(part, flow.Of(c, part).With(outcome.Records), step.KeyOf([2]uint64{key, uint64(i)}))
		flow.HandOn(part)
		for _, f := range part.Members() {
			f.Touch()
		}
		if outcome.Differing > 0 {
			warnOfDiffering(c, part, parts[outcome.KeptIn], outcome)
		}
	}
	return nil
}

func (s *uniquer) sift(c *step.Context, parts []*tree.File, where *lang.Expr) ([]unique.Outcome, error) {
	columns, unknown := flow.ColumnsOf(c, parts), flow.Expect(flow.Needs(s.key...), c.Node.Names, len(parts))
	inputs := make([]unique.Input, len(parts))
	for i, part := range parts {
		inputs[i] = unique.Input{Records: flow.Of(c, part), Env: columns.Env(part.Frozen())}
	}
	outcomes, err := (&unique.Rules{Key: s.key, Where: where, Last: s.last, Saw: unknown.Saw}).Apply(c.Ctx, inputs, flow.Scratch(c))
	if err = cmp.Or(unknown.Fault(), err); err == nil {
		unknown.Warn(c, parts)
	}
	return outcomes, err
}

func warnOfDiffering(c *step.Context, part, keptIn *tree.File, o unique.Outcome) {
	path, kept := "", fmt.Sprintf("line %d", o.KeptLine)
	if !part.IsGroup() {
		path = part.Source.Path()
	}
	if keptIn != part {
		kept += " of " + keptIn.Source.Name()
	}
	message := "this record is dropped for its key, although it differs from the one that is kept, at " + kept
	if o.Differing > 1 {
		message += "; the same goes for " + value.Counted(int64(o.Differing-1), "more record", "more records")
	}
	c.Remark(path, o.Line, "differing_record", message)
}
