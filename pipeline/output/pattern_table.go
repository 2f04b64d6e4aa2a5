package output

import (
	"slices"

	"filemill/pipeline/scope"
	"filemill/rules/lang"
)

// Lookups returns the tables that the pattern looks into with a plain variable for a key.
func (p *Pattern) Lookups() (all []lang.Lookup) {
	for _, q := range p.parts {
		if q.Expr != nil {
			all = append(all, q.Expr.Lookups()...)
		}
	}
	return all
}

// NeedsMoreThanPath reports whether it takes the file itself, and not only its path, to work the pattern out.
func (p *Pattern) NeedsMoreThanPath() bool {
	return slices.ContainsFunc(p.parts, func(q part) bool {
		return q.Expr != nil && slices.ContainsFunc(q.Expr.Vars(), func(v *lang.Var) bool {
			return v.Traits&(scope.OfFile|scope.IsSeq|scope.IsClock) != 0 && v.Traits&(scope.FromName|scope.FromFolder) == 0
		})
	})
}
