package lang

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"filemill/rules/value"
)

// An operand is what lies on the VM's stack: nil for a missing value, a
// *value.Value (so that reading a column allocates nothing), a *big.Rat between
// two steps of arithmetic, or one of the plain Go values that expr works with.
type operand = any

// fault is an error in the values that an expression met. The VM's typed calls
// cannot return errors, so it travels as a panic that the VM recovers.
type fault struct{ error }

func (f fault) Unwrap() error { return f.error }

func failf(format string, args ...any) { panic(fault{fmt.Errorf(format, args...)}) }

func must(v value.Value, err error) value.Value {
	if err != nil {
		panic(fault{err})
	}
	return v
}

func boxed(v value.Value) operand {
	if v.IsMissing() {
		return nil
	}
	return &v
}

func valueOf(x operand) value.Value {
	if v, ok := x.(*value.Value); ok {
		return *v
	}
	return plainValue(x)
}

func plainValue(x operand) value.Value {
	switch x := x.(type) {
	case nil:
		return value.Value{}
	case value.Value:
		return x
	case string:
		return value.OfText(x)
	case bool:
		return value.OfBool(x)
	case float64:
		return value.OfFloat(x)
	case *big.Rat:
		return Decimal(x)
	case time.Time:
		return value.OfDateTime(x)
	case time.Duration:
		return value.OfDuration(x)
	case []byte:
		return value.OfText(string(x))
	}
	switch r := reflect.ValueOf(x); {
	case r.CanInt():
		return value.OfInt(r.Int())
	case r.Kind() == reflect.Slice || r.Kind() == reflect.Array:
		return jsonList(r)
	case r.Kind() == reflect.Map:
		return jsonObject(r)
	default:
		return value.OfText(fmt.Sprint(x))
	}
}

func jsonList(r reflect.Value) value.Value {
	items := make([]string, r.Len())
	for i := range items {
		items[i] = jsonText(valueOf(r.Index(i).Interface()))
	}
	return value.OfJSON("[" + strings.Join(items, ",") + "]")
}

func jsonObject(r reflect.Value) value.Value {
	members := map[string]string{}
	for key, member := range r.Seq2() {
		members[textOf(key.Interface())] = jsonText(valueOf(member.Interface()))
	}
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(members)) {
		pairs = append(pairs, jsonText(value.OfText(key))+":"+members[key])
	}
	return value.OfJSON("{" + strings.Join(pairs, ",") + "}")
}

func jsonText(v value.Value) string {
	switch v.Kind() {
	case value.Missing, value.Null:
		return "null"
	case value.Number, value.Bool, value.JSON:
		return v.String()
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v.String()) // a string always encodes
	return strings.TrimSuffix(text.String(), "\n")
}

// plain returns x as expr's own functions expect it.
func plain(x operand) operand {
	switch x.(type) {
	case *value.Value, value.Value, *big.Rat:
	default:
		return x
	}
	switch v := valueOf(x); v.Kind() {
	case value.Missing, value.Null:
		return nil
	case value.Number:
		return plainNumber(v)
	case value.Bool:
		return v.String() == "true"
	case value.Duration:
		return v.Duration()
	case value.JSON:
		return plainJSON(v)
	case value.Text:
		return v.String()
	default:
		return v // a time keeps its kind
	}
}

// plainNumber leaves alone a number that int and float64 would change.
func plainNumber(v value.Value) operand {
	if n, err := strconv.Atoi(v.String()); err == nil {
		return n
	}
	f, _ := v.Float()
	if order, ok := value.CompareNumbers(v, value.OfFloat(f)); !ok || order != 0 {
		return v
	}
	return f
}

func plainJSON(v value.Value) operand {
	if v.IsList() {
		items := []any{}
		for _, item := range v.Members() {
			items = append(items, plain(item))
		}
		return items
	}
	members := map[string]any{}
	for key, member := range v.Members() {
		members[key] = plain(member)
	}
	return members
}

// isList reports whether x is a list that an expression made, or a JSON array.
func isList(x operand) bool {
	_, made := x.([]any)
	return made || valueOf(x).IsList()
}

// isText reports whether x is text, without spelling a list as JSON to find out.
func isText(x operand) bool {
	_, made := x.([]any)
	return !made && valueOf(x).Kind() == value.Text
}

// listOf returns the items of a list.
func listOf(x operand) []any {
	if items, ok := x.([]any); ok {
		return items
	}
	v := valueOf(x)
	items, ok := plain(v).([]any)
	if !ok {
		failf("%s is not a list", shown(v))
	}
	return items
}

// textOf returns x as text, in NFC.
func textOf(x operand) string { return norm.NFC.String(valueOf(x).String()) }

func isTime(kind value.Kind) bool {
	return kind == value.Date || kind == value.DateTime || kind == value.Stamp
}

func shown(v value.Value) string {
	if v.Kind() == value.Text || v.Kind() == value.JSON {
		return value.Quote(v.String())
	}
	return v.String()
}

func kindName(kind value.Kind) string {
	switch {
	case kind == value.Number:
		return "a number"
	case kind == value.Bool:
		return "true or false"
	case kind == value.Duration:
		return "a length of time"
	case kind == value.JSON:
		return "a list or an object"
	case isTime(kind):
		return "a date"
	default:
		return "text"
	}
}
