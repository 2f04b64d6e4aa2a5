package lang

import "github.com/expr-lang/expr/ast"

// lowerLoop lowers all, filter, map and the others that run an expression for each item.
// The first of args is lowered already, as over.
func (l *lowerer) lowerLoop(name string, over term, args []ast.Node) term {
	items := l.apply(args[0], func(x operand) operand {
		if x == nil {
			return nil
		}
		return plainEach(listOf(x))
	}, over)
	return l.unlessMissing(items, func(items term) term {
		loop := &ast.BuiltinNode{Name: name, Arguments: []ast.Node{items.node}}
		for _, arg := range args[1:] {
			loop.Arguments = append(loop.Arguments, l.lowerLoopArgument(name, arg))
		}
		return term{node: opaque(loop)}
	})
}

func (l *lowerer) lowerLoopArgument(name string, arg ast.Node) ast.Node {
	body, isBody := arg.(*ast.PredicateNode)
	if isBody {
		l.loops++
		defer func() { l.loops-- }()
	}
	switch {
	case !isBody:
		return call(plain, l.lower(arg).node)
	case name == "map" || name == "reduce":
		return l.lower(body.Node).node
	case name == "groupBy" || name == "sortBy":
		return call(plain, l.lower(body.Node).node)
	default:
		return l.lowerTest(body.Node).node
	}
}

func plainEach(items []any) []any {
	converted := make([]any, len(items))
	for i, item := range items {
		converted[i] = plain(item)
	}
	return converted
}
