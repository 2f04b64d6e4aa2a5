package value

import (
	"cmp"
	"math"
	"strings"
	"time"
)

// class is the part of the sort order that a value falls in.
type class uint8

const (
	numbers class = iota
	durations
	times
	texts
	blanks
)

// Key is a value made ready for sorting, so that it is parsed once and not for
// each comparison. It shares the value's memory.
type Key struct {
	value Value
	float float64
	class class
}

// KeyOf returns v's place in the order that Compare gives.
func KeyOf(v Value, zone *time.Location) Key {
	if f, ok := v.Float(); ok {
		return Key{v, f, numbers}
	}
	switch v.kind {
	case Missing, Null:
		return Key{class: blanks}
	case Duration:
		return Key{value: v, class: durations}
	case Text:
		return keyOfText(v, orUTC(zone))
	}
	if t, ok := v.Time(zone); ok {
		return Key{value: Value{n: t.UnixMicro()}, class: times}
	}
	return Key{value: v, class: texts}
}

// keyOfText sorts "$1,200.00" as a number and "3 May 2024" as a time. A date
// such as 13/04/2024 stays text, like its ambiguous neighbours.
func keyOfText(v Value, zone *time.Location) Key {
	switch {
	case v.text == "":
		return Key{class: blanks}
	case len(v.text) > maxDateText || !strings.ContainsAny(v.text, "0123456789"):
		return Key{value: v, class: texts}
	}
	if number, result := readNumber(v.text, 0); result == settled {
		if f, ok := number.Float(); ok {
			return Key{number, f, numbers}
		}
	}
	var m moment
	if m.read(v.text, false) && m.fixedForm() {
		if d, _, result := m.date(Unsettled, false); result == settled {
			return Key{value: Value{n: m.on(d, zone).UnixMicro()}, class: times}
		}
	}
	return Key{value: v, class: texts}
}

// IsBlank reports whether the value was missing or empty, which sorts last.
func (k Key) IsBlank() bool { return k.class == blanks }

// Rank is a rough place in the order: a key of lower rank sorts first. Keys of one rank must be compared.
func (k Key) Rank() uint64 {
	const sign, classBits = 1 << 63, 3
	var within uint64
	switch {
	case k.class == numbers && k.float < 0:
		within = ^math.Float64bits(k.float)
	case k.class == numbers:
		within = math.Float64bits(k.float) | sign
	case k.class == texts:
		within = rankOfText(k.value.text)
	default:
		within = uint64(k.value.n) ^ sign
	}
	return uint64(k.class)<<(64-classBits) | within>>classBits
}

// Compare returns -1, 0 or 1 as k sorts before, with or after other.
func (k Key) Compare(other Key) int {
	switch {
	case k.class != other.class:
		return cmp.Compare(k.class, other.class)
	case k.class == texts:
		return CompareText(k.value.text, other.value.text)
	case k.class != numbers:
		return cmp.Compare(k.value.n, other.value.n)
	case k.float != other.float:
		return cmp.Compare(k.float, other.float)
	default:
		return breakTie(k.value, other.value)
	}
}

// Compare is a total order for sorting: numbers and numeric text as numbers,
// then times as times, then text in natural order, then what is missing or empty.
func Compare(a, b Value, zone *time.Location) int {
	return KeyOf(a, zone).Compare(KeyOf(b, zone))
}
