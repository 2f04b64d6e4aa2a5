package lang

import (
	"fmt"

	"github.com/expr-lang/expr/ast"

	"filemill/rules/value"
)

func functionsOverGroup() map[string]Function {
	return map[string]Function{
		"count": Count, "sum": Sum, "avg": Average, "mean": Average, "min": Min, "max": Max,
		"median": Percentile, "percentile": Percentile, "distinct": Distinct, "first": First, "last": Last,
	}
}

// totalCalled returns the name and arguments of a call that group would work
// out over its records. shared says that expr has a function of that name for lists.
func totalCalled(node ast.Node) (name string, args []ast.Node, shared, ok bool) {
	switch n := node.(type) {
	case *ast.BuiltinNode:
		name, args, shared = n.Name, n.Arguments, true
	case *ast.CallNode:
		name, args = n.Callee.String(), n.Arguments
	default:
		return "", nil, false, false
	}
	_, ok = functionsOverGroup()[name]
	return name, args, shared, ok && (!shared || len(args) <= 1)
}

// lowerTotal lowers or refuses such a call. It reports false for any other
// node, and for a call that may be about a list.
func (l *lowerer) lowerTotal(node ast.Node) (term, bool) {
	name, args, shared, ok := totalCalled(node)
	switch {
	case !ok:
		return term{}, false
	case l.totals != nil:
		return l.lowerCallOverGroup(node, name, args), true
	case l.enclosing != nil:
		return l.refuse(node, "%s is inside another call over the group's records: work it out in a step before this one", node), true
	case !shared || len(args) == 0:
		return l.refuse(node, "%s works over many records: %s", name, groupAdvice(node)), true
	default:
		return term{}, false
	}
}

func groupAdvice(call ast.Node) string {
	return fmt.Sprintf("put it in the set of a group step, as in group: {set: {total: '%s'}}", call)
}

// lowerSubject lowers a call's first argument. Where group would take the call
// for a total, that must be a list: sum(amount) is never the amount itself.
func (l *lowerer) lowerSubject(n *ast.BuiltinNode) term {
	subject := l.lower(n.Arguments[0])
	if _, _, _, ok := totalCalled(n); !ok {
		return subject
	}
	const complaint = "%s is a single value, not a list; for the %s over many records, %s"
	name, advice := n.Name, groupAdvice(n)
	if subject.kind != value.Missing && subject.kind != value.JSON {
		return l.refuse(n, complaint, n.Arguments[0], name, advice)
	}
	return l.apply(n, func(x operand) operand {
		if isList(x) {
			return x
		}
		switch v := valueOf(x); {
		case v.IsBlank():
			return nil
		case v.Kind() != value.JSON:
			failf(complaint, shown(v), name, advice)
		}
		return x
	}, subject)
}
