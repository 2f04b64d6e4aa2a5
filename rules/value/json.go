package value

import (
	"iter"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// At follows a dotted path of keys and indexes into v. The empty path is v itself.
func (v Value) At(path string) Value {
	for path != "" {
		key, rest, more := strings.Cut(path, ".")
		member := v.Member(key)
		if member.kind == Missing && more {
			return v.Member(path) // a key with dots in it
		}
		v, path = member, rest
	}
	return v
}

// Member returns the value under an object's key or an array's index. As with
// columns, an exact key wins over one that differs in case.
func (v Value) Member(key string) Value {
	var loose Value
	for name, member := range v.Members() {
		if name == key {
			return member
		}
		if loose.kind == Missing && strings.EqualFold(name, key) {
			loose = member
		}
	}
	return loose
}

// IsList reports whether v is a JSON array.
func (v Value) IsList() bool {
	return v.kind == JSON && strings.HasPrefix(strings.TrimSpace(v.text), "[")
}

// Members yields an object's keys and values, or an array's indexes and items,
// in order. Other values have none.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.kind != JSON {
			return
		}
		gjson.Parse(v.text).ForEach(func(key, member gjson.Result) bool {
			if key.Type == gjson.Number {
				key.Str = strconv.Itoa(int(key.Num))
			}
			return yield(key.Str, ofResult(member))
		})
	}
}

// FromJSON returns the value that valid JSON text spells.
func FromJSON(raw string) Value { return ofResult(gjson.Parse(raw)) }

func ofResult(r gjson.Result) Value {
	switch r.Type {
	case gjson.String:
		return OfText(r.Str)
	case gjson.Number:
		return OfNumber(r.Raw)
	case gjson.True, gjson.False:
		return OfBool(r.Type == gjson.True)
	case gjson.JSON:
		return OfJSON(r.Raw)
	default:
		return OfNull()
	}
}
