package records

import (
	"slices"
	"strings"

	"filemill/pipeline/flow"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/rules/lang"
	"filemill/rules/option"
	"filemill/rules/records/table"
)

const (
	countColumn   = "count"
	summaryColumn = "summary"
)

// shape is what format makes of records before it writes them.
type shape struct {
	columns    []table.Column // empty: all of the record's
	template   *lang.Template
	groups     []table.Column // of count_by
	keys       []table.Column // of sort
	descending []bool
	sorts      int          // how many of keys the job states
	limit      int          // -1: none
	summary    *scope.Field // of an earlier summarize step
	names      bool         // each row names its file

	*demand
}

func newShape(b *step.Builder, o *formatOptions) *shape {
	s := &shape{limit: o.limit, sorts: len(o.sort), summary: b.Scope.Field(summaryColumn)}
	s.template = b.Template(o.template, scope.OfRecords)
	if o.template.Given && len(o.columns) > 0 {
		b.Refuse(o.template.Pos, "template already says what to write: leave columns out")
	}
	s.columns = flow.Listed(b, o.columns)
	if s.template != nil {
		s.columns = []table.Column{{Name: "text", Template: s.template}}
	}
	for _, key := range o.countBy {
		s.groups = append(s.groups, s.key(b, key))
		if table.Fold(key.Value) == countColumn {
			b.Refuse(key.Pos, "count_by makes a column named count: give this one another name with extract's set")
		}
	}
	if len(s.groups) > 0 {
		s.overCounts()
	}
	for _, key := range o.sort {
		name, down := strings.CutPrefix(strings.TrimSpace(key.Value), "-")
		key.Value = name
		s.keys, s.descending = append(s.keys, s.key(b, key)), append(s.descending, down)
	}
	if len(s.columns) == 0 && s.summary != nil {
		b.Scope.Read |= scope.FromModel // The summary is written, so it need not be printed.
	}
	if len(s.groups) > 0 {
		s.checkCounted(b)
		s.demand = demandOf(b, s.groups, nil)
		s.orderCounts()
	} else {
		s.demand = demandOf(b, s.columns, s.keys)
	}
	return s
}

// key is one of columns, an expression with a call in it, or a name.
func (s *shape) key(b *step.Builder, key option.Text) table.Column {
	if at := indexOfColumn(s.columns, key.Value); at >= 0 && s.template == nil {
		return s.columns[at]
	}
	return flow.Key(b, key)
}

func indexOfColumn(columns []table.Column, name string) int {
	return slices.IndexFunc(columns, func(c table.Column) bool { return table.Fold(c.Name) == table.Fold(name) })
}
