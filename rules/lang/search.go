package lang

import (
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/expr-lang/expr/ast"

	"filemill/rules/value"
)

// search returns the test for in, contains, startsWith, endsWith and matches.
func (l *lowerer) search(n *ast.BinaryNode, left, right term) func(x, y operand) bool {
	equal := comparison{same, l.dates()}
	switch n.Operator {
	case "in":
		if isOneWord(left) {
			return func(x, y operand) bool { return equal.within(x, wordsOf(y)) }
		}
		return func(x, y operand) bool { return !isBlankText(x, y) && equal.within(x, y) }
	case "contains":
		return func(x, y operand) bool { return equal.within(y, x) }
	case "startsWith":
		return func(x, y operand) bool { return strings.HasPrefix(textOf(x), textOf(y)) }
	case "endsWith":
		return func(x, y operand) bool { return strings.HasSuffix(textOf(x), textOf(y)) }
	}
	var last atomic.Pointer[regexp.Regexp]
	if right.fixed {
		l.fold(n.Right, func() operand { last.Store(regex(textOf(right.operand))); return nil })
	}
	return func(x, y operand) bool {
		pattern := last.Load()
		if pattern == nil || !right.fixed && pattern.String() != textOf(y) {
			pattern = regex(textOf(y))
			last.Store(pattern)
		}
		return pattern.MatchString(textOf(x))
	}
}

// isOneWord reports whether t is ext or a fact with few values, which no one looks for inside a text.
func isOneWord(t term) bool {
	return t.ref != nil && t.ref.variable != nil && (t.ref.isExt() || len(t.ref.variable.Choices) > 0)
}

// wordsOf makes a list of text such as --set kinds=docx,odt, so that doc is not in it.
func wordsOf(x operand) operand {
	if !isText(x) {
		return x
	}
	var words []any
	for word := range strings.FieldsFuncSeq(textOf(x), func(r rune) bool { return r == ',' || r == ' ' }) {
		words = append(words, word)
	}
	return words
}

// isBlankText keeps an empty cell from being in every text.
func isBlankText(x, y operand) bool { return isText(y) && valueOf(x).IsBlank() }

func regex(pattern string) *regexp.Regexp {
	compiled, err := regexp.Compile(pattern)
	switch {
	case err != nil && strings.HasPrefix(pattern, "*"):
		failf("matches takes a regex, not a glob: write .* for *, or use endsWith")
	case err != nil:
		failf("%w", err)
	}
	return compiled
}

// within reports whether x is an item of a list, a key of an object or a part of a text.
func (c comparison) within(x, container operand) bool {
	v := valueOf(x)
	if items, ok := container.([]any); ok {
		return slices.ContainsFunc(items, func(item any) bool { return c.test(v, valueOf(item)) })
	}
	whole := valueOf(container)
	if whole.Kind() != value.JSON {
		return strings.Contains(textOf(container), textOf(x))
	}
	for key, item := range whole.Members() {
		if !whole.IsList() {
			item = value.OfText(key)
		}
		if c.test(v, item) {
			return true
		}
	}
	return false
}
