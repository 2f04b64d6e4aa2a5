package codec

import "strings"

// namesGroups reports whether rows[i] names groups of columns, and the next row the
// columns in them. The groups' names are needed if that row has gaps, or a name twice.
func namesGroups(rows []row, i int) (groups, needed bool) {
	if i < 0 || i+2 >= len(rows) || rows[i+1].apart {
		return false, false
	}
	upper, lower := rows[i], rows[i+1]
	spans, shared, repeated := false, false, false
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
			spans = true
		}
		repeated, seen[name] = repeated || name != "" && seen[name], true
	}
	if upper.width() < 2 && (!shared || upper.at(0) != "") || !spans {
		return false, false
	}
	_, years := series(lower)
	named := wordsOverData(lower, rows[i+2:])
	interlocks := shared && lower.at(0) == "" && rows[i+2].at(0) != "" // as below a first cell that spans both rows
	return named > 1 || years || interlocks || shared && repeated, shared || repeated
}

// joinedNames puts the name of its group before that of each column.
func joinedNames(upper, lower row) []string {
	names, group := make([]string, max(extent(upper.cells), extent(lower.cells))), ""
	for i := range names {
		above, name := upper.at(i), lower.at(i)
		if name == "" || name == above {
			names[i], group = above, ""
			continue
		}
		if above != "" {
			group = above
		}
		names[i] = strings.TrimSpace(group + " " + name)
	}
	return names
}
