package codec

import (
	"slices"
	"strings"

	"filemill/rules/ascii"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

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
	short  bool          // a row with too few cells has been warned of
	names  *nameFilter

	// mostCells is how many cells a CSV row may have, counting empty ones at its end.
	// It is 0 where no cell can be under the wrong name: in a sheet, and with header: false.
	mostCells int
	byCommas  bool // the separator is a comma
}

func newShaper(t table, f *file) *shaper {
	return &shaper{table: t, file: f, names: newNameFilter(t.headings)}
}

// emit hands on the row as a record, if it is one. Most rows need no closer look than this.
func (s *shaper) emit(cells []value.Value, line int, text string, emit stream.Emit) error {
	if len(cells) == len(s.schema.Names) && s.margin == 0 && line > s.sampled && s.names.rulesOut(cells[0].String()) {
		s.record.Schema, s.record.Values, s.record.Line, s.record.Text = s.schema, cells, line, text
		return emit(&s.record)
	}
	return s.emitAny(cells, line, text, emit)
}

// emitAny hands on the row, unless it is empty or heads a further part of the
// table. Cells outside the table's columns are kept under made-up names.
func (s *shaper) emitAny(cells []value.Value, line int, text string, emit stream.Emit) error {
	if !slices.ContainsFunc(cells, isFilled) || line <= s.sampled && slices.Contains(s.titles, line) {
		return nil
	}
	for _, names := range s.headings {
		// The last name is tried first, as the first may follow a byte order mark.
		if len(cells) >= len(names) && cells[len(names)-1].String() == names[len(names)-1] && repeats(cells, names) {
			return s.skipRepeat(line)
		}
	}
	if len(s.headings) == 1 && s.reorders(cells, s.headings[0]) {
		if err := s.refuseReordered(line); err != nil {
			return err
		}
	}
	end := s.margin + len(s.schema.Names)
	if len(cells) < end {
		cells = s.pad(cells, end, line)
	}
	if s.mostCells > 0 && (extent(cells) > end || len(cells) > s.mostCells && s.byCommas && maySplitValue(cells[:extent(cells)])) {
		return atLine(line, "this row has %d cells and the table %d, so its values may be in the wrong columns: "+
			"put quotes around a value that holds the separator, or list a name for every column in header", len(cells), end)
	}
	s.record = value.Record{Schema: s.schema, Values: cells[s.margin:end], Line: line, Text: text}
	if extent(cells[end:]) > 0 || extent(cells[:s.margin]) > 0 {
		s.widen(cells, end)
	}
	return emit(&s.record)
}

// maySplitValue reports whether two neighbouring cells could be one value with a comma, such as 1,250, 9,90 or Smith, John.
func maySplitValue(cells []value.Value) bool {
	for i := 1; i < len(cells); i++ {
		left, right := cells[i-1].String(), cells[i].String()
		if left != "" && (strings.HasPrefix(right, " ") || ascii.IsDigit(left[len(left)-1]) && ascii.DigitsEnd(right, 0) > 1) {
			return true
		}
	}
	return false
}

func (s *shaper) pad(cells []value.Value, end, line int) []value.Value {
	if !s.short && len(cells) < s.margin+s.named {
		s.short = true
		s.file.warnPerCause("ragged_row", "line %d has fewer cells than the table has columns, so it has no %s", line, s.schema.Names[max(0, len(cells)-s.margin)])
	}
	return append(cells, make([]value.Value, end-len(cells))...)
}

func (s *shaper) widen(cells []value.Value, end int) {
	names, values := slices.Clone(s.schema.Names), slices.Clone(s.record.Values)
	for i, cell := range cells[:max(end, extent(cells))] {
		if i >= end || i < s.margin && isFilled(cell) {
			names, values = append(names, value.ColumnName(i)), append(values, cell)
		}
	}
	value.NumberRepeats(names)
	if s.wide == nil || !slices.Equal(s.wide.Names, names) {
		s.wide = &value.Schema{Names: names}
		s.file.warnPerCause("ragged_row", "line %d has more cells than the header has names; the rest are kept, starting with %s",
			s.record.Line, names[len(s.schema.Names)])
	}
	s.record.Schema, s.record.Values = s.wide, values
}
