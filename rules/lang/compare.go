package lang

import (
	"cmp"
	"errors"
	"reflect"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"filemill/rules/value"
)

// outcomes is a set of the ways in which two values can stand to each other.
// The empty set is how a missing value stands to anything.
type outcomes uint8

const (
	less outcomes = 1 << iota
	same
	more
	unlike // different, and in no order
)

// orderings returns the outcomes for which an operator holds.
func orderings(operator string) (outcomes, bool) {
	switch operator {
	case "==":
		return same, true
	case "!=":
		return less | more | unlike, true
	case "<":
		return less, true
	case "<=":
		return less | same, true
	case ">":
		return more, true
	case ">=":
		return more | same, true
	default:
		return 0, false
	}
}

// mirrored swaps less and more: a < b is b > a.
func (o outcomes) mirrored() outcomes { return o&(same|unlike) | o&less<<2 | o&more>>2 }

// outcomeOf turns -1, 0 and 1 into less, same and more.
func outcomeOf(order int) outcomes { return 1 << (order + 1) }

func sameIf(equal bool) outcomes {
	if equal {
		return same
	}
	return unlike
}

// comparison is one of the six comparing operators.
type comparison struct {
	holds outcomes
	dates value.Calendar
}

// ordered reports whether the operator asks for more than equality.
func (c comparison) ordered() bool { return c.holds != same && c.holds&unlike == 0 }

func (c comparison) test(a, b value.Value) bool { return c.compare(a, b)&c.holds != 0 }

// against returns the test of an operand against a constant, which is read as a date only once.
func (c comparison) against(b value.Value) func(operand) bool {
	asTime, err := c.dates.AsTime(b)
	if err != nil || b.Kind() != value.Text {
		asTime = b
	}
	return func(x operand) bool {
		a := valueOf(x)
		if isTime(a.Kind()) {
			return c.test(a, asTime)
		}
		return c.test(a, b)
	}
}

func (c comparison) compare(a, b value.Value) outcomes {
	x, y := a.Kind(), b.Kind()
	switch {
	case comparesAsLevels(a, b) || comparesAsLevels(b, a):
		return c.compareLevels(a, b)
	case x == value.Text && y == value.Text && !c.ordered():
		return sameIf(sameText(a.String(), b.String()))
	case a.IsMissing() || b.IsMissing():
		return 0
	}
	if order, ok := value.CompareNumbers(a, b); ok {
		return outcomeOf(order)
	}
	switch {
	case x == value.Text && y == value.Text:
		return c.orderTexts(a, b)
	case a.IsBlank() || b.IsBlank():
		return 0
	}
	result, err := c.compareAs(commonKind(x, y), a, b)
	if err != nil && (c.ordered() || errors.Is(err, value.ErrAmbiguous)) {
		panic(fault{err})
	}
	return result
}

func sameText(a, b string) bool {
	// ASCII letters that differ cannot begin equal texts, unless an accent follows.
	if len(a) > 1 && len(b) > 1 && a[0]|a[1]|b[0]|b[1] < 0x80 && a[0] != b[0] {
		return false
	}
	return a == b || norm.NFC.String(a) == norm.NFC.String(b)
}

// commonKind returns the kind to read two values as: text gives way to the other.
func commonKind(x, y value.Kind) value.Kind {
	switch {
	case isTime(x) && (isTime(y) || y == value.Text), x == value.Text && isTime(y):
		return value.DateTime
	case x == value.Text || x == y:
		return y
	case y == value.Text:
		return x
	default:
		return value.Missing
	}
}

// compareAs gives unlike, and the reason, for values that have no order as kind.
func (c comparison) compareAs(kind value.Kind, a, b value.Value) (outcomes, error) {
	switch kind {
	case value.Number:
		return compareRead(a, b, NumberOf, func(a, b value.Value) int { return value.Compare(a, b, nil) })
	case value.DateTime:
		return compareRead(a, b, c.dates.AsTime, compareTimes)
	case value.Duration:
		return outcomeOf(cmp.Compare(durationOf(a), durationOf(b))), nil
	}
	switch {
	case areDateAndLength(a.Kind(), b.Kind()):
		failf(dateAgainstLength)
	case kind == value.Missing && (a.Kind() == value.Duration || b.Kind() == value.Duration):
		failf("cannot compare %s with %s: write a length of time as days(30), hours(2) or minutes(5)", shown(a), shown(b))
	case c.ordered():
		failf("%s is %s and %s is %s, which have no order", shown(a), kindName(a.Kind()), shown(b), kindName(b.Kind()))
	case kind == value.Bool:
		return sameIf(strings.EqualFold(strings.TrimSpace(a.String()), strings.TrimSpace(b.String()))), nil
	}
	return sameIf(kind == value.JSON && reflect.DeepEqual(plain(a), plain(b))), nil
}

// compareRead orders a and b after read has made numbers or times of them.
func compareRead(a, b value.Value, read func(value.Value) (value.Value, error), order func(a, b value.Value) int) (outcomes, error) {
	x, errA := read(a)
	y, errB := read(b)
	if errA == nil && errB == nil {
		return outcomeOf(order(x, y)), nil
	}
	if errA == nil || errB != nil && errors.Is(errA, value.ErrAmbiguous) {
		return unlike, errB // "it is no number or date at all" says more than "it is ambiguous"
	}
	return unlike, errA
}

// orderTexts orders two levels, numbers or dates as such, and other texts by their characters.
func (c comparison) orderTexts(a, b value.Value) outcomes {
	if a.IsBlank() || b.IsBlank() {
		return 0
	}
	if order, ok := orderLevels(a.String(), b.String()); ok {
		return order
	}
	for _, kind := range [...]value.Kind{value.DateTime, value.Number} {
		result, err := c.compareAs(kind, a, b)
		if err == nil {
			return result
		}
		if errors.Is(err, value.ErrAmbiguous) {
			panic(fault{err})
		}
	}
	return outcomeOf(strings.Compare(norm.NFC.String(a.String()), norm.NFC.String(b.String())))
}

// compareTimes compares by the day, each at its own offset, if either is a Date.
func compareTimes(a, b value.Value) int {
	x, _ := a.Time(nil)
	y, _ := b.Time(nil)
	if a.Kind() == value.Date || b.Kind() == value.Date {
		x, y = dayInUTC(x), dayInUTC(y)
	}
	return x.Compare(y)
}

func dayInUTC(t time.Time) time.Time {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}
