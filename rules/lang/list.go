package lang

import (
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"filemill/rules/value"
)

// maxSpan bounds the list that a..b makes.
const maxSpan = 100_000

// member returns x[key]: an object's member, a list's item or a text's
// character. A negative index counts from the end; what is not there is missing.
func member(x, key operand) operand {
	if x == nil || key == nil {
		return nil
	}
	if items, ok := x.([]any); ok {
		return itemAt(items, key)
	}
	switch v := valueOf(x); {
	case v.Kind() == value.JSON && (!v.IsList() || !strings.HasPrefix(textOf(key), "-")):
		return boxed(v.Member(textOf(key)))
	case v.IsList():
		return itemAt(listOf(x), key)
	case valueOf(key).Kind() == value.Number && v.Kind() == value.Text:
		return itemAt(strings.Split(textOf(x), ""), key)
	default:
		return nil
	}
}

func itemAt[T any](items []T, index operand) operand {
	at := intOf(index)
	if at < 0 {
		at += len(items)
	}
	if at < 0 || at >= len(items) {
		return nil
	}
	return items[at]
}

// slice returns x[from:to], counting a text's characters.
func slice(args []operand) operand {
	if args[0] == nil {
		return nil
	}
	if isList(args[0]) {
		return sliceOf(listOf(args[0]), args[1], args[2])
	}
	return string(sliceOf([]rune(textOf(args[0])), args[1], args[2]))
}

func sliceOf[T any](items []T, from, to operand) []T {
	bound := func(x operand, otherwise int) int {
		if x == nil {
			return otherwise
		}
		at := intOf(x)
		if at < 0 {
			at += len(items)
		}
		return min(max(at, 0), len(items))
	}
	start := bound(from, 0)
	return items[start:max(start, bound(to, len(items)))]
}

func intOf(x operand) int {
	r := ratOf(x)
	if !r.IsInt() || r.Num().BitLen() > 31 {
		failf("%s is not a small whole number", shown(valueOf(x)))
	}
	return int(r.Num().Int64())
}

// object makes an object of keys and values in turn, keeping their order.
func object(items []operand) operand {
	var pairs []string
	for pair := range slices.Chunk(items, 2) {
		pairs = append(pairs, jsonText(value.OfText(textOf(pair[0])))+":"+jsonText(valueOf(pair[1])))
	}
	return boxed(value.OfJSON("{" + strings.Join(pairs, ",") + "}"))
}

func span(from, to operand) operand {
	if from == nil || to == nil {
		return nil
	}
	first, last := intOf(from), intOf(to)
	if last-first >= maxSpan {
		failf("a range can hold at most %d numbers", maxSpan)
	}
	items := []any{}
	for n := first; n <= last; n++ {
		items = append(items, n)
	}
	return items
}

func length(args []operand) operand {
	if items, ok := args[0].([]any); ok {
		return len(items)
	}
	v, count := valueOf(args[0]), 0
	if v.Kind() != value.JSON {
		return utf8.RuneCountInString(textOf(args[0]))
	}
	for range v.Members() {
		count++
	}
	return count
}

// position counts in characters, as len does, where find counts in bytes.
func position(find func(text, part string) int) function {
	return function{2, 2, value.Number, func(args []operand) operand {
		text := textOf(args[0])
		if at := find(text, textOf(args[1])); at >= 0 {
			return utf8.RuneCountInString(text[:at])
		}
		return -1
	}}
}

// spread returns the values among args and in their lists, leaving blanks out.
func spread(args []operand) []operand {
	var items []operand
	for _, arg := range args {
		if isList(arg) {
			items = append(items, spread(listOf(arg))...)
		} else if !valueOf(arg).IsBlank() {
			items = append(items, arg)
		}
	}
	return items
}

func sum(args []operand) operand {
	total := new(big.Rat)
	for _, item := range spread(args) {
		total.Add(total, ratOf(item))
	}
	return total
}

func mean(args []operand) operand {
	items := spread(args)
	if len(items) == 0 {
		return nil
	}
	return arithmetic{operator: "/"}.apply(sum(items), len(items))
}

func median(args []operand) operand {
	items := spread(args)
	if len(items) == 0 {
		return nil
	}
	slices.SortFunc(items, func(a, b operand) int { return ratOf(a).Cmp(ratOf(b)) })
	return mean(items[(len(items)-1)/2 : len(items)/2+1])
}

// extreme returns max or min, which compare as < and > do.
func extreme(beats outcomes, dates value.Calendar) func([]operand) operand {
	return func(args []operand) operand {
		var best operand
		for _, item := range spread(args) {
			if best == nil || (comparison{beats, dates}).test(valueOf(item), valueOf(best)) {
				best = item
			}
		}
		return best
	}
}

func joinList(args []operand) operand {
	separator := ""
	if len(args) > 1 {
		separator = textOf(args[1])
	}
	var texts []string
	for _, item := range listOf(args[0]) {
		texts = append(texts, printed(valueOf(item)))
	}
	return strings.Join(texts, separator)
}
