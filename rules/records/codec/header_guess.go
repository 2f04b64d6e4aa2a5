package codec

import (
	"fmt"
	"slices"
	"strings"
)

// maxPreamble is the most rows of labels, or of further names, that are looked for around a header.
const maxPreamble = 20

// guessHeader returns where the header's rows start and end; there may be none.
// doubt, unless it is empty, says what is unsure and which value of header settles it.
func guessHeader(rows []row) (top, body int, doubt string) {
	top = belowPreamble(rows, headerIndex(rows))
	if groups, needed := namesGroups(rows, top-1); groups && needed {
		top--
	}
	groups, needed := namesGroups(rows, top)
	if groups && !needed {
		top++
	}
	line, body := rows[top].line, top+1
	keep, other := fmt.Sprint(line), "another row's number, to false, or to a list of names"
	var doubts []string
	data, unsure := judge(rows[top:])
	switch extra, gap := extraNames(rows[top], rows[body:]), loneGap(rows[top:]); {
	case groups && needed:
		if body++; namesIndex(rows[top], rows[body:]) {
			body++
		}
		keep = fmt.Sprintf("%d-%d", line, rows[body-1].line)
		doubts = append(doubts, fmt.Sprintf("lines %d to %d are read as one header", line, rows[body-1].line))
	case data:
		body, keep, other = top, "false", "a row's number"
		if top > 0 {
			keep = "" // No value leaves out a title and numbers the columns.
		}
		doubts = append(doubts, fmt.Sprintf("line %d looks like data, so it is a record, and the columns are numbered", line))
	case unsure:
		doubts = append(doubts, fmt.Sprintf("line %d is read as the header, but may be data", line))
	case rows[top].width() == 1 && usualExtent(rows[top:]) > extent(rows[top].cells):
		doubts = append(doubts, fmt.Sprintf("line %d is read as the header, but may be a title", line))
	case strings.HasPrefix(rows[top].at(0), "# ") && !isOverData(rows, top):
		doubts = append(doubts, fmt.Sprintf("line %d is read as the header, but may be a comment", line))
	case extra > 0:
		last := rows[top+extra].line
		other = fmt.Sprintf("%d-%d to pass over such names or units, or to %[2]d if that line is the header", line, last)
		doubts = append(doubts, describe(rows[body:body+extra])+" read as data, though with words where the rows below have numbers or dates")
	case gap > 0:
		other = fmt.Sprint(rows[top+gap].line)
		doubts = append(doubts, fmt.Sprintf("line %d is read as the header, but the table may start at line %s", line, other))
	case top > 0:
		doubts = append(doubts, fmt.Sprintf("line %d is read as the header", line))
	}
	if top > 0 {
		doubts = append(doubts, describe(rows[:top])+" left out as a title")
	}
	switch doubt = strings.Join(doubts, ", and "); {
	case doubt == "":
		return top, body, ""
	case keep == "":
		return top, body, doubt + "; to settle it, set header to a row's number, to false, or to a list of names"
	}
	return top, body, fmt.Sprintf("%s; if that is right, set header: %s, and if not, set it to %s", doubt, keep, other)
}

// belowPreamble returns the header below a gap if the rows from top are only labels with their values, and else top.
func belowPreamble(rows []row, top int) int {
	for i := top + 1; i <= top+maxPreamble && i+1 < len(rows); i++ {
		r, above, below := rows[i], rows[top:i], rows[i+1:]
		if title := titleStart(rows, i); !rows[title].apart || title <= top || r.width() < 2 || !readsAsNames(r) || recurs(r, above) {
			continue
		}
		if every(above, func(r row) bool { return r.filled() <= 1 || r.isLabelled() }) && above[0].isLabelled() && !r.isLabelled() {
			return i
		}
		if below[0].apart || !headsRows(r, below) {
			continue
		}
		isPairs := len(above) > 1 && every(above, func(r row) bool { return r.filled() <= 2 })
		words := wordsOverData(r, below)
		if (isPairs || len(above) == 1 && words > 1) && wordsOverData(above[0], above[1:]) == 0 && wordsOverData(r, above) < words {
			return i
		}
	}
	return top
}

// isLabelled reports whether a row starts with a label and its value, as "Account:,Current" does.
func (r row) isLabelled() bool {
	first := r.firstFilled()
	return strings.HasSuffix(r.at(first), ":") && !strings.HasSuffix(r.at(first+1), ":")
}

// recurs reports whether one of the rows has a word of r, past its first cell, in the same column.
// Values recur so, and a header's names do not.
func recurs(r row, rows []row) bool {
	for i := 1; i < len(r.cells); i++ {
		if cell := r.at(i); kindOf(cell) == word && slices.ContainsFunc(rows, func(other row) bool { return other.at(i) == cell }) {
			return true
		}
	}
	return false
}

// extraNames counts the first rows of a table's body that look like further names, or units:
// they have no number or date, and words in half or more of the columns that hold those below.
func extraNames(header row, rows []row) int {
	n := slices.IndexFunc(rows, func(r row) bool {
		return slices.ContainsFunc(texts(r.cells), func(cell string) bool {
			kind := kindOf(strings.TrimSpace(cell))
			return kind > word && kind < code && strings.ContainsAny(cell, "0123456789@")
		})
	})
	if n <= 0 || n > maxPreamble || n > 3*len(rows[n:]) { // A number in the last of many rows says nothing of its column.
		return 0
	}
	columns := 0
	for i := range rows[n].cells {
		if usualKind(rows[n:], i) > word {
			columns++
		}
	}
	for below := rows[n:]; n > 0; n-- {
		if words := wordsOverData(rows[n-1], below); words > 0 && 2*words >= columns && !recurs(rows[n-1], below) &&
			!repeats(rows[n-1].cells, texts(header.cells[:extent(header.cells)])) {
			break
		}
	}
	return n
}

// loneGap returns the index of the row after the only gap in two columns of words, if the few rows
// above that may be labels with their values. Else it returns 0.
func loneGap(rows []row) int {
	isApart := func(r row) bool { return r.apart }
	i := 1 + slices.IndexFunc(rows[1:], isApart)
	if i < 2 || i > maxPreamble || len(rows) < 2*i || slices.ContainsFunc(rows[i+1:], isApart) || recurs(rows[i], rows[:i]) ||
		slices.ContainsFunc(rows[:i+1], func(r row) bool { return r.width() != 2 || !readsAsNames(r) }) {
		return 0
	}
	return i
}
