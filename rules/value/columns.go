package value

import (
	"slices"
	"strconv"
)

// ColumnName names a column that has no heading, by its index from 0.
func ColumnName(index int) string { return "column_" + strconv.Itoa(index+1) }

// NumberRepeats turns the second "a" into "a_2", and returns the first name
// that was repeated. A column that is really called "a_2" keeps that name.
func NumberRepeats(names []string) (repeated string) {
	const few = 16
	if len(names) <= few && allDiffer(names) { // XML asks for each record, and this spares it the maps.
		return ""
	}
	taken := make(map[string]bool, len(names))
	for _, name := range names {
		taken[name] = true
	}
	last := make(map[string]int, len(names))
	for i, name := range names {
		if last[name]++; last[name] == 1 {
			continue
		}
		for taken[name+"_"+strconv.Itoa(last[name])] {
			last[name]++
		}
		names[i] = name + "_" + strconv.Itoa(last[name])
		taken[names[i]] = true
		if repeated == "" {
			repeated = name
		}
	}
	return repeated
}

func allDiffer(names []string) bool {
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return false
		}
	}
	return true
}
