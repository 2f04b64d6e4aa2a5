package lang

import (
	"github.com/expr-lang/expr/ast"

	"filemill/rules/value"
)

func (l *lowerer) lowerUnary(n *ast.UnaryNode) term {
	if n.Operator == "-" || n.Operator == "+" {
		x := l.lower(n.Node)
		sign := constant(1)
		if n.Operator == "-" {
			sign = constant(-1)
		}
		return l.apply2(n, arithmetic{"*", l.dates()}.apply, x, sign).of(resultKind("*", x.kind, value.Number))
	}
	// The parser gives "not in" and its like the place of their operator.
	if inner, ok := n.Node.(*ast.BinaryNode); ok && inner.Location() == n.Location() {
		return l.lowerComparison(inner, true)
	}
	return boolean(&ast.UnaryNode{Operator: "not", Node: l.lowerTest(n.Node).node})
}

func boolean(node ast.Node) term { return term{node: opaque(node), kind: value.Bool, boolean: true} }

func (l *lowerer) lowerBinary(n *ast.BinaryNode) term {
	switch n.Operator {
	case "and", "&&", "or", "||":
		return boolean(&ast.BinaryNode{Operator: n.Operator, Left: l.lowerTest(n.Left).node, Right: l.lowerTest(n.Right).node})
	case "??":
		return l.fallBack(n.Left, n.Right, func(x operand) bool { return !valueOf(x).IsBlank() })
	case "..":
		return l.apply2(n, span, l.lower(n.Left), l.lower(n.Right)).of(value.JSON)
	case "+", "-", "*", "/", "%", "**", "^":
		return l.lowerArithmetic(n)
	default:
		return l.lowerComparison(n, false)
	}
}

func (l *lowerer) lowerArithmetic(n *ast.BinaryNode) term {
	l.checkUnquotedDate(n)
	a, b := l.lower(n.Left), l.lower(n.Right)
	if n.Operator == "+" && meantAsText(a, b) {
		t := l.apply2(n, join, a, b).of(value.Text)
		t.joins = true
		return t
	}
	if (n.Operator == "+" || n.Operator == "-") && a.kind != b.kind {
		l.checkBareNumber(n, a, b)
	}
	return l.apply2(n, arithmetic{n.Operator, l.dates()}.apply, a, b).of(resultKind(n.Operator, a.kind, b.kind))
}

// meantAsText reports whether a + b joins, whatever digits the two may hold.
func meantAsText(a, b term) bool {
	if a.ref.isPathPart() && b.kind == value.Text || b.ref.isPathPart() && a.kind == value.Text {
		return true
	}
	return a.joins || b.joins
}

// lowerComparison lowers the operators that give true or false. All of them,
// negated or not, are false of a missing value.
func (l *lowerer) lowerComparison(n *ast.BinaryNode, negated bool) term {
	l.checkNegation(n)
	l.testing++
	defer func() { l.testing-- }()
	if bounds, ok := n.Right.(*ast.BinaryNode); ok && n.Operator == "in" && bounds.Operator == ".." {
		return l.lowerBetween(n.Left, bounds, negated)
	}
	if table := l.tableNamed(n.Right); table != nil && n.Operator == "in" {
		return l.lowerHasKey(table, n.Left, negated)
	}
	a, b := l.lower(n.Left), l.lower(n.Right)
	l.checkComparison(n, a, b)
	if a.fixed && a.operand == nil {
		a, b = b, a
	}
	if b.fixed && b.operand == nil && (n.Operator == "==" || n.Operator == "!=") {
		want := n.Operator == "=="
		return boolean(call(func(x operand) bool { return valueOf(x).IsBlank() == want }, a.node))
	}
	if holds, ok := orderings(n.Operator); ok {
		return l.lowerOrdering(holds, a, b)
	}
	holds := l.search(n, a, b)
	test := func(x, y operand) bool { return x != nil && y != nil && holds(x, y) != negated }
	return boolean(call(test, a.node, b.node))
}

func (l *lowerer) lowerOrdering(holds outcomes, a, b term) term {
	if a.fixed && !b.fixed {
		a, b, holds = b, a, holds.mirrored()
	}
	c := comparison{holds, l.dates()}
	if b.fixed {
		return boolean(call(c.against(valueOf(b.operand)), a.node))
	}
	return boolean(call(func(x, y operand) bool { return c.test(valueOf(x), valueOf(y)) }, a.node, b.node))
}

// lowerBetween lowers x in 1..10 with no list of the numbers between.
func (l *lowerer) lowerBetween(x ast.Node, bounds *ast.BinaryNode, negated bool) term {
	operator, low, high := "and", more|same, less|same
	if negated {
		operator, low, high = "or", less, more
	}
	return l.naming(l.lower(x), func(x term) term {
		from, to := l.lowerOrdering(low, x, l.lower(bounds.Left)), l.lowerOrdering(high, x, l.lower(bounds.Right))
		return boolean(&ast.BinaryNode{Operator: operator, Left: from.node, Right: to.node})
	})
}
