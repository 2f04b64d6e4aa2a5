package lang

import (
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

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
		return l.apply2(n, arithmetic{"*", l.Zone}.apply, x, sign).of(resultKind("*", x.kind, value.Number))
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
		return l.fallBack(n.Left, n.Right, func(x operand) bool { return !isBlank(valueOf(x)) })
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
	if n.Operator == "+" && (a.joins || b.joins) && (!isNumeric(a) || !isNumeric(b)) {
		t := l.apply2(n, join, a, b).of(value.Text)
		t.joins = true
		return t
	}
	if (n.Operator == "+" || n.Operator == "-") && a.kind != b.kind {
		l.checkBareNumber(n, a, b)
	}
	return l.apply2(n, arithmetic{n.Operator, l.Zone}.apply, a, b).of(resultKind(n.Operator, a.kind, b.kind))
}

func isNumeric(t term) bool {
	_, ok := valueOf(t.operand).Float()
	return ok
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
	a, b := l.lower(n.Left), l.lower(n.Right)
	l.checkComparison(n, a, b)
	if a.fixed && a.operand == nil {
		a, b = b, a
	}
	if b.fixed && b.operand == nil && (n.Operator == "==" || n.Operator == "!=") {
		want := n.Operator == "=="
		return boolean(call(func(x operand) bool { return isBlank(valueOf(x)) == want }, a.node))
	}
	if holds, ok := orderings(n.Operator); ok {
		return l.lowerOrdering(holds, a, b)
	}
	holds := l.search(n, b)
	test := func(x, y operand) bool { return x != nil && y != nil && holds(x, y) != negated }
	return boolean(call(test, a.node, b.node))
}

func (l *lowerer) lowerOrdering(holds outcomes, a, b term) term {
	if a.fixed && !b.fixed {
		a, b, holds = b, a, holds.mirrored()
	}
	c := comparison{holds, l.Zone}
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

// search returns the test for in, contains, startsWith, endsWith and matches.
func (l *lowerer) search(n *ast.BinaryNode, right term) func(x, y operand) bool {
	equal := comparison{same, l.Zone}
	switch n.Operator {
	case "in":
		return func(x, y operand) bool { return !isBlankText(x, y) && equal.within(x, y) }
	case "contains":
		return func(x, y operand) bool { return equal.within(y, x) }
	case "startsWith":
		return func(x, y operand) bool { return strings.HasPrefix(textOf(x), textOf(y)) }
	case "endsWith":
		return func(x, y operand) bool { return strings.HasSuffix(textOf(x), textOf(y)) }
	}
	var last atomic.Pointer[regexp.Regexp]
	if right.fixed {
		l.fold(n.Right, func() operand { last.Store(regex(textOf(right.operand))); return nil })
	}
	return func(x, y operand) bool {
		pattern := last.Load()
		if pattern == nil || !right.fixed && pattern.String() != textOf(y) {
			pattern = regex(textOf(y))
			last.Store(pattern)
		}
		return pattern.MatchString(textOf(x))
	}
}

// isBlankText keeps a file with no extension out of ext in "jpg png".
func isBlankText(x, y operand) bool {
	_, isList := y.([]any)
	return !isList && valueOf(y).Kind() == value.Text && isBlank(valueOf(x))
}

func regex(pattern string) *regexp.Regexp {
	compiled, err := regexp.Compile(pattern)
	switch {
	case err != nil && strings.HasPrefix(pattern, "*"):
		failf("matches takes a regex, not a glob: write .* for *, or use endsWith")
	case err != nil:
		failf("%w", err)
	}
	return compiled
}

// within reports whether x is an item of a list, a key of an object or a part of a text.
func (c comparison) within(x, container operand) bool {
	v := valueOf(x)
	if items, ok := container.([]any); ok {
		return slices.ContainsFunc(items, func(item any) bool { return c.test(v, valueOf(item)) })
	}
	whole := valueOf(container)
	if whole.Kind() != value.JSON {
		return strings.Contains(textOf(container), textOf(x))
	}
	for key, item := range whole.Members() {
		if !whole.IsList() {
			item = value.OfText(key)
		}
		if c.test(v, item) {
			return true
		}
	}
	return false
}
