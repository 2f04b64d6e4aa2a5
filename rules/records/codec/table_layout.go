package codec

import (
	"fmt"
	"slices"
	"strings"

	"filemill/rules/value"
)

// table says which cells of a CSV file's or a sheet's rows go under which names.
// All of it is learned from the first rows.
type table struct {
	schema   *value.Schema
	line     int        // of the header, or of the first record if there is none
	margin   int        // empty columns to the left of the table
	named    int        // the columns that a row should have cells for
	headings [][]string // the header's rows as they are written, to know them again
	sampled  int        // the line of the last row that was looked at
	titles   []int      // the lines, up to there, of titles above a repeated header
	titled   bool       // a header that is repeated further down may have a title too
}

// findTable works out the columns from a table's first rows, and returns the
// index of the first of those that is a record. It warns of each row that it leaves out on a guess.
func (f *file) findTable(rows []row) (t table, body int, err error) {
	all, top := rows, 0
	rows = rows[:min(len(rows), sampleRows)]
	switch h := f.Header; {
	case h.Line > 0 && (len(rows) == 0 || rows[0].line != h.Line):
		return t, 0, h.errNoRow()
	case h.Line > 0:
		body = 1
	case !h.None:
		top, body = f.guessHeader(rows)
		if i := tableAbove(rows[:top]); i >= 0 && rows[top].apart {
			return t, 0, errAnotherTable(rows[top].line, rows[i].line)
		}
	}
	t = newTable(rows[top:], body-top, f.Header.Names)
	if body > top {
		t.titled, t.sampled = top > 0, all[len(all)-1].line
		return t, body, f.findParts(&t, all[body:], top)
	}
	if names := f.Header.Names; len(names) > 1 {
		t.headings = [][]string{names}
	}
	if f.Header.Names != nil && !repeats(rows[0].cells, f.Header.Names) && readsAsNames(rows[0]) && wordsOverData(rows[0], rows[1:]) > 0 {
		f.warnOfTable("header_unsure", "line %d looks like a header, but is read as a record, since header names the columns; set header: %[1]d to use it", rows[0].line)
	}
	return t, body, nil
}

// guessHeader returns where the header's rows start and end. There may be none, or two.
func (f *file) guessHeader(rows []row) (top, body int) {
	top = headerIndex(rows)
	if groups, needed := namesGroups(rows, top-1); groups && needed {
		top--
	}
	groups, needed := namesGroups(rows, top)
	if groups && !needed {
		top++
	}
	line, body := rows[top].line, top+1
	var doubts []string
	switch data, unsure := judge(rows[top:]); {
	case groups && needed:
		body++
		doubts = append(doubts, fmt.Sprintf("lines %d and %d are read as one header", line, rows[top+1].line))
	case data:
		body--
		doubts = append(doubts, fmt.Sprintf("line %d looks like data, so it is a record, and the columns are numbered", line))
	case unsure:
		doubts = append(doubts, fmt.Sprintf("line %d is read as the header, but may be data", line))
	case rows[top].width() == 1 && usualExtent(rows[top:]) > extent(rows[top].cells):
		doubts = append(doubts, fmt.Sprintf("line %d is read as the header, but may be a title", line))
	case strings.HasPrefix(rows[top].at(0), "# ") && !isOverData(rows, top):
		doubts = append(doubts, fmt.Sprintf("line %d is read as the header, but may be a comment", line))
	case top > 0:
		doubts = append(doubts, fmt.Sprintf("line %d is read as the header", line))
	}
	if top > 0 {
		doubts = append(doubts, describe(rows[:top])+" left out as a title")
	}
	if doubts != nil {
		f.warnOfTable("header_unsure", "%s; to settle it, set header to a row's number, to false, or to a list of names", strings.Join(doubts, ", and "))
	}
	return top, body
}

// describe names some rows that follow each other, as the subject of a sentence.
func describe(rows []row) string {
	first, last := rows[0], rows[len(rows)-1]
	text := first.at(slices.IndexFunc(first.cells, isFilled))
	if len(rows) == 1 {
		return fmt.Sprintf("line %d (%.40q) is", first.line, text)
	}
	return fmt.Sprintf("lines %d to %d (from %.40q) are", first.line, last.line, text)
}

// newTable names the columns after the first of the rows, as many as the header has, or by the given names.
func newTable(rows []row, headerRows int, given []string) table {
	t := table{line: rows[0].line, sampled: rows[len(rows)-1].line, margin: len(rows[0].cells)}
	widest := 0
	for _, r := range rows {
		t.margin, widest = min(t.margin, slices.IndexFunc(r.cells, isFilled)), max(widest, extent(r.cells))
	}
	var names []string
	switch {
	case given != nil:
		t.margin = min(t.margin, max(0, widest-len(given)))
		names = append(make([]string, t.margin), given...)
	case headerRows == 0:
		names = make([]string, usualExtent(rows))
	case headerRows == 1:
		names = joinedNames(rows[0], row{})
	default:
		names = joinedNames(rows[0], rows[1])
	}
	t.named = len(names) - t.margin
	if given == nil { // A column that the first row leaves empty is a column all the same.
		names = append(names, make([]string, max(0, min(widest, len(rows[0].cells))-len(names)))...)
	}
	for i, name := range names {
		if name == "" {
			names[i] = columnName(i)
		}
	}
	numberRepeats(names[t.margin:])
	t.schema = &value.Schema{Names: names[t.margin:]}
	for _, r := range rows[:headerRows] {
		if r.width() > 1 {
			t.headings = append(t.headings, texts(r.cells[:extent(r.cells)]))
		}
	}
	return t
}

func texts(cells []value.Value) []string {
	all := make([]string, len(cells))
	for i, cell := range cells {
		all[i] = cell.String()
	}
	return all
}
