package lang

import (
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr/builtin"

	"filemill/rules/value"
)

// function is one that filemill adds, or one of expr's that must know about
// numeric text and exact decimals. It is never called with a missing argument.
type function struct {
	least, most int // arguments
	kind        value.Kind
	call        func(args []operand) operand
}

func (c Config) functions() map[string]function {
	const many = math.MaxInt
	return map[string]function{
		"days":     lengthIn(day),
		"hours":    lengthIn(time.Hour),
		"minutes":  lengthIn(time.Minute),
		"kb":       sizeIn(1 << 10),
		"mb":       sizeIn(1 << 20),
		"gb":       sizeIn(1 << 30),
		"abs":      numeric(func(r *big.Rat) *big.Rat { return new(big.Rat).Abs(r) }),
		"int":      numeric(truncate),
		"floor":    numeric(floor),
		"ceil":     numeric(ceil),
		"round":    {1, 2, value.Number, round},
		"number":   {1, 1, value.Number, number},
		"float":    {1, 1, value.Number, number},
		"sum":      {1, 1, value.Number, sum},
		"mean":     {1, many, value.Number, mean},
		"median":   {1, many, value.Number, median},
		"max":      {1, many, value.Missing, extreme(more, c.dates())},
		"min":      {1, many, value.Missing, extreme(less, c.dates())},
		"len":      {1, 1, value.Number, length},
		"join":     {1, 2, value.Text, joinList},
		"get":      {2, 2, value.Missing, func(args []operand) operand { return member(args[0], args[1]) }},
		"slug":     {1, 1, value.Text, slugOrMissing},
		"title":    {1, 1, value.Text, func(args []operand) operand { return title(textOf(args[0])) }},
		"heading":  {1, 1, value.Text, heading},
		"link":     {2, 2, value.Text, link},
		"string":   {1, 1, value.Text, func(args []operand) operand { return valueOf(args[0]).String() }},
		"toJSON":   {1, 1, value.Text, func(args []operand) operand { return jsonText(valueOf(args[0])) }},
		"fromJSON": {1, 1, value.Missing, fromJSON},
		"type":     {1, 1, value.Text, typeName},
		"date":     {1, 3, value.DateTime, c.date},
		"duration": {1, 1, value.Duration, func(args []operand) operand { return durationOf(valueOf(args[0])) }},
		"now":      {0, 0, value.DateTime, func([]operand) operand { return c.Now.In(c.Zone) }},

		"indexOf":     position(strings.Index),
		"lastIndexOf": position(strings.LastIndex),
	}
}

func functionNames() []string {
	return append(slices.Sorted(maps.Keys(Config{}.functions())), builtin.Names...)
}

func numeric(work func(*big.Rat) *big.Rat) function {
	return function{1, 1, value.Number, func(args []operand) operand {
		if peek(args[0]).IsBlank() {
			return nil
		}
		return work(ratOf(args[0]))
	}}
}

func sizeIn(unit int64) function {
	return numeric(func(r *big.Rat) *big.Rat { return new(big.Rat).Mul(r, big.NewRat(unit, 1)) })
}

func lengthIn(unit time.Duration) function {
	return function{1, 1, value.Duration, func(args []operand) operand {
		if v := valueOf(args[0]); v.Kind() == value.Duration {
			failf("%s is a length of time already: to count the days in it, divide it by days(1)", shown(v))
		}
		return arithmetic{operator: "*"}.apply(unit, args[0])
	}}
}

func number(args []operand) operand { return boxed(must(NumberOf(valueOf(args[0])))) }

// round rounds halves away from zero, to a number of places if one is given.
func round(args []operand) operand {
	places := 0
	if len(args) > 1 {
		places = intOf(args[1])
	}
	if places < 0 || places > maxWidth {
		failf("round takes from 0 to %d places", maxWidth)
	}
	return numeric(func(r *big.Rat) *big.Rat {
		rounded, _ := new(big.Rat).SetString(r.FloatString(places))
		return rounded
	}).call(args)
}

// typeName gives expr's names for the kinds that stay values of ours.
func typeName(args []operand) operand {
	x := plain(args[0])
	if v, ours := x.(value.Value); ours && isTime(v.Kind()) {
		x = time.Time{}
	} else if ours {
		x = 0.0
	}
	return builtin.Type(x)
}

// slugOrMissing keeps a name that is all emoji or punctuation from becoming no name.
func slugOrMissing(args []operand) operand {
	if text := slug(textOf(args[0])); text != "" {
		return text
	}
	return nil
}
