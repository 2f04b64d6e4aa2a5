package codec

import (
	"slices"
	"strconv"
	"strings"

	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// table says which cells of a CSV file's or a sheet's rows go under which names.
type table struct {
	schema *value.Schema
	margin int // empty columns to the left of the table
}

// newTable names the columns after the header, one of the sampled rows.
func newTable(rows []row, header int) table {
	cells := rows[header].cells
	margin := len(cells)
	for _, r := range rows[header:] {
		margin = min(margin, slices.IndexFunc(r.cells, isFilled))
	}
	names := make([]string, extent(cells)-margin)
	for i := range names {
		if names[i] = strings.TrimSpace(cells[margin+i].String()); names[i] == "" {
			names[i] = columnName(margin + i)
		}
	}
	numberRepeats(names)
	return table{&value.Schema{Names: names}, margin}
}

func columnName(index int) string { return "column_" + strconv.Itoa(index+1) }

// numberRepeats turns the second "a" into "a_2", and returns the first name
// that was repeated.
func numberRepeats(names []string) (repeated string) {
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

func isFilled(v value.Value) bool {
	s := v.String()
	return s != "" && (s[0] > ' ' || strings.TrimSpace(s) != "")
}

// extent returns the number of cells up to the last that is filled.
func extent(cells []value.Value) int {
	n := len(cells)
	for n > 0 && !isFilled(cells[n-1]) {
		n--
	}
	return n
}

// shaper makes records of a table's rows. It belongs to one goroutine.
type shaper struct {
	table
	file   *file
	record value.Record
	wide   *value.Schema // of the last row that had cells outside the table
}

// emit hands on the row, unless it is empty. Cells outside the table's
// columns are kept under made-up names.
func (s *shaper) emit(cells []value.Value, line int, text string, emit stream.Emit) error {
	if !slices.ContainsFunc(cells, isFilled) {
		return nil
	}
	end := s.margin + len(s.schema.Names)
	for len(cells) < end {
		cells = append(cells, value.Value{})
	}
	s.record = value.Record{Schema: s.schema, Values: cells[s.margin:end], Line: line, Text: text}
	if extent(cells[end:]) > 0 || extent(cells[:s.margin]) > 0 {
		s.widen(cells, end)
	}
	return emit(&s.record)
}

func (s *shaper) widen(cells []value.Value, end int) {
	names, values := slices.Clone(s.schema.Names), slices.Clone(s.record.Values)
	for i, cell := range cells[:max(end, extent(cells))] {
		if i >= end || i < s.margin && isFilled(cell) {
			names, values = append(names, columnName(i)), append(values, cell)
		}
	}
	numberRepeats(names)
	if s.wide == nil || !slices.Equal(s.wide.Names, names) {
		s.wide = &value.Schema{Names: names}
		s.file.warn("ragged_row", "line %d has more cells than the header has names; the rest are kept, starting with %s",
			s.record.Line, names[len(s.schema.Names)])
	}
	s.record.Schema, s.record.Values = s.wide, values
}
