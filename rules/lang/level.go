package lang

import (
	"cmp"
	"strings"

	"filemill/rules/ascii"
	"filemill/rules/level"
	"filemill/rules/value"
)

// comparesAsLevels reports whether a is a level in words, and b a text. It fails
// where a is a level that is only a number, and b a level's name.
func comparesAsLevels(a, b value.Value) bool {
	if !a.IsLevel() || b.Kind() != value.Text {
		return false
	}
	if digits := strings.TrimPrefix(a.String(), "-"); digits == "" || !ascii.AllDigits(digits) {
		return a.Kind() == value.Text
	}
	if _, named := level.Name(b.String()); named {
		failf("the level is %s, a number on a scale that is not known, and %s is a name: compare with the number, as in level == %[1]s", a.String(), shown(b))
	}
	return false
}

// compareLevels compares two texts of which one is a log's level. Any spelling
// of a level equals it, and levels are ordered by how grave they are.
func (c comparison) compareLevels(a, b value.Value) outcomes {
	x, y := levelName(a), levelName(b)
	if x == y || !c.ordered() {
		return sameIf(x == y)
	}
	if order, ok := orderLevels(x, y); ok {
		return order
	}
	for _, v := range [...]value.Value{a, b} {
		if !v.IsLevel() && level.Gravity(levelName(v)) == 0 {
			failf("%s has no place among the levels: TRACE, VERBOSE, DEBUG, INFO, NOTICE, WARNING, ERROR, FATAL", shown(v))
		}
	}
	return 0 // A program's own level is neither above nor below the others.
}

func levelName(v value.Value) string {
	if v.IsLevel() {
		return v.String()
	}
	return level.Spelled(v.String())
}

// orderLevels reports false unless both are levels in their one spelling.
func orderLevels(a, b string) (outcomes, bool) {
	x, y := level.Gravity(a), level.Gravity(b)
	return outcomeOf(cmp.Compare(x, y)), x > 0 && y > 0
}
