package lang

import (
	"math/big"
	"reflect"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/itchyny/timefmt-go"

	"filemill/rules/slip"
	"filemill/rules/value"
)

const day = 24 * time.Hour

func isTimeOrLength(kind value.Kind) bool { return isTime(kind) || kind == value.Duration }

func isDateText(v value.Value) bool {
	_, isNumber := v.Float()
	return !isNumber && v.Kind() == value.Text && len(value.FindDates(v.String())) > 0
}

func (o arithmetic) onTimes(x, y operand) operand {
	a, b := valueOf(x), valueOf(y)
	// Turn 2 * days(1) and days(1) + date round, so that the cases below need only one order.
	if b.Kind() == value.Duration && o.operator == "*" || a.Kind() == value.Duration && b.Kind() != value.Duration && o.operator == "+" {
		x, y, a, b = y, x, b, a
	}
	adds := o.operator == "+" || o.operator == "-"
	_, bIsLength := readDuration(b)
	switch {
	case a.Kind() == value.Duration && bIsLength && o.operator == "/":
		return o.onNumbers(nanoseconds(a), nanoseconds(b))
	case a.Kind() == value.Duration && bIsLength && (adds || o.operator == "%"):
		return lengthOf(o.onNumbers(nanoseconds(a), nanoseconds(b)))
	case a.Kind() == value.Duration && !isTimeOrLength(b.Kind()) && (o.operator == "*" || o.operator == "/"):
		return lengthOf(o.onNumbers(nanoseconds(a), ratOf(y)))
	case adds && bIsLength && a.Kind() != value.Number:
		return shift(must(o.dates.AsTime(a)), lengthOf(o.onNumbers(new(big.Rat), nanoseconds(b)))) // by 0 + b or 0 - b
	case o.operator == "-" && a.Kind() != value.Number && b.Kind() != value.Number:
		return between(must(o.dates.AsTime(b)), must(o.dates.AsTime(a)))
	}
	failf("cannot work out %s %s %s: write a length of time as days(30), hours(2) or minutes(5)", shown(valueOf(x)), o.operator, shown(b))
	return nil
}

// shift moves a time. A Date that moves by whole days stays one.
func shift(v value.Value, by time.Duration) operand {
	t, _ := v.Time(nil)
	if v.Kind() == value.Date && by%day == 0 {
		return boxed(value.OfDate(t.Add(by)))
	}
	return t.Add(by)
}

// between counts whole days between two Dates, whatever summer time did.
func between(from, to value.Value) time.Duration {
	start, _ := from.Time(nil)
	end, _ := to.Time(nil)
	if from.Kind() == value.Date && to.Kind() == value.Date {
		start, end = dayInUTC(start), dayInUTC(end)
	}
	return end.Sub(start)
}

func nanoseconds(v value.Value) *big.Rat { return big.NewRat(int64(durationOf(v)), 1) }

func lengthOf(nanoseconds *big.Rat) time.Duration {
	whole := truncate(nanoseconds).Num()
	if !whole.IsInt64() {
		failf("a length of time can be at most 290 years")
	}
	return time.Duration(whole.Int64())
}

// readDuration reads a Duration, or text such as 90m, 1h30m and 30d.
func readDuration(v value.Value) (time.Duration, bool) {
	if v.Kind() != value.Text {
		return v.Duration(), v.Kind() == value.Duration
	}
	text := strings.TrimSpace(v.String())
	if count, ok := strings.CutSuffix(text, "d"); ok {
		days, ok := value.OfText(count).Float()
		return time.Duration(days * float64(day)), ok && days > -1e5 && days < 1e5
	}
	length, err := time.ParseDuration(text)
	return length, err == nil
}

func durationOf(v value.Value) time.Duration {
	length, ok := readDuration(v)
	if !ok {
		failf(`%s is not a length of time: write days(30), hours(2), minutes(5), or text such as "30d"`, shown(v))
	}
	return length
}

// date reads text as typing does or, given a layout, by strftime's or Go's.
func (c Config) date(args []operand) operand {
	v := valueOf(args[0])
	switch {
	case v.IsBlank():
		return nil
	case len(args) == 1:
		return boxed(must(c.dates().AsTime(v)))
	case len(args) == 2 && strings.Contains(textOf(args[1]), "%"):
		layout, err := value.ParseType("date:" + textOf(args[1]))
		return boxed(must(layout.Read(must(v, err), nil, c.Zone)))
	}
	texts := []operand{c.Zone}
	for _, arg := range args {
		texts = append(texts, textOf(arg))
	}
	return callBuiltin(builtin.Builtins[builtin.Index["date"]], texts)
}

