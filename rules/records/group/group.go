// Package group works out totals over the records that share a key, in bounded memory.
//
// Each worker tallies its own chunk. The tallies are merged in the records'
// order, and spill to scratch space as sorted runs when they outgrow the budget.
// The values that a percentile or distinct needs are counted in the same way,
// each under a key of its own, so that they come back in order beside their group.
package group

import (
	"context"
	"slices"
	"time"

	"filemill/rules/lang"
	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// Total is one column of set.
type Total struct {
	Name string
	Expr *lang.Totals
}

// Rules are the options of a group step.
type Rules struct {
	By     []string
	Set    []Total
	Zone   *time.Location
	Env    lang.Env // for the variables outside the calls
	Budget int      // bytes to hold before spilling to scratch space; 0 for the default
}

// Arguments returns what must be picked from each record, after the keys.
func (r *Rules) Arguments() []table.Column {
	var columns []table.Column
	for _, e := range arguments(r.calls()) {
		c := table.Column{Name: e.String(), Expr: e}
		if name, ok := e.Bare(); ok && len(e.Columns()) > 0 {
			c.From = name
		}
		columns = append(columns, c)
	}
	return columns
}

// calls returns the different calls in Set.
func (r *Rules) calls() []lang.Call {
	var calls []lang.Call
	for _, total := range r.Set {
		for _, c := range total.Expr.Calls {
			if !slices.ContainsFunc(calls, func(have lang.Call) bool { return have.Column == c.Column }) {
				calls = append(calls, c)
			}
		}
	}
	return calls
}

func (r *Rules) names() []string {
	names := slices.Clone(r.By)
	for _, total := range r.Set {
		names = append(names, total.Name)
	}
	return names
}

// Rows returns one record for each key of src, with the columns By and Set,
// sorted by the keys. With no By there is always one. The records of src are
// the values of By followed by those of Arguments.
//
// Keys are equal if they print the same, but typed numbers go by their value
// and all blanks are one key. A row spells its key as the first record did.
func (r *Rules) Rows(src stream.Source, space scratch.Space) stream.Source {
	schema := &value.Schema{Names: slices.Concat(r.names(), r.By)} // Sort takes its keys off the end.
	unsorted := stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		p := newPlan(len(r.By), r.calls(), r.Zone)
		p.spell = keyOf
		return p.run(ctx, src, space, r.Budget, sink, schema, newRowMaker(r).row)
	})
	return table.Sort(unsorted, space, table.Order{Descending: make([]bool, len(r.By)), Zone: r.Zone, Budget: r.Budget})
}

// Count returns one record for each different record of src, whose columns are
// names, with one more column, total, for how often it occurs. Values are the
// same if they print the same. The order is arbitrary but repeatable.
func Count(src stream.Source, space scratch.Space, names []string, total string) stream.Source {
	schema := &value.Schema{Names: append(slices.Clone(names), total)}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		p := newPlan(len(names), []lang.Call{{Function: lang.Count}}, nil)
		p.spell = value.Value.String
		return p.run(ctx, src, space, 0, sink, schema, func(results []value.Value) ([]value.Value, error) { return results, nil })
	})
}
