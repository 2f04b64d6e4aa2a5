package codec

import (
	"slices"
	"strconv"
	"strings"

	"filemill/rules/value"
)

// cellKind is what a cell looks like. A header differs in kind from what it stands over.
type cellKind int

const (
	blank cellKind = iota
	word
	number
	year
	date
	address // of mail, or of a web page
	code    // anything else that starts with a digit
	cellKinds
)

func kindOf(cell string) cellKind {
	switch {
	case cell == "":
		return blank
	case !strings.Contains(cell, " ") && (strings.Contains(cell, "://") || strings.IndexByte(cell, '@') > 0 && strings.Contains(cell, ".")):
		return address
	case startsAsWord(cell):
		return word
	}
	if n, err := strconv.Atoi(cell); err == nil && len(cell) == 4 && n >= 1900 && n <= 2100 {
		return year
	} else if err == nil {
		return number
	}
	switch digits := strings.Trim(cell, " +-()$€£¥%"); {
	case strings.Trim(digits, "0123456789., '") == "" && (strings.Count(digits, ".") < 2 || len(value.FindDates(cell)) == 0):
		return number
	case len(value.FindDates(cell)) > 0:
		return date
	}
	return code
}

// usualKind returns the kind that most of a column's filled cells have in the first of the rows.
func usualKind(rows []row, column int) cellKind {
	var counts [cellKinds]int
	for _, r := range rows[:min(len(rows), 12)] {
		counts[kindOf(r.at(column))]++
	}
	counts[blank] = 0
	return cellKind(slices.Index(counts[:], slices.Max(counts[:])))
}

// wordsOverData counts the columns in which r has a word, and the rows have something else.
func wordsOverData(r row, rows []row) (n int) {
	for i := range r.cells {
		if kindOf(r.at(i)) == word && usualKind(rows, i) > word {
			n++
		}
	}
	return n
}

// judge says whether the first of the rows is data like those below it, and
// whether there is any doubt that it is a header.
func judge(rows []row) (isData, unsure bool) {
	first, below := rows[0], rows[1:]
	alike, unlike := 0, 0
	for i := range first.cells {
		kind := kindOf(first.at(i))
		if kind <= word {
			continue
		}
		if usual := usualKind(below, i); kind == usual || kind == number && usual == year || usual == blank && kind != code {
			alike++
		} else {
			unlike++
		}
	}
	labels, years := series(first)
	switch {
	case alike+unlike == 0 || years:
		return false, false
	case labels || wordsOverData(first, below) > 0 || first.at(0) == "" && usualKind(below, 0) != blank:
		return false, alike > 0
	}
	return alike >= unlike, alike > 0 || unlike < 2 || first.width() == unlike
}

// series reports whether the numbers in a row count its columns off, as in
// "item,1,2,3", and whether they are years, as in "name,2024,2025".
func series(r row) (labels, years bool) {
	var numbers []int
	years = true
	for i := range r.cells {
		if kind := kindOf(r.at(i)); kind > word {
			n, err := strconv.Atoi(r.at(i))
			if err != nil {
				return false, false
			}
			numbers, years = append(numbers, n), years && kind == year
		}
	}
	if len(numbers) < 2 {
		return false, false
	}
	step := numbers[1] - numbers[0]
	for i := range numbers {
		if numbers[i] != numbers[0]+i*step {
			return false, false
		}
	}
	labels = step == 1 && len(numbers) > 2 && (numbers[0] == 0 || numbers[0] == 1 && kindOf(r.at(0)) <= word)
	return labels, years && (step == 1 || step == -1 || step != 0 && len(numbers) > 2)
}

// isTwoRowHeader reports whether rows[i] names groups of columns, and the next row the columns in them.
func isTwoRowHeader(rows []row, i int) bool {
	if i < 0 || i+2 >= len(rows) || rows[i+1].apart {
		return false
	}
	upper, lower := rows[i], rows[i+1]
	spans, shared, repeated := false, false, false
	seen := map[string]bool{}
	for c := range max(extent(upper.cells), extent(lower.cells)) {
		above, name := upper.at(c), lower.at(c)
		if kind := kindOf(name); kind > word && kind != year || kindOf(above) == number {
			return false
		}
		switch {
		case name == "" || name == above:
			shared = shared || above != ""
		case c > 0 && (above == "" || above == upper.at(c-1)):
			spans, repeated = true, repeated || seen[name]
		}
		seen[name] = true
	}
	if upper.width() < 2 && !(shared && upper.at(0) == "") || !spans {
		return false
	}
	_, years := series(lower)
	named := wordsOverData(lower, rows[i+2:])
	if extent(upper.cells) < extent(lower.cells) || upper.at(0) == "" && lower.at(0) != "" {
		return (shared || repeated) && (named > 1 || years) // Otherwise the lower row does by itself, below a title.
	}
	return named > 1 || years || shared && repeated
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
