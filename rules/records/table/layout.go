package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"filemill/rules/value"
)

// MaxColumns is the width of the widest table, which is also a spreadsheet's.
const MaxColumns = 16384

// Layout flattens records into rows, and learns the columns as they appear. An
// object becomes a column for each member, with dotted names; a list stays one
// cell of JSON. The zero Layout has no columns, and serves one goroutine.
type Layout struct {
	names  []string
	index  map[string]int
	plans  value.Memo[*placing]
	row    []value.Value
	taken  []bool
	placed []int // the cells of row that are taken
	path   []byte
}

// placing is where the columns of one schema go.
type placing struct {
	slots []int // -1 until the column has held something other than an object
	same  bool  // the schema is the start of the layout, in order
}

// Names returns the columns so far. The slice is the Layout's own.
func (l *Layout) Names() []string { return l.names }

// Reset makes names, which are distinct, the columns.
func (l *Layout) Reset(names []string) {
	*l = Layout{}
	for _, name := range names {
		l.Slot(name)
	}
}

// Slot returns the position of the named column, adding it if it is new.
func (l *Layout) Slot(name string) int {
	if at, ok := l.index[name]; ok {
		return at
	}
	if l.index == nil {
		l.index = map[string]int{}
	}
	name = strings.Clone(name) // The name may lie in a reader's chunk.
	l.index[name] = len(l.names)
	l.names = append(l.names, name)
	return len(l.names) - 1
}

// Place returns r's cells, one for each of Names. They hold until the next call.
func (l *Layout) Place(r *value.Record) ([]value.Value, error) {
	plan := l.plans.Get(r.Schema, newPlacing)
	if plan.same && len(r.Values) == len(l.names) && !hasObject(r.Values) {
		return r.Values, nil
	}
	for _, at := range l.placed {
		l.row[at], l.taken[at] = value.Value{}, false
	}
	l.placed = l.placed[:0]
	same := true
	for i, v := range r.Values {
		if isObject(v) {
			l.path = append(l.path[:0], r.Schema.Names[i]...)
			l.spread(v)
			same = false
			continue
		}
		if plan.slots[i] < 0 {
			plan.slots[i] = l.Slot(r.Schema.Names[i])
		}
		same = l.put(plan.slots[i], v) == i && same
	}
	plan.same = plan.same || same
	if len(l.names) > MaxColumns {
		return nil, fmt.Errorf("the records have more than %d different fields, too many for a table; choose some with columns, or write jsonl", MaxColumns)
	}
	l.grow()
	return l.row, nil
}

// Placed returns the columns to which Place gave the values of its last record,
// if that had fewer of them than there are columns.
func (l *Layout) Placed() []int { return l.placed }

func newPlacing(s *value.Schema) *placing {
	return &placing{slots: slices.Repeat([]int{-1}, len(s.Names))}
}

func (l *Layout) grow() {
	for len(l.row) < len(l.names) {
		l.row, l.taken = append(l.row, value.Value{}), append(l.taken, false)
	}
}

// put sets a cell and returns where. A second value of one name, as in
// {"a.b": 1, "a": {"b": 2}}, goes to a numbered column.
func (l *Layout) put(at int, v value.Value) int {
	l.grow()
	for name, n := l.names[at], 2; l.taken[at]; n++ {
		at = l.Slot(name + "_" + strconv.Itoa(n))
		l.grow()
	}
	l.row[at], l.taken[at], l.placed = v, true, append(l.placed, at)
	return at
}

// spread places the members of an object under the name in l.path.
func (l *Layout) spread(object value.Value) {
	prefix := len(l.path)
	for key, v := range object.Members() {
		l.path = append(append(l.path[:prefix], '.'), key...)
		if isObject(v) {
			l.spread(v)
		} else if at, ok := l.index[string(l.path)]; ok {
			l.put(at, v)
		} else {
			l.put(l.Slot(string(l.path)), v)
		}
	}
}

func hasObject(values []value.Value) bool {
	for i := range values {
		if values[i].Kind() == value.JSON && isObject(values[i]) {
			return true
		}
	}
	return false
}

// isObject reports whether v is an object with members.
func isObject(v value.Value) bool {
	if v.Kind() != value.JSON {
		return false
	}
	raw := v.String()
	return raw[0] == '{' && !IsEmptyJSON(raw)
}

// IsEmptyJSON reports whether raw, a JSON object or list, holds nothing.
func IsEmptyJSON(raw string) bool {
	for i := 1; i < len(raw)-1; i++ {
		if raw[i] > ' ' {
			return false
		}
	}
	return true
}
