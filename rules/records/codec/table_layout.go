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
	stated   string     // the value of header that names the header's rows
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
	all, top, doubt := rows, 0, ""
	rows = rows[:min(len(rows), sampleRows)]
	switch h := f.Header; {
	case h.Line > 0 && (len(rows) == 0 || rows[0].line != h.Line):
		return t, 0, h.errNoRow()
	case h.Line > 0:
		for body = 1; body < len(rows) && rows[body].line <= h.Last; {
			body++
		}
	case !h.None:
		top, body, doubt = guessHeader(rows)
		if i := tableAbove(rows[:top]); i >= 0 && rows[top].apart {
			return t, 0, errAnotherTable(rows[top].line, fmt.Sprint(rows[i].line))
		}
	}
	t = newTable(rows[top:], body-top, f.Header.Names)
	var titles []string
	if body > top {
		t.titled, t.sampled = top > 0, all[len(all)-1].line
		if titles, err = f.findParts(&t, all[body:], top); err != nil {
			return t, 0, err
		}
	}
	if doubt != "" {
		f.warnPerCause("header_unsure", "%s", doubt)
	}
	if titles != nil {
		f.warnPerCause("header_unsure", "above a repeated header, %s left out as a title; header: false keeps every row", strings.Join(titles, " and "))
	}
	if body > top {
		return t, body, nil
	}
	names := f.Header.Names
	if len(names) > 1 {
		t.headings = [][]string{names}
	}
	isName := func(cell value.Value, name string) bool {
		return strings.EqualFold(strings.TrimSpace(cell.String()), name)
	}
	if own := extent(rows[0].cells); own <= len(names) && slices.EqualFunc(rows[0].cells[:own], names[:own], isName) { // The list starts with the file's own header.
		return t, 1, nil
	}
	if names != nil && readsAsNames(rows[0]) && wordsOverData(rows[0], rows[1:]) > 0 {
		f.warnPerCause("header_unsure", "line %d looks like a header, but is read as a record, since header names the columns; set header: %[1]d to use it", rows[0].line)
	}
	return t, body, nil
}

// describe names some rows that follow each other, as the subject of a sentence.
func describe(rows []row) string {
	first, last := rows[0], rows[len(rows)-1]
	text := first.at(first.firstFilled())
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
		t.margin, widest = min(t.margin, r.firstFilled()), max(widest, extent(r.cells))
	}
	var names []string
	switch {
	case given != nil:
		t.margin = min(t.margin, max(0, widest-len(given)))
		names = append(make([]string, t.margin), given...)
	case headerRows == 0:
		names = make([]string, usualExtent(rows))
	default:
		names = headerNames(rows[:headerRows], t.margin)
	}
	if t.stated = fmt.Sprint(t.line); headerRows > 1 {
		t.stated += fmt.Sprint("-", rows[headerRows-1].line)
	}
	t.named = len(names) - t.margin
	if given == nil { // A column that the first row leaves empty is a column all the same.
		names = append(names, make([]string, max(0, min(widest, len(rows[0].cells))-len(names)))...)
	}
	for i, name := range names {
		if name == "" {
			names[i] = value.ColumnName(i)
		}
	}
	value.NumberRepeats(names[t.margin:])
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
