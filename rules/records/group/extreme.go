package group

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"filemill/rules/lang"
	"filemill/rules/level"
	"filemill/rules/value"
)

// extreme is the accumulator of min and max. Of equal values, the first wins.
type extreme struct {
	states[leaders]
	call *call
	zone *time.Location
}

// leaders is a group's best log level and its best other value so far. Levels are
// ordered by gravity among themselves but as text against other text, so with a
// single best value the result would depend on where the chunks were cut.
type leaders struct {
	best  ranked
	level string
}

type ranked struct {
	value.Value
	rank value.Value // as it is compared: a number, a length, a time, or text in NFC
}

func (e *extreme) add(group int, v *value.Value) error {
	rank, err := e.rank(v)
	if err != nil {
		return err
	}
	switch l := &e.of[group]; {
	case rank.Kind() == value.Text && level.Gravity(v.String()) > 0:
		e.addLevel(l, v.String())
	case e.beats(rank, l.best.rank):
		l.best = ranked{*v, rank}
	}
	return nil
}

func (e *extreme) addLevel(l *leaders, name string) {
	if name != "" && (l.level == "" || e.wins(level.Gravity(name)-level.Gravity(l.level))) {
		l.level = level.OfWord(name) // the same text, in memory that lasts
	}
}

// rank reads v as < would, and refuses what < could not order beside the other values.
func (e *extreme) rank(v *value.Value) (value.Value, error) {
	seen := e.call.seen
	switch v.Kind() {
	case value.Bool, value.JSON:
		return *v, fmt.Errorf("%s has no order", value.Quote(v.String()))
	case value.Duration:
		return *v, seen.sameClass(aLength, v)
	}
	if _, plain := v.Float(); plain || v.Kind() == value.Number {
		_, err := seen.read(v)
		return value.OfNumber(v.String()), err
	}
	if v.Kind() != value.Text || strings.ContainsFunc(v.String(), unicode.IsDigit) {
		switch when, err := v.AsTime(e.zone); {
		case err == nil:
			return when, seen.sameClass(aDate, v)
		case errors.Is(err, value.ErrAmbiguous) || v.Kind() != value.Text:
			return when, withAdvice(err)
		}
		if typed, err := lang.NumberOf(*v); err == nil || errors.Is(err, value.ErrAmbiguous) {
			_, err = seen.read(v)
			return typed, err
		}
	}
	return value.OfText(norm.NFC.String(v.String())), seen.sameClass(words, v)
}

func (e *extreme) beats(rank, best value.Value) bool {
	switch {
	case rank.IsMissing() || best.IsMissing():
		return !rank.IsMissing()
	case rank.Kind() == value.Text:
		return e.wins(strings.Compare(rank.String(), best.String()))
	default:
		return e.wins(value.Compare(rank, best, e.zone))
	}
}

func (e *extreme) wins(order int) bool {
	return order != 0 && (order > 0) == (e.call.Function == lang.Max)
}

func (e *extreme) save(state []value.Value, group int) []value.Value {
	l := &e.of[group]
	return append(state, l.best.Value, l.best.rank, value.OfText(l.level))
}

func (e *extreme) merge(group int, state []value.Value) []value.Value {
	l := &e.of[group]
	if e.beats(state[1], l.best.rank) {
		e.keep(&l.best.Value, state[0])
		e.keep(&l.best.rank, state[1])
	}
	e.addLevel(l, state[2].String())
	return state[3:]
}

// result prefers a known level to a program's own, which is neither above nor below it.
func (e *extreme) result(group int) (value.Value, error) {
	l := &e.of[group]
	if l.level == "" || !l.best.IsLevel() && e.beats(l.best.rank, value.OfText(l.level)) {
		return l.best.Value, nil
	}
	return value.OfLevel(l.level), nil
}