// lowerMethod lowers a call such as modified.Year(). Only times have methods.
func (l *lowerer) lowerMethod(n *ast.CallNode, callee *ast.MemberNode) term {
	name := callee.Property.(*ast.StringNode).Value
	_, onTime := reflect.TypeFor[time.Time]().MethodByName(name)
	_, onLength := reflect.TypeFor[time.Duration]().MethodByName(name)
	if !onTime && !onLength {
		return l.refuse(n, "there is no method %s%s", name, methodAdvice(name, callee.Node, n.Arguments))
	}
	if name == "Format" && len(n.Arguments) == 1 {
		return l.lowerFormat(n, l.lower(callee.Node), l.lower(n.Arguments[0]))
	}
	dates := l.dates()
	receiver := l.apply(n, func(x operand) operand { return receiverOf(x, dates) }, l.lower(callee.Node))
	return l.unlessMissing(receiver, func(x term) term {
		untyped := &ast.IdentifierNode{Value: x.node.String()}
		method := &ast.CallNode{Callee: &ast.MemberNode{Node: untyped, Property: &ast.StringNode{Value: name}}}
		for _, arg := range l.lowerEach(n.Arguments) {
			method.Arguments = append(method.Arguments, call(func(x operand) operand { return argumentOf(x, dates) }, arg.node))
		}
		return term{node: opaque(method)}
	})
}

// lowerFormat lowers date.Format(layout), where a layout with a % is strftime's and any other is Go's.
func (l *lowerer) lowerFormat(n *ast.CallNode, date, layout term) term {
	if layout.fixed {
		if why := checkLayout(valueOf(layout.operand).String()); why != "" {
			return l.refuse(n.Arguments[0], "%s", why)
		}
	}
	dates, checked := l.dates(), layout.fixed
	return l.apply2(n, func(x, layout operand) operand {
		if x == nil || layout == nil || valueOf(x).IsBlank() {
			return nil
		}
		text := textOf(layout)
		if !checked && checkLayout(text) != "" {
			failf("%s", checkLayout(text))
		}
		t := timeOf(valueOf(x), dates)
		if strings.Contains(text, "%") {
			return timefmt.Format(t, text)
		}
		return t.Format(text)
	}, date, layout).of(value.Text)
}

// checkLayout returns why a layout would print no part of a date, or "".
func checkLayout(layout string) string {
	switch {
	case strings.Contains(layout, "%"):
		return checkDirectives(layout)
	case time.Date(1999, time.November, 28, 9, 8, 7, 0, time.UTC).Format(layout) == layout:
		return unknownFormat(layout)
	default:
		return ""
	}
}

// receiverOf returns x as the Go value whose methods an expression may call.
func receiverOf(x operand, dates value.Calendar) operand {
	switch x.(type) {
	case time.Month, time.Weekday, *time.Location:
		return x
	}
	switch v := valueOf(x); {
	case v.IsBlank():
		return nil
	case v.Kind() == value.Duration:
		return v.Duration()
	default:
		return timeOf(v, dates)
	}
}

func timeOf(v value.Value, dates value.Calendar) time.Time {
	t, _ := must(dates.AsTime(v)).Time(dates.Zone)
	return t
}

func argumentOf(x operand, dates value.Calendar) operand {
	if isTime(valueOf(x).Kind()) {
		return receiverOf(x, dates)
	}
	return plain(x)
}

func methodAdvice(name string, receiver ast.Node, args []ast.Node) string {
	written := []string{receiver.String()}
	for _, arg := range args {
		written = append(written, arg.String())
	}
	for _, operator := range [...]string{"contains", "matches", "startsWith", "endsWith"} {
		if strings.EqualFold(name, operator) && len(args) == 1 {
			return ": write " + written[0] + " " + operator + " " + written[1]
		}
	}
	switch near := slip.Nearest(strings.TrimPrefix(strings.ToLower(name), "to"), functionNames()); {
	case datePart(name) != "":
		return ": write " + written[0] + "." + title(name) + "()"
	case name == "strftime" && len(args) == 1:
		return ": write {" + written[0] + ":" + strings.Trim(written[1], `"`) + "}"
	case near != "":
		return ": write " + near + "(" + strings.Join(written, ", ") + ")"
	default:
		return ""
	}
}
