package codec

import (
	"slices"
	"strings"

	"filemill/rules/value"
)

// namesGroups reports whether rows[i] names groups of columns, and the next row the
// columns in them. The groups' names are needed if that row has gaps, or either has a name twice.
func namesGroups(rows []row, i int) (groups, needed bool) {
	if i < 0 || i+2 >= len(rows) || rows[i+1].apart {
		return false, false
	}
	upper, lower := rows[i], rows[i+1]
	spans := false    // a name in upper covers several columns
	shared := false   // a column has its only name in upper
	repeated := false // a name stands twice in one of the rows
	seen := map[string]bool{}
	for c := range max(extent(upper.cells), extent(lower.cells)) {
		above, name := upper.at(c), lower.at(c)
		if kind := kindOf(name); kind > word && kind != year || kindOf(above) == number {
			return false, false
		}
		switch {
		case name == "" || name == above:
			shared = shared || above != ""
		case c > 0 && (above == "" || above == upper.at(c-1)):
			spans, repeated = true, repeated || above != ""
		}
		repeated = repeated || name != "" && seen[name]
		seen[name] = true
	}
	if upper.at(0) == "" && lower.at(0) == "" && rows[i+2].at(0) != "" && upper.width() > 1 && upper.filled() == lower.filled() {
		spans, shared = true, true // as pandas writes columns of two levels
	}
	if upper.width() < 2 && (!shared || upper.at(0) != "") || !spans {
		return false, false
	}
	_, years := series(lower)
	named := wordsOverData(lower, rows[i+2:])
	interlocks := shared && lower.at(0) == "" && rows[i+2].at(0) != "" // as below a first cell that spans both rows
	return named > 1 || years || interlocks || shared && repeated, shared || repeated
}

// namesIndex reports whether the first of the rows has only names for the
// leading columns, which upper leaves empty. pandas ends a header of two levels so.
func namesIndex(upper row, rows []row) bool {
	leading := upper.firstFilled()
	return len(rows) > 1 && extent(rows[0].cells) == leading && upper.filled() == upper.width() && readsAsNames(rows[0])
}

// headerNames joins as many of a header's rows as it takes to give each column from margin on a name of its own.
func headerNames(rows []row, margin int) (names []string) {
	width := 0
	for _, r := range rows {
		width = max(width, extent(r.cells))
	}
	for n := range rows {
		names = make([]string, width)
		for _, upper := range slices.Backward(rows[:n+1]) {
			joinNames(upper, names)
		}
		if own := slices.Clone(names[margin:]); !slices.Contains(own, "") && value.NumberRepeats(own) == "" {
			break
		}
	}
	return names
}

// joinNames puts the name of its group before that of each column.
func joinNames(upper row, names []string) {
	group := ""
	for i, name := range names {
		above := upper.at(i)
		if name == "" || name == above {
			names[i], group = above, ""
			continue
		}
		if above != "" {
			group = above
		}
		names[i] = strings.TrimSpace(group + " " + name)
	}
}
