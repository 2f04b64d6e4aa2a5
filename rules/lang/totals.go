package lang

import (
	"math/big"
	"slices"

	"github.com/expr-lang/expr/ast"

	"filemill/rules/slip"
	"filemill/rules/value"
)

// Function is what a Call makes of the values in a group's records.
type Function uint8

// The functions. A median is a Percentile.
const (
	Count     Function = iota // the values that are not blank, or with no Argument the records
	CountTrue                 // the values that are neither blank nor false
	Sum
	// Average gives the sum of numbers, which Outside divides by their count with no digit lost.
	// Of lengths of time, whose sum may be too long to hold, it gives the average.
	Average
	Min
	Max
	Percentile
	Distinct
	First
	Last
)

// Call is one of a total's calls over the records of a group.
type Call struct {
	Function Function
	Argument *Expr    // about one record; nil for count()
	Share    *big.Rat // a Percentile's, from 0 to 1
	Source   string   // as it was written, for messages
	Column   string   // where the total reads the result; equal calls have the same
}

// Totals is a compiled expression of group's set.
type Totals struct {
	Calls []Call
	// Outside is what lies outside the calls. It is about a record that has
	// the group's own names and each call's Column.
	Outside *Expr
}

// CompileTotals compiles an expression over the records of a group. Outside
// its calls, the only columns are own. Its errors are of type *Error.
func CompileTotals(src string, c Config, own []string) (*Totals, error) {
	tree, text, mistake := parse(src, true)
	if mistake != nil {
		return nil, mistake
	}
	c.Records = true
	t := &totalling{own: value.Schema{Names: own}, inside: c}
	c.Hides = func(*Var) bool { return false }
	outside, err := (&lowerer{Config: c, text: text, totals: t}).compile(src, tree.Node, (*lowerer).lower)
	if err != nil {
		return nil, err
	}
	return &Totals{Calls: t.calls, Outside: outside}, nil
}

// String returns the expression as it was written.
func (t *Totals) String() string { return t.Outside.source }

// totalling is what a lowerer knows and gathers outside the calls.
type totalling struct {
	own    value.Schema
	inside Config // for the calls' arguments
	calls  []Call
}

func (t *totalling) owns(name string) bool { return t.own.Has(name) }

// lowerRef reads a name, unless it is a column that a group has no one value for.
func (l *lowerer) lowerRef(r ref, at ast.Node) term {
	if l.totals == nil || !r.column || l.totals.owns(r.name) {
		return l.reading(r)
	}
	written, slipped := r.name, ""
	if leadingWord(written) != written {
		written = "record[" + value.Quote(r.name) + "]"
	}
	if near := slip.Nearest(r.name, l.totals.own.Names); near != "" {
		slipped = "; or did you mean " + near + "?"
	}
	return l.refuse(at, "%s can differ among a group's records: wrap it, as in first(%[1]s), or add it to by%s", written, slipped)
}

// lowerCallOverGroup lowers a call into a read of its result.
func (l *lowerer) lowerCallOverGroup(at ast.Node, name string, args []ast.Node) term {
	c := Call{Function: functionsOverGroup()[name], Source: at.String()}
	switch {
	case name == "count" && len(args) == 0:
		return l.result(c).of(value.Number)
	case name == "percentile" && len(args) != 2:
		return l.refuse(at, "percentile takes a value and a number from 0 to 100, as in percentile(x, 95)")
	case name == "percentile":
		c.Share = l.percent(args[1])
	case len(args) != 1:
		return l.refuse(at, "%s takes 1 argument, not %d", name, len(args))
	case name == "median":
		c.Share = big.NewRat(1, 2)
	}
	if c.Argument = l.compileArgument(args[0]); l.mistake != nil {
		return constant(nil)
	}
	kind := c.Argument.kind
	if (c.Function == Sum || c.Function == Average || c.Function == Percentile) && (kind == value.Bool || kind == value.JSON || isTime(kind)) {
		return l.refuse(args[0], "%s takes numbers, and %s is %s%s", name, args[0], kindName(kind), totalAdvice(args[0], kind))
	}
	switch c.Function {
	case Count:
		if c.Argument.bare == nil || kind == value.Bool {
			c.Function = CountTrue
		}
		kind = value.Number
	case Distinct:
		kind = value.Number
	case Sum, Average, Percentile:
		if kind != value.Number {
			kind = value.Missing
		}
	}
	if c.Function == Average {
		count := Call{Function: Count, Argument: c.Argument, Source: c.Source}
		return l.apply2(at, average, l.result(c), l.result(count)).of(kind)
	}
	return l.result(c).of(kind)
}

func totalAdvice(arg ast.Node, kind value.Kind) string {
	if kind == value.Bool {
		return ": for how many records meet it, write count(" + arg.String() + ")"
	}
	return ""
}

func average(sum, count operand) operand {
	if sum == nil || valueOf(sum).Kind() == value.Duration {
		return sum
	}
	return arithmetic{operator: "/"}.apply(sum, count)
}

// percent reads a constant from 0 to 100 as a share of the whole.
func (l *lowerer) percent(node ast.Node) *big.Rat {
	t, hundred := l.lower(node), big.NewRat(100, 1)
	percent, ok := valueOf(t.operand).Rat()
	if !ok || percent.Sign() < 0 || percent.Cmp(hundred) > 0 {
		l.refuse(node, "a percentile is a plain number from 0 to 100, as in percentile(x, 95)")
		return nil
	}
	if percent.Sign() > 0 && percent.Cmp(big.NewRat(1, 1)) < 0 {
		l.refuse(node, "a percentile goes from 0 to 100, not to 1: write %s for %s", Decimal(new(big.Rat).Mul(percent, hundred)).String(), node)
		return nil
	}
	return percent.Quo(percent, hundred)
}

func (l *lowerer) compileArgument(node ast.Node) *Expr {
	inner := &lowerer{Config: l.totals.inside, text: l.text, enclosing: l, lowered: l.lowered}
	e, err := inner.compile(node.String(), node, (*lowerer).lower)
	if l.lowered = inner.lowered; l.mistake == nil {
		l.mistake = inner.mistake
	}
	if err != nil {
		l.refuse(node, "%s", err)
	}
	return e
}

// result returns a read of the column in which group puts the result of c.
func (l *lowerer) result(c Call) term {
	c.Column = "#" + string('a'+rune(c.Function))
	if c.Share != nil {
		c.Column += c.Share.String()
	}
	if c.Argument != nil {
		c.Column += "(" + c.Argument.source + ")"
	}
	if !slices.ContainsFunc(l.totals.calls, func(have Call) bool { return have.Column == c.Column }) {
		l.totals.calls = append(l.totals.calls, c)
	}
	return l.reading(ref{name: c.Column, column: true})
}
