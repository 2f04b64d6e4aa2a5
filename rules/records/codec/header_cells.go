package codec

import (
	"slices"
	"strconv"
	"strings"

	"filemill/rules/value"
)

// cellKind is what a cell looks like. A header differs in kind from what it stands over.
// The kinds after word are data, which "kind > word" tests for.
type cellKind int

const (
	blank cellKind = iota // also a mark for no value, such as n/a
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
	case cell == "" || len(cell) <= 4 && slices.Contains([]string{"n/a", "na", "null", "#n/a", "n.a.", "nil", "none", "nan", "tbd", "?", "-"}, strings.ToLower(cell)):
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
	switch digits := strings.Trim(cell, " +-()$€£¥"); {
	case digits == "" && strings.ContainsAny(cell, "$€£¥"): // a unit
		return word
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
	rows = rows[:min(len(rows), 12)]
	for _, r := range rows {
		kind := kindOf(r.at(column))
		if counts[kind]++; kind != blank && 2*counts[kind] > len(rows) {
			return kind // The rest cannot change it.
		}
	}
	counts[blank] = 0
	return cellKind(slices.Index(counts[:], slices.Max(counts[:])))
}

// wordsOverData counts the columns in which r has a word, and the rows have something else.
func wordsOverData(r row, rows []row) (n int) {
	for i := range r.cells {
		if isWordOverData(r, rows, i) {
			n++
		}
	}
	return n
}

func isWordOverData(r row, rows []row, column int) bool {
	return kindOf(r.at(column)) == word && usualKind(rows, column) > word
}

// judge reports whether the first of the rows is data like those below it, and if it is not,
// whether it is still unsure as a header.
func judge(rows []row) (data, unsure bool) {
	first, below := rows[0], rows[1:]
	alike, unlike, unnamed := 0, 0, false
	named := false
	for i := range first.cells {
		named = named || isWordOverData(first, below, i)
	}
	for i := range first.cells {
		kind := kindOf(first.at(i))
		if kind == blank && !named && usualKind(below, i) > word { // A value is missing, or a name is.
			unnamed = unnamed || i > 0
			if first.at(i) != "" {
				alike++
			}
		}
		if kind <= word {
			continue
		}
		if usual := usualKind(below, i); kind == usual || kind == number && usual == year || usual == blank && kind != code && kind != year {
			alike++
		} else {
			unlike++
		}
	}
	labels, years := series(first)
	switch {
	case alike+unlike == 0:
		return false, unnamed
	case years:
		return false, alike > 0 && unlike == 0
	case labels || named || first.at(0) == "" && usualKind(below, 0) != blank:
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
	n, span := len(numbers), numbers[len(numbers)-1]-numbers[0]
	if span < 0 {
		slices.Reverse(numbers)
	}
	if !slices.IsSorted(numbers) || len(slices.Compact(numbers)) < n {
		return false, false
	}
	labels = span == n-1 && n > 2 && (numbers[0] == 0 || numbers[0] == 1 && kindOf(r.at(0)) <= word)
	return labels, years && (n > 2 || span == 1 || span == -1)
}
