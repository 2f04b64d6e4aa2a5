package records

import (
	"slices"

	"filemill/pipeline/flow"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/rules/records/table"
)

// overCounts turns columns to the rows that count_by makes: the groups, then count.
func (s *shape) overCounts() {
	if len(s.columns) == 0 {
		s.columns = append(slices.Clone(s.groups), table.Column{Name: countColumn})
	}
	for i, c := range s.columns {
		if s.template == nil && (indexOfColumn(s.groups, c.Name) >= 0 || c.Name == countColumn) {
			s.columns[i] = table.Column{Name: c.Name, From: c.Name}
		}
	}
}

func (s *shape) checkCounted(b *step.Builder) {
	for _, c := range slices.Concat(s.columns, s.keys) {
		for _, name := range flow.Reads(c) {
			if indexOfColumn(s.groups, name) < 0 && name != countColumn && !isConstant(b, name) {
				b.Refuse(b.Node.Pos, "after count_by, a row has only count and what it counts by: add %q to count_by, or leave it out", name)
			}
		}
	}
}

func isConstant(b *step.Builder, name string) bool {
	v, ok := b.Scope.Lookup(name)
	return ok && v.Traits&scope.OfFile == 0
}

// orderCounts puts the most frequent first, unless sort says otherwise, and settles ties by value.
func (s *shape) orderCounts() {
	if len(s.keys) == 0 {
		s.keys, s.descending = []table.Column{{From: countColumn}}, []bool{true}
	}
	for _, group := range s.groups {
		s.keys, s.descending = append(s.keys, table.Column{From: group.Name}), append(s.descending, false)
	}
}
