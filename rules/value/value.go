// Package value holds the values and records that conditions, templates,
// readers and writers exchange, and reads numbers and dates as people write them.
package value

import (
	"strconv"
	"strings"
	"time"
)

// Kind says what a Value holds.
type Kind uint8

// The kinds of Value.
const (
	Missing  Kind = iota // no value: an absent field or fact
	Null                 // JSON's null: missing to a condition, but written as null
	Text                 // any text, "00742" included
	Number               // a JSON number literal, with every digit of its source
	Bool                 // true or false
	Date                 // a calendar day
	DateTime             // an instant, with the offset at which it was read
	Stamp                // a log's time: prints as written, compares as a time
	Duration             // a length of time
	JSON                 // an object or array, as valid JSON text
)

// Value is one fact, field or result. The zero Value is missing.
//
// A value that a reader hands out may share memory with the reader's chunk.
// Clone it to keep it past the call that delivered it.
type Value struct {
	text string
	n    int64 // microseconds for the kinds that hold a time
	aux  int32 // a time's offset in seconds, a Stamp's field order, or 1 for a level
	kind Kind
}

// OfText returns s as text.
func OfText(s string) Value { return Value{kind: Text, text: s} }

// OfLevel returns a log's level: text that compares equal to its other spellings.
func OfLevel(name string) Value { return Value{kind: Text, text: name, aux: 1} }

// OfLevelNumber returns a log's level that is a number on a scale that is not known.
func OfLevelNumber(literal string) Value { return Value{kind: Number, text: literal, aux: 1} }

// IsLevel reports whether v was made by OfLevel or OfLevelNumber.
func (v Value) IsLevel() bool { return v.aux == 1 && (v.kind == Text || v.kind == Number) }

// OfNumber returns the number that literal spells in JSON's grammar.
func OfNumber(literal string) Value { return Value{kind: Number, text: literal} }

// OfInt returns n as a number.
func OfInt(n int64) Value { return OfNumber(strconv.FormatInt(n, 10)) }

// OfBool returns b as a value.
func OfBool(b bool) Value { return Value{kind: Bool, text: strconv.FormatBool(b)} }

// OfNull returns JSON's null.
func OfNull() Value { return Value{kind: Null} }

// OfJSON returns the object or array that raw spells.
func OfJSON(raw string) Value { return Value{kind: JSON, text: raw} }

// OfDate returns the calendar day that starts at t.
func OfDate(t time.Time) Value { return ofTime(Date, t) }

// OfDateTime returns the instant t, at t's own offset.
func OfDateTime(t time.Time) Value { return ofTime(DateTime, t) }

// OfDuration returns d as a value.
func OfDuration(d time.Duration) Value { return Value{kind: Duration, n: d.Microseconds()} }

func ofTime(kind Kind, t time.Time) Value {
	_, offset := t.Zone()
	return Value{kind: kind, n: t.UnixMicro(), aux: int32(offset)}
}

// Kind returns what v holds.
func (v Value) Kind() Kind { return v.kind }

// IsMissing reports whether v is missing or null.
func (v Value) IsMissing() bool { return v.kind <= Null }

// IsBlank reports whether v is missing, or text such as an empty cell.
func (v Value) IsBlank() bool {
	if v.text != "" && v.text[0]-'!' <= '~'-'!' { // It starts with visible ASCII.
		return false
	}
	return v.IsMissing() || v.kind == Text && strings.TrimSpace(v.text) == ""
}

// Duration returns the length of a Duration, and 0 for any other kind.
func (v Value) Duration() time.Duration {
	if v.kind != Duration {
		return 0
	}
	return time.Duration(v.n) * time.Microsecond
}

// Clone returns v with memory of its own.
func (v Value) Clone() Value {
	v.text = strings.Clone(v.text)
	return v
}

// String returns v as a table's cell shows it. A missing value is empty.
func (v Value) String() string {
	if v.text != "" {
		return v.text
	}
	return v.spell()
}

func (v Value) spell() string {
	switch v.kind {
	case Date:
		return v.instant().Format(time.DateOnly)
	case DateTime:
		return v.instant().Format(time.RFC3339Nano)
	case Duration:
		return v.Duration().Round(time.Second).String()
	default:
		return ""
	}
}

func (v Value) instant() time.Time {
	return time.UnixMicro(v.n).In(time.FixedZone("", int(v.aux)))
}

// Parts takes v apart, for those who store one and need it back whole.
func (v *Value) Parts() (kind Kind, text string, n int64, aux int32) {
	return v.kind, v.text, v.n, v.aux
}

// SetParts puts v together again. Both work in place, as copying a Value is what packing would spend most on.
func (v *Value) SetParts(kind Kind, text string, n int64, aux int32) {
	v.kind, v.text, v.n, v.aux = kind, text, n, aux
}
