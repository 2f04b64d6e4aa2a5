package group

import (
	"fmt"
	"slices"
	"strings"

	"filemill/rules/lang"
	"filemill/rules/value"
)

// rowMaker works out Set from the results of a group's calls.
type rowMaker struct {
	*Rules
	machine lang.Machine
	calls   int
	schemas []*value.Schema // for each total: the calls, By, and the totals before it
	record  value.Record
}

func newRowMaker(r *Rules) *rowMaker {
	var names []string
	for _, c := range r.calls() {
		names = append(names, c.Column)
	}
	m := &rowMaker{Rules: r, calls: len(names)}
	names = append(names, r.names()...)
	for i := range r.Set {
		m.schemas = append(m.schemas, &value.Schema{Names: names[:m.calls+len(r.By)+i]})
	}
	return m
}

// row takes a group's keys and results, and returns By, Set and By again.
func (m *rowMaker) row(results []value.Value) ([]value.Value, error) {
	keys, rec := results[:len(m.By)], &m.record
	rec.Values = append(append(rec.Values[:0], results[len(keys):]...), keys...)
	for i, total := range m.Set {
		rec.Schema = m.schemas[i]
		v, err := m.machine.Eval(total.Expr.Outside, m.Env, rec)
		if err != nil {
			return nil, m.inGroup(keys, err)
		}
		rec.Values = append(rec.Values, orNull(v))
	}
	rec.Values = append(rec.Values, keys...)
	return rec.Values[m.calls:], nil
}

func (m *rowMaker) inGroup(keys []value.Value, err error) error {
	if len(keys) == 0 {
		return err
	}
	described := slices.Clone(m.By)
	for i, key := range keys {
		described[i] += " " + value.Quote(key.String())
	}
	return fmt.Errorf("in the group with %s: %w", strings.Join(described, " and "), err)
}

// orNull keeps a missing value's column in an output that would leave it out.
func orNull(v value.Value) value.Value {
	if v.IsMissing() {
		return value.OfNull()
	}
	return v
}
