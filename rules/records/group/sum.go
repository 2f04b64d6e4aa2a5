package group

import (
	"math/big"

	"filemill/rules/lang"
	"filemill/rules/value"
)

// adder is the accumulator of sum and avg.
type adder struct {
	states[sum]
	call *call
}

type sum struct {
	number
	count int64
}

func (a *adder) add(group int, v *value.Value) error {
	n, err := a.call.seen.read(v)
	if err == nil {
		a.of[group].add(n)
		a.of[group].count++
	}
	return err
}

func (a *adder) save(state []value.Value, group int) []value.Value {
	s := a.of[group]
	var large value.Value
	if s.large != nil {
		large = value.OfText(s.large.RatString())
	}
	return append(state, savedInt(s.count), savedInt(s.digits), savedInt(s.scale), large)
}

func (a *adder) merge(group int, state []value.Value) []value.Value {
	const ratSize = 160 // about the bytes that a big.Rat takes
	s, later := &a.of[group], number{digits: intIn(state[1]), scale: intIn(state[2])}
	large, wasSmall := state[3].String(), s.large == nil
	if large != "" {
		later.large, _ = new(big.Rat).SetString(large)
	}
	s.count += intIn(state[0])
	s.add(later)
	if wasSmall && s.large != nil {
		a.held += ratSize + len(large)
	}
	return state[4:]
}

// result gives the sum, also for an average of numbers: see lang.Average.
func (a *adder) result(group int) (value.Value, error) {
	s := a.of[group]
	switch {
	case a.call.Function == lang.Sum:
	case s.count == 0:
		return value.Value{}, nil
	case a.call.seen.class.is(aLength):
		s.number = number{large: new(big.Rat).Quo(s.rat(), big.NewRat(s.count, 1))}
	}
	return a.call.seen.valueOf(s.number)
}
