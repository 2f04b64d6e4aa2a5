package lang

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"filemill/rules/slip"
	"filemill/rules/value"
)

// lateMistake is a mistake in an expression that shows only when it runs.
type lateMistake struct{ error }

// IsMistake reports whether err lies with how an expression is written, and not with the values that it met.
func IsMistake(err error) bool { return errors.As(err, new(lateMistake)) }

// lowerIndex lowers x[key], where x is no table. It is often meant to be one.
func (l *lowerer) lowerIndex(n *ast.MemberNode) term {
	name, isName := n.Node.(*ast.IdentifierNode)
	if !isName || slices.Contains(l.locals, name.Value) {
		return l.apply2(n, member, l.lower(n.Node), l.lower(n.Property))
	}
	advice := l.tableAdvice(name.Value)
	_, byNumber := n.Property.(*ast.IntegerNode)
	if v, _ := l.lookUp(name.Value); v == nil && !byNumber && (!l.Records || slip.Nearest(name.Value, l.Tables) != "") {
		return l.refuse(name, "there is no table %s: %s", name.Value, advice)
	}
	base := l.lower(n.Node)
	if base.ref != nil && !byNumber {
		base.ref.keyed = true
	}
	return l.apply2(n, func(x, key operand) operand {
		if v, k := peek(x), peek(key); v.Kind() == value.Text && k.Kind() == value.Text && !v.IsBlank() && !k.IsBlank() {
			panic(fault{lateMistake{fmt.Errorf("%s is the text %s, and no table: %s", name.Value, shown(v), advice)}})
		}
		return member(x, key)
	}, base, l.lower(n.Property))
}

// Keyed returns those of Unknown that stand before a key, as in name[key], and so may be meant as tables.
func (e *Expr) Keyed() []string {
	return e.columns(func(r *ref) bool { return r.variable == nil && r.keyed })
}

// NoTable returns the message for a name in Keyed that no record has as a column.
func NoTable(name string) string {
	return fmt.Sprintf("there is no table or column %q: a table is named at the job's top, as in `tables: {%[1]s: %[1]s.csv}`", name)
}

func (l *lowerer) tableAdvice(name string) string {
	if near := slip.Nearest(name, l.Tables); near != "" {
		return "did you mean " + near + "?"
	}
	if len(l.Tables) > 0 {
		return "the job's tables are " + strings.Join(l.Tables, ", ")
	}
	return "name its file at the job's top, as in `tables: {" + name + ": " + name + ".csv}`"
}
