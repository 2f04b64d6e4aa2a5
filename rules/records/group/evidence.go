package group

import (
	"fmt"
	"strings"
	"sync/atomic"

	"filemill/rules/value"
)

// class is what a value is taken for, or how a number marks its decimals.
type class uint8

const (
	aNumber class = iota
	aLength
	aDate
	words

	lonePoint    // 1.234, which is a fraction unless its column has decimal commas
	decimalComma // 9,50 or 1.234.567
)

func (c class) String() string {
	return [...]string{"a number", "a length of time", "a date", "text"}[c]
}

// evidence is what a call's values have shown so far. All workers share it, so
// that a value at odds with another chunk's fails in its own record.
type evidence struct {
	class, mark firstSeen
}

type firstSeen struct{ atomic.Pointer[example] }

type example struct {
	class class
	text  string
}

func (f *firstSeen) is(c class) bool {
	first := f.Load()
	return first != nil && first.class == c
}

// against notes v, of class c, if it is the first. It returns the first if that is of another class.
func (f *firstSeen) against(c class, v *value.Value) *example {
	if f.Load() == nil {
		f.CompareAndSwap(nil, &example{c, strings.Clone(v.String())})
	}
	if first := f.Load(); first.class != c {
		return first
	}
	return nil
}

// sameClass refuses a value that is not of the class of the others.
func (e *evidence) sameClass(c class, v *value.Value) error {
	if other := e.class.against(c, v); other != nil {
		return fmt.Errorf("%s is %s but %s is %s: %s", value.Quote(v.String()), c, value.Quote(other.text), other.class, typesAdvice)
	}
	return nil
}

// sameMark refuses a column that has both a number like 1.234 and one like 9,50,
// at whichever comes second: the point might then mark thousands.
func (e *evidence) sameMark(v *value.Value) error {
	mark, ambiguous := value.DecimalMark(v.String())
	c := lonePoint
	if mark == ',' {
		c = decimalComma
	} else if !ambiguous {
		return nil
	}
	other := e.mark.against(c, v)
	if other == nil {
		return nil
	}
	point, comma := v.String(), other.text
	if c == decimalComma {
		point, comma = comma, point
	}
	return fmt.Errorf(`%s %w beside %s: under types in extract, give the column "number:," if its points mark thousands`,
		value.Quote(point), value.ErrAmbiguous, value.Quote(comma))
}

const typesAdvice = "give the column its type under types in extract, or leave such records out with where"
