package lang

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"filemill/rules/slip"
	"filemill/rules/value"
)

const dateAgainstLength = "a date cannot be compared with a length of time: write age > days(30), or modified < now - days(30)"

func areDateAndLength(a, b value.Kind) bool {
	return isTime(a) && b == value.Duration || a == value.Duration && isTime(b)
}

// checkComparison refuses a comparison that could never do what was meant.
func (l *lowerer) checkComparison(n *ast.BinaryNode, a, b term) {
	if _, ok := orderings(n.Operator); ok {
		l.checkBareNumber(n, a, b)
		if areDateAndLength(a.kind, b.kind) {
			l.refuse(n, dateAgainstLength)
		}
		l.checkConstant(n.Operator, a, b, n.Right)
		l.checkConstant(n.Operator, b, a, n.Left)
	}
	if _, ok := n.Right.(*ast.StringNode); ok && n.Operator == "in" && !a.fixed {
		l.refuse(n.Right, `in takes a list, as in ["jpg", "png"]; to look inside text, write contains`)
	}
	if items, ok := n.Right.(*ast.ArrayNode); ok && n.Operator == "in" {
		for _, item := range items.Nodes {
			if t, ok := literal(item); ok {
				l.checkConstant("==", a, t, item)
			}
		}
	}
}

// checkBareNumber refuses a plain number beside a date or a length of time, as in age > 30.
func (l *lowerer) checkBareNumber(n *ast.BinaryNode, a, b term) {
	timed, number := n.Left, n.Right
	if a.kind == value.Number {
		a, b, timed, number = b, a, number, timed
	}
	switch {
	case b.kind != value.Number:
	case a.kind == value.Duration || isTime(a.kind) && (n.Operator == "+" || n.Operator == "-"):
		l.refuse(number, "%s needs a unit: write days(%[1]s), hours(%[1]s) or minutes(%[1]s)", number)
	case isTime(a.kind):
		l.refuse(number, `%s is a date: compare it with one in quotes, such as "2026-03-01", or use %[1]s.Year()`, timed)
	}
}

// checkConstant refuses constant text that x could never be compared with, or never equal.
func (l *lowerer) checkConstant(operator string, x, with term, at ast.Node) {
	v := valueOf(with.operand)
	if v.Kind() != value.Text || v.IsBlank() {
		return
	}
	switch {
	case isTime(x.kind):
		if _, err := l.dates().AsTime(v); err != nil {
			l.refuse(at, `%s is not one certain day: write it like "2026-03-01" or "2026-03-01 14:30"`, shown(v))
		}
	case x.kind == value.Duration:
		l.fold(at, func() operand { return durationOf(v) })
	case x.kind == value.Number:
		if _, err := NumberOf(v); err != nil {
			l.refuse(at, "%s is compared with a number: write it plainly, as in 1234.5 or mb(10)", shown(v))
		}
	case x.ref != nil && x.ref.variable != nil && (operator == "==" || operator == "!="):
		l.checkChoice(x.ref, v.String(), at)
	}
}

func (l *lowerer) checkChoice(r *ref, text string, at ast.Node) {
	if fix := strings.ToLower(strings.TrimLeft(text, "*.")); fix != text && r.isExt() {
		column := ""
		if r.column {
			column = `, or record["ext"] for a column`
		}
		l.refuse(at, "ext is lower case and has no dot: write %q%s", fix, column)
	}
	choices := r.variable.Choices
	if r.column || len(choices) == 0 || slices.Contains(choices, text) {
		return
	}
	column := ""
	switch {
	case strings.HasPrefix(r.name, "file."):
	case l.Records:
		column = " (for a column of that name, write record." + r.name + ")"
	case l.AfterRecords:
		column = " (this step takes files, so it has no record." + r.name + ": for that column's first value, give extract `required: [" + r.name + "]`)"
	}
	if near := slip.Nearest(text, choices); near != "" {
		l.refuse(at, "%s is never %q: did you mean %q?%s", r.name, text, near, column)
	}
	l.refuse(at, "%s is never %q: it is one of %s%s", r.name, text, strings.Join(choices, ", "), column)
}

// checkNegation refuses not a == b, which expr reads as (not a) == b.
func (l *lowerer) checkNegation(n *ast.BinaryNode) {
	not, ok := n.Left.(*ast.UnaryNode)
	if !ok || not.Operator != "not" && not.Operator != "!" {
		return
	}
	if _, toBool := n.Right.(*ast.BoolNode); !toBool {
		l.refuse(not, "%s applies only to %s here: write not (%[2]s %s %s)", not.Operator, not.Node, n.Operator, n.Right)
	}
}

// checkUnquotedDate refuses 2026-03-01, which would be 2022.
func (l *lowerer) checkUnquotedDate(n *ast.BinaryNode) {
	year, ok := n.Left.(*ast.IntegerNode)
	if !ok || n.Operator != "-" && n.Operator != "/" {
		return
	}
	rest := l.text.source[l.text.origin(year.Location().From):]
	written := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"+n.Operator))]
	if dates := value.FindDates(written); len(written) >= 8 && len(dates) == 1 && dates[0] == written && strings.Count(written, n.Operator) == 2 {
		l.refuse(year, "a date needs quotes: write %q", written)
	}
}
