package prose

import (
	"cmp"
	"slices"
	"strings"

	"filemill/rules/value"
)

// Records reads text that is, from its first line to its last, a Markdown table,
// blocks of "key: value" lines, or aligned columns under a heading. It reports
// false if any line is something else, so that none is dropped.
func Records(text string) ([]*value.Record, bool) {
	lines := splitLines(text)
	if t := pipeTable(lines); t != nil {
		return t.records(lines), true
	}
	if records := keyedBlocks(lines); records != nil {
		return records, true
	}
	if t := alignedTable(lines); t != nil {
		return t.records(lines), true
	}
	return nil, false
}

// table is a heading and rows of as many cells.
type table struct {
	heading []string
	rows    [][]string
	lines   []int // of the rows, from 0
}

func (t *table) records(lines []string) []*value.Record {
	schema := &value.Schema{Names: columnNames(t.heading)}
	records := make([]*value.Record, len(t.rows))
	for i, row := range t.rows {
		records[i] = &value.Record{Schema: schema, Line: t.lines[i] + 1, Text: lines[t.lines[i]]}
		for _, text := range row {
			records[i].Values = append(records[i].Values, value.OfText(text))
		}
	}
	return records
}

// columnNames gives every column a name of its own.
func columnNames(heading []string) []string {
	names := make([]string, len(heading))
	for i, name := range heading {
		names[i] = cmp.Or(name, value.ColumnName(i))
	}
	value.NumberRepeats(names)
	return names
}

// pipeTable reads a table with bars between its cells and a rule under its heading.
func pipeTable(lines []string) *table {
	var t table
	ruled := false
	for n, line := range lines {
		switch {
		case line == "":
		case isRule(line) && !ruled:
			ruled = t.heading != nil
		case isRule(line) && strings.Contains(line, "---"):
		case !strings.Contains(line, "|"), t.heading != nil && !ruled:
			return nil
		case t.heading == nil:
			t.heading = pipeCells(line)
		default:
			row := pipeCells(line)
			if len(row) > len(t.heading) || t.rows != nil && lines[n-1] == "" {
				return nil
			}
			t.rows, t.lines = append(t.rows, append(row, make([]string, len(t.heading)-len(row))...)), append(t.lines, n)
		}
	}
	if t.rows == nil {
		return nil
	}
	return &t
}

func alignedTable(lines []string) *table {
	var t table
	var heading []cell
	for n, line := range lines {
		cells := splitCells(line)
		switch {
		case line == "", isRule(line) && (t.rows == nil || strings.Contains(line, "---") || strings.Contains(line, "===")):
		case len(cells) < 2:
			return nil
		case heading == nil:
			if heading = cells; slices.ContainsFunc(cells, func(c cell) bool { return !isColumnName(c.text) }) {
				return nil
			}
			t.heading = texts(cells)
		default:
			row := placeCells(cells, heading, strings.Contains(line, "\t"))
			if row == nil {
				return nil
			}
			t.rows, t.lines = append(t.rows, row), append(t.lines, n)
		}
	}
	if t.rows == nil {
		return nil
	}
	return &t
}

func isColumnName(text string) bool {
	words := len(strings.Fields(text))
	sentence := words > 1 && strings.ContainsAny(text[len(text)-1:], ".!?,")
	return words <= maxLabelWords && !sentence && !strings.HasSuffix(text, ":") && strings.Trim(text, "0123456789.,-*+•)") != ""
}

func texts(cells []cell) []string {
	all := make([]string, len(cells))
	for i, c := range cells {
		all[i] = c.text
	}
	return all
}

// placeCells puts each cell under the one heading that it overlaps, or returns nil.
func placeCells(cells, heading []cell, tabs bool) []string {
	overlap := func(a, b cell) bool { return a.from < b.to && b.from < a.to }
	if len(cells) == len(heading) && (tabs || len(cells) > 2 || overlap(cells[1], heading[1])) {
		return texts(cells)
	}
	row := make([]string, len(heading))
	for _, c := range cells {
		i := slices.IndexFunc(heading, func(h cell) bool { return overlap(c, h) })
		if tabs || i < 0 || row[i] != "" || i+1 < len(heading) && overlap(c, heading[i+1]) {
			return nil
		}
		row[i] = c.text
	}
	return row
}

// keyedBlocks makes a record of each block of "key: value" lines. A blank line,
// a rule or the first key again starts the next block.
func keyedBlocks(lines []string) []*value.Record {
	var records []*value.Record
	var keys, values []string
	start, pairs := 0, 0
	flush := func(end int) {
		if keys != nil {
			t := table{heading: keys, rows: [][]string{values}, lines: []int{start}}
			r := t.records(lines)[0]
			r.Text = strings.Join(lines[start:end], "\n")
			if n := len(records); n > 0 && slices.Equal(records[n-1].Schema.Names, r.Schema.Names) {
				r.Schema = records[n-1].Schema
			}
			records, keys, values = append(records, r), nil, nil
		}
	}
	for n, line := range lines {
		if line == "" || isRule(line) {
			flush(n)
			continue
		}
		key, text, ok := keyedLine(line)
		if !ok {
			return nil
		}
		if keys != nil && key == keys[0] {
			flush(n)
		}
		if keys == nil {
			start = n
		}
		keys, values, pairs = append(keys, key), append(values, text), pairs+1
	}
	if flush(len(lines)); pairs <= len(records) {
		return nil // Single lines with a colon are only sentences.
	}
	return records
}

func keyedLine(line string) (key, text string, ok bool) {
	key, text, ok = cutLabel(line)
	return key, text, ok && len(strings.Fields(key)) <= maxLabelWords && len(splitCells(key)) == 1 && !strings.ContainsAny(key[:1], "-*#>")
}
