package group

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// defaultBudget leaves room for the workers and for the sort that follows.
const defaultBudget = 5 << 20

// rowFunc makes a row of a group's keys and the results of its calls.
type rowFunc func(results []value.Value) ([]value.Value, error)

// run reads all of src, and then hands sink a row for each group, in an order that only the keys decide.
func (p *plan) run(ctx context.Context, src stream.Source, space scratch.Space, budget int, sink stream.Sink, schema *value.Schema, row rowFunc) error {
	groups, values, err := p.gather(ctx, src, space, cmp.Or(budget, defaultBudget))
	if err != nil {
		return err
	}
	return stream.Serial(ctx, sink, stream.Header{Schema: schema}, func(emit stream.Emit) error {
		results, out := make([]value.Value, p.keys+len(p.calls)), value.Record{Schema: schema}
		for groups.more() {
			if err := p.nextResults(groups, values, results); err != nil {
				return err
			}
			if out.Values, err = row(results); err != nil {
				return err
			}
			if err := emit(&out); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *plan) gather(ctx context.Context, src stream.Source, space scratch.Space, budget int) (groups, values *merger, err error) {
	if p.keys > 0 && slices.ContainsFunc(p.calls, func(c *call) bool { return c.fills }) {
		budget /= 2 // Both stores may fill.
	}
	ofGroups := newStore(func() *tally { return p.newGroups(nil) }, space, budget)
	ofValues := newStore(newValues, space, budget)
	if p.keys == 0 {
		ofGroups.held.group("")
	}
	err = src.Run(ctx, stream.Sink{Worker: func() stream.Worker { return p.newWorker(ofGroups, ofValues) }})
	if err == nil {
		groups, err = ofGroups.finish(ctx)
	}
	if err == nil {
		values, err = ofValues.finish(ctx)
	}
	return groups, values, err
}

// nextResults fills results with the next group's keys and the results of its calls.
func (p *plan) nextResults(groups, values *merger, results []value.Value) error {
	one, err := groups.next()
	if err != nil {
		return err
	}
	for i, a := range one.accumulators {
		if results[i], err = a.result(0); err != nil {
			return fmt.Errorf("%s: %w", p.calls[i-p.keys].Source, err)
		}
	}
	for list, c := range p.calls {
		if c.fills {
			if err := p.readList(list, one, values, results[p.keys:]); err != nil {
				return err
			}
		}
	}
	return nil
}
