package lang

import (
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"golang.org/x/text/unicode/norm"

	"filemill/rules/value"
)

// maxLowered bounds the work, since a < b < c and a ?: b use one node twice.
const maxLowered = 50_000

// lowerer rewrites expr's tree into one whose every step is a call of ours.
type lowerer struct {
	Config
	text        *repaired
	refs        []*ref
	locals      []string   // the names that let has bound here
	testing     int        // how many comparisons and tests enclose the node in hand
	loops       int        // how many bodies of map, filter and the like do
	totals      *totalling // set outside the calls of a group's total
	enclosing   *lowerer   // set inside such a call
	temporaries int
	lowered     int
	mistake     *Error // the first
}

type lowering func(*lowerer, ast.Node) term

func (l *lowerer) refuse(at ast.Node, format string, args ...any) term {
	if l.mistake == nil {
		l.mistake = errorAt(l.text.origin(at.Location().From), format, args...)
	}
	return term{node: &ast.NilNode{}}
}

func (l *lowerer) lower(node ast.Node) term {
	if l.lowered++; l.lowered > maxLowered {
		return l.refuse(node, "the expression is too large")
	}
	if t, ok := l.lowerLookup(node); ok {
		return t
	}
	if parts, first := dotted(node); parts != nil && !slices.Contains(l.locals, parts[0]) {
		if l.enclosing != nil && slices.Contains(l.enclosing.locals, parts[0]) {
			return l.refuse(first, "%s is set outside the call, which sees one record at a time: move the let into the call", parts[0])
		}
		return l.lowerName(parts, first)
	}
	if t, ok := l.lowerTotal(node); ok {
		return t
	}
	if t, ok := literal(node); ok {
		return t
	}
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return term{node: opaque(&ast.IdentifierNode{Value: n.Value})}
	case *ast.PointerNode:
		if l.enclosing != nil && l.loops == 0 {
			return l.refuse(n, "the call sees one record at a time, and not the items of a list outside it")
		}
		return term{node: opaque(n)}
	case *ast.UnaryNode:
		return l.lowerUnary(n)
	case *ast.BinaryNode:
		return l.lowerBinary(n)
	case *ast.ConditionalNode:
		return l.lowerConditional(n)
	case *ast.BuiltinNode:
		return l.lowerBuiltin(n)
	case *ast.CallNode:
		return l.lowerCall(n)
	default:
		return l.lowerStructure(node)
	}
}

func literal(node ast.Node) (term, bool) {
	switch n := node.(type) {
	case *ast.NilNode:
		return constant(nil), true
	case *ast.BoolNode:
		return constant(n.Value), true
	case *ast.IntegerNode:
		return constant(boxed(value.OfInt(int64(n.Value)))), true
	case *ast.FloatNode:
		return constant(boxed(value.OfFloat(n.Value))), true
	case *ast.BytesNode:
		return constant(n.Value), true
	case *ast.StringNode:
		t := constant(boxed(value.OfText(norm.NFC.String(n.Value))))
		t.joins = true
		return t, true
	default:
		return term{}, false
	}
}

func (l *lowerer) lowerStructure(node ast.Node) term {
	switch n := node.(type) {
	case *ast.ChainNode: // every member of a missing value is missing, with or without ?.
		return l.lower(n.Node)
	case *ast.MemberNode:
		if base, ok := n.Node.(*ast.IdentifierNode); ok && base.Value == "record" && l.Records {
			return l.refuse(base, `record takes a column's name in quotes, as in record["Unit Price"]`)
		}
		return l.lowerIndex(n)
	case *ast.SliceNode:
		return l.applyAll(n, slice, []term{l.lower(n.Node), l.lowerOptional(n.From), l.lowerOptional(n.To)})
	case *ast.ArrayNode:
		return list(l.lowerEach(n.Nodes))
	case *ast.MapNode:
		var items []term
		for _, pair := range n.Pairs {
			items = append(items, l.lower(pair.(*ast.PairNode).Key), l.lower(pair.(*ast.PairNode).Value))
		}
		return l.applyAll(n, object, items).of(value.JSON)
	case *ast.VariableDeclaratorNode:
		return l.lowerLet(n)
	default:
		return l.refuse(node, "write one expression, joining conditions with and or or")
	}
}

func (l *lowerer) lowerOptional(node ast.Node) term {
	if node == nil {
		return constant(nil)
	}
	return l.lower(node)
}

func (l *lowerer) lowerEach(nodes []ast.Node) []term {
	terms := make([]term, len(nodes))
	for i, node := range nodes {
		terms[i] = l.lower(node)
	}
	return terms
}

func (l *lowerer) lowerLet(n *ast.VariableDeclaratorNode) term {
	if n.Name == "$env" {
		return l.refuse(n, "$env is reserved: choose another name")
	}
	testing := l.testing
	l.testing = 0 // the name may be used anywhere
	bound := l.lower(n.Value)
	l.testing, l.locals = testing, append(l.locals, n.Name)
	body := l.lower(n.Expr)
	l.locals = l.locals[:len(l.locals)-1]
	return let(n.Name, bound, body)
}

func (l *lowerer) lowerConditional(n *ast.ConditionalNode) term {
	if n.Cond != n.Exp1 {
		return choose(l.lowerTest(n.Cond).node, l.lower(n.Exp1), l.lower(n.Exp2))
	}
	return l.fallBack(n.Cond, n.Exp2, func(x operand) bool { return x != false && !valueOf(x).IsBlank() }) // a ?: b
}

// fallBack is first if that is usable, else second.
func (l *lowerer) fallBack(first, second ast.Node, usable func(operand) bool) term {
	a := l.lower(first)
	return l.naming(a, func(x term) term { return choose(call(usable, x.node), x.of(a.kind), l.lower(second)) })
}

// lowerTest lowers what must be true or false.
func (l *lowerer) lowerTest(node ast.Node) term {
	l.testing++
	t := l.lower(node)
	l.testing--
	_, unfit := truthOf(valueOf(t.operand))
	switch {
	case t.boolean:
		return t
	case t.fixed && unfit != nil:
		return l.refuse(node, `%s is not a condition; to accept several values, write a list, as in ext in ["jpg", "png"]`, shown(valueOf(t.operand)))
	case t.kind != value.Missing && t.kind != value.Bool && t.kind != value.Text:
		return l.refuse(node, "%s is %s, not a condition: compare it, or write != nil to ask whether it has a value", node, kindName(t.kind))
	}
	return boolean(call(truth, t.node))
}

func truth(x operand) bool {
	holds, err := truthOf(valueOf(x))
	if err != nil {
		panic(fault{err})
	}
	return holds
}

// truthOf also reads the true and false of a table's cell or a --set.
func truthOf(v value.Value) (bool, error) {
	switch text := strings.TrimSpace(v.String()); {
	case strings.EqualFold(text, "true"):
		return true, nil
	case text == "" || strings.EqualFold(text, "false"):
		return false, nil
	default:
		return false, fmt.Errorf("%s is neither true nor false: compare it with ==, or write != nil to ask whether it has a value", shown(v))
	}
}
