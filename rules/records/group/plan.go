package group

import (
	"slices"
	"time"

	"filemill/rules/lang"
	"filemill/rules/value"
)

// plan is what one run does with each record.
type plan struct {
	keys  int
	spell func(value.Value) string // equal for equal keys
	calls []*call
	zone  *time.Location
}

// keyOf returns the text by which a key, or a value under distinct, equals another.
func keyOf(v value.Value) string {
	switch {
	case v.Kind() == value.Number:
		return value.Shortest(v.String())
	case v.IsBlank():
		return ""
	default:
		return v.String()
	}
}

// call is a lang.Call, with what all the workers of a run share about it.
type call struct {
	lang.Call
	column int // of its argument in a record; -1 for count()
	// list tells its values from those of other calls. Percentiles of one
	// argument share a list, and only the first of them fills it.
	list  int
	fills bool
	seen  *evidence
}

// arguments returns the different arguments of calls.
func arguments(calls []lang.Call) []*lang.Expr {
	var all []*lang.Expr
	for _, c := range calls {
		if c.Argument != nil && indexOf(all, c.Argument) < 0 {
			all = append(all, c.Argument)
		}
	}
	return all
}

func indexOf(all []*lang.Expr, e *lang.Expr) int {
	return slices.IndexFunc(all, func(have *lang.Expr) bool { return have.String() == e.String() })
}

func newPlan(keys int, calls []lang.Call, zone *time.Location) *plan {
	p, all := &plan{keys: keys, zone: zone}, arguments(calls)
	for i, written := range calls {
		c := &call{Call: written, column: -1, list: i, seen: new(evidence)}
		if c.Argument != nil {
			c.column = keys + indexOf(all, c.Argument)
		}
		if at := slices.IndexFunc(p.calls, func(have *call) bool { return have.Function == c.Function && have.column == c.column }); at >= 0 {
			c.list, c.seen = at, p.calls[at].seen
		} else {
			c.fills = c.Function == lang.Percentile || c.Function == lang.Distinct
		}
		p.calls = append(p.calls, c)
	}
	return p
}

// newGroups returns a tally with an accumulator for each key and then each call.
// values, where percentile and distinct count, is nil for a tally that only merges.
func (p *plan) newGroups(values *tally) *tally {
	t := new(tally)
	for range p.keys {
		t.accumulators = append(t.accumulators, new(chooser))
	}
	for _, c := range p.calls {
		var a accumulator
		switch c.Function {
		case lang.Count, lang.CountTrue:
			a = &counter{onlyTrue: c.Function == lang.CountTrue}
		case lang.Sum, lang.Average:
			a = &adder{call: c}
		case lang.Min, lang.Max:
			a = &extreme{call: c, zone: p.zone}
		case lang.First, lang.Last:
			a = &chooser{last: c.Function == lang.Last}
		case lang.Percentile, lang.Distinct:
			a = &lister{call: c, groups: &t.index, values: values}
		}
		t.accumulators = append(t.accumulators, a)
	}
	return t
}

// newValues returns a tally of how often each value of a list occurs.
func newValues() *tally { return &tally{accumulators: []accumulator{new(counter)}} }
