package lang

import (
	"fmt"
	"reflect"

	"github.com/expr-lang/expr/ast"

	"filemill/rules/value"
)

// term is a lowered node, with what is known of it before any run.
type term struct {
	node    ast.Node
	kind    value.Kind // Missing where unknown
	ref     *ref       // set if it is only a name
	fixed   bool       // it is a constant, whose value is operand
	operand operand
	joins   bool // it was written as text, so + joins it
	boolean bool // it is always a Go bool
}

func constant(x operand) term {
	_, boolean := x.(bool)
	return term{node: opaque(&ast.ConstantNode{Value: x}), kind: valueOf(x).Kind(), fixed: true, operand: x, boolean: boolean}
}

// of gives t a kind, unless it is a constant, whose kind is known.
func (t term) of(kind value.Kind) term {
	if !t.fixed {
		t.kind = kind
	}
	return t
}

// opaque gives node a type that keeps expr's compiler from dereferencing its value.
func opaque(node ast.Node) ast.Node {
	node.SetType(reflect.TypeFor[struct{}]())
	return node
}

// call returns a call of fn. The VM calls these shapes of function without
// reflection: one or two operands to an operand or a bool.
func call(fn any, args ...ast.Node) ast.Node {
	callee := &ast.ConstantNode{Value: fn}
	callee.SetType(reflect.TypeOf(fn))
	return opaque(&ast.CallNode{Callee: callee, Arguments: args})
}

// apply returns fn(x), worked out at once if x is constant.
func (l *lowerer) apply(at ast.Node, fn func(operand) operand, x term) term {
	if x.fixed {
		return l.fold(at, func() operand { return fn(x.operand) })
	}
	return term{node: call(fn, x.node)}
}

func (l *lowerer) apply2(at ast.Node, fn func(a, b operand) operand, a, b term) term {
	if b.fixed {
		return l.apply(at, func(x operand) operand { return fn(x, b.operand) }, a)
	}
	return term{node: call(fn, a.node, b.node)}
}

// applyAll returns fn of any number of terms.
func (l *lowerer) applyAll(at ast.Node, fn func([]operand) operand, args []term) term {
	return l.apply(at, func(list operand) operand { return fn(list.([]any)) }, list(args))
}

func list(items []term) term {
	nodes, operands, fixed := make([]ast.Node, len(items)), make([]any, len(items)), true
	for i, item := range items {
		nodes[i], operands[i], fixed = item.node, item.operand, fixed && item.fixed
	}
	if fixed {
		return constant(operands)
	}
	return term{node: opaque(&ast.ArrayNode{Nodes: nodes}), kind: value.JSON}
}

// fold works out a constant. What would fail in every run is a mistake in the job.
func (l *lowerer) fold(at ast.Node, work func() operand) (t term) {
	defer func() {
		if failure := recover(); failure != nil {
			t = l.refuse(at, "%v", failure)
		}
	}()
	result := work()
	if !isList(result) && valueOf(result).Kind() == value.Number {
		result = exactConstant(result)
	}
	return constant(result)
}

// exactConstant spells a number once, rather than in every run, unless that would round it.
func exactConstant(x operand) operand {
	v := valueOf(x)
	if spelled, ok := v.Rat(); ok && spelled.Cmp(ratOf(x)) == 0 {
		return &v
	}
	return x
}

// naming evaluates x once, and gives body a term for its value.
func (l *lowerer) naming(x term, body func(x term) term) term {
	l.temporaries++
	name := fmt.Sprint("#", l.temporaries)
	return let(name, x, body(term{node: opaque(&ast.IdentifierNode{Value: name})}))
}

// let returns body, in which name stands for x.
func let(name string, x, body term) term {
	node := &ast.VariableDeclaratorNode{Name: name, Value: x.node, Expr: body.node}
	return term{node: opaque(node), kind: body.kind, boolean: body.boolean}
}

// choose returns test ? yes : no.
func choose(test ast.Node, yes, no term) term {
	t := term{
		node:    opaque(&ast.ConditionalNode{Cond: test, Exp1: yes.node, Exp2: no.node}),
		joins:   yes.joins && no.joins,
		boolean: yes.boolean && no.boolean,
	}
	if yes.kind == no.kind {
		t.kind = yes.kind
	}
	return t
}

// unlessMissing is body, or missing if x is.
func (l *lowerer) unlessMissing(x term, body func(x term) term) term {
	return l.naming(x, func(x term) term {
		return choose(call(func(x operand) bool { return x == nil }, x.node), constant(nil), body(x))
	})
}
