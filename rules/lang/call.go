package lang

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"

	"filemill/rules/slip"
	"filemill/rules/value"
)

// builtinBudget bounds, in bytes or items, what one of expr's functions may make.
const builtinBudget = 1 << 26

func (l *lowerer) lowerCall(n *ast.CallNode) term {
	if callee, ok := n.Callee.(*ast.MemberNode); ok {
		return l.lowerMethod(n, callee)
	}
	name := n.Callee.String()
	f, ok := l.functions()[name]
	if !ok {
		return l.refuse(n, "unknown function %s%s", name, functionAdvice(name))
	}
	return l.lowerFunction(n, name, f, l.lowerEach(n.Arguments))
}

func functionAdvice(name string) string {
	switch strings.ToLower(name) {
	case "default", "coalesce":
		return `: give a fallback with ??, as in taken ?? modified`
	case "strftime", "format", "pad", "zfill":
		return ": a format goes after a colon, as in {date:%Y-%m} or {seq:03d}"
	case "average":
		return ": did you mean avg?"
	case "strip":
		return ": did you mean trim?"
	case "not":
		return ": write not in lower case"
	}
	if near := slip.Nearest(name, append(functionNames(), "avg", "percentile", "distinct")); near != "" {
		return ": did you mean " + near + "?"
	}
	return ""
}

func (l *lowerer) lowerBuiltin(n *ast.BuiltinNode) term {
	own, isOwn := l.functions()[n.Name]
	theirs := builtin.Builtins[builtin.Index[n.Name]]
	switch {
	case n.Name == "sum" && len(n.Arguments) == 2:
		return l.lowerFunction(n, n.Name, own, []term{l.lowerLoop("map", l.lower(n.Arguments[0]), n.Arguments)})
	case isOwn:
		return l.lowerFunction(n, n.Name, own, l.lowerArguments(n))
	case theirs.Predicate:
		return l.lowerLoop(n.Name, l.lowerSubject(n), n.Arguments)
	default:
		return l.lowerFunction(n, n.Name, adapted(theirs), l.lowerArguments(n))
	}
}

func (l *lowerer) lowerArguments(n *ast.BuiltinNode) []term {
	if len(n.Arguments) == 0 {
		return nil
	}
	return append([]term{l.lowerSubject(n)}, l.lowerEach(n.Arguments[1:])...)
}

func (l *lowerer) lowerFunction(at ast.Node, name string, f function, args []term) term {
	if len(args) < f.least || len(args) > f.most {
		return l.refuse(at, "%s takes %s, not %d", name, f.arity(), len(args))
	}
	t := l.applyAll(at, func(args []operand) operand {
		if slices.Contains(args, nil) {
			return nil
		}
		return f.call(args)
	}, args).of(f.kind)
	t.joins = name == "string"
	return t
}

func (f function) arity() string {
	switch {
	case f.least == 1 && f.most == 1:
		return "1 argument"
	case f.least == f.most:
		return fmt.Sprint(f.least, " arguments")
	case f.most > 9:
		return fmt.Sprint(f.least, " or more arguments")
	default:
		return fmt.Sprint(f.least, " to ", f.most, " arguments")
	}
}

// adapted returns one of expr's functions, taking our operands.
func adapted(theirs *builtin.Function) function {
	least, takes, kind := signature(theirs.Name)
	return function{least, len(takes), kind, func(args []operand) operand {
		converted := make([]operand, len(args))
		for i, arg := range args {
			switch takes[i] {
			case 't':
				converted[i] = textOf(arg)
			case 'i':
				converted[i] = intOf(arg)
			case 'n':
				converted[i] = plain(ratOf(arg))
			default:
				converted[i] = plain(arg)
				if items, ok := arg.([]any); ok {
					converted[i] = plainEach(items)
				}
			}
		}
		return callBuiltin(theirs, converted)
	}}
}

// signature returns the least number of arguments, a letter for each (text,
// integer, number or anything) and the kind of the result.
func signature(name string) (least int, takes string, kind value.Kind) {
	switch name {
	case "upper", "lower", "toBase64", "fromBase64":
		return 1, "t", value.Text
	case "trim", "trimPrefix", "trimSuffix":
		return 1, "tt", value.Text
	case "split", "splitAfter":
		return 2, "tti", value.JSON
	case "replace":
		return 3, "ttti", value.Text
	case "repeat":
		return 2, "ti", value.Text
	case "hasPrefix", "hasSuffix":
		return 2, "tt", value.Bool
	case "log2", "bitnot":
		return 1, "n", value.Number
	case "timezone":
		return 1, "t", value.Missing
	case "take":
		return 2, "ai", value.JSON
	case "sort":
		return 1, "at", value.JSON
	case "concat", "merge":
		return 1, strings.Repeat("a", 32), value.JSON
	}
	if strings.HasPrefix(name, "bit") {
		return 2, "nn", value.Number
	}
	return 1, "a", value.Missing
}

func callBuiltin(f *builtin.Function, args []operand) (result operand) {
	var err error
	switch {
	case f.Fast != nil:
		result = f.Fast(args[0])
	case f.Safe != nil:
		result, _, err = f.Safe(builtinBudget, args...)
	default:
		result, err = f.Func(args...)
	}
	if err != nil {
		failf("%w", err)
	}
	if texts, ok := result.([]string); ok {
		items := make([]any, len(texts))
		for i, text := range texts {
			items[i] = text
		}
		return items
	}
	return result
}

func fromJSON(args []operand) operand {
	v := valueOf(args[0])
	if v.IsBlank() {
		return nil
	}
	if !json.Valid([]byte(v.String())) {
		failf("%s is not JSON", shown(v))
	}
	return boxed(value.FromJSON(v.String()))
}
