package excerpt

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"filemill/rules/stream"
	"filemill/rules/value"
)

const (
	maxColumns  = 200 // that are profiled
	maxDistinct = 200 // values counted in one column
	maxCell     = 40  // characters of a value in a profile
	maxRow      = 2 * maxPassage
)

// OfTable returns the excerpt of rows: figures for each column, which a model
// could not work out, then the rows that differ most from one another.
func OfTable(ctx context.Context, src stream.Source, o Options) (*Excerpt, error) {
	t := &table{Options: o, pool: newPool(o.Budget), packer: packer{budget: o.Budget}, hash: xxh3.New(), byName: map[string]*column{}}
	if err := stream.Each(ctx, src, t.row); err != nil {
		return nil, err
	}
	if t.rows == 0 {
		return nil, ErrEmpty
	}
	e := &Excerpt{Kind: Table, Sum: t.hash.Sum128().Bytes(), Read: t.count, Title: t.header}
	profile := t.profile()
	e.Text, e.Truncated = t.text(profile, o.Budget)
	e.Short, _ = t.text(profile, o.Budget/2)
	if e.Truncated && o.Whole {
		e.Parts = append([]string{fitLines(profile, o.Budget)}, t.packer.close()...)
	}
	e.Gist = profile[:min(3, len(profile))]
	if t.rows == 1 {
		e.Gist = []string{t.pool.passages[0].text, profile[0]}
	}
	e.Lead = e.Gist[0]
	return e, nil
}

type table struct {
	Options
	pool    *pool
	packer  packer
	hash    *xxh3.Hasher
	count   int64
	rows    int64
	clipped bool // some row was

	first   *value.Schema // rows with other columns name them
	header  string
	columns []*column
	byName  map[string]*column
	line    []byte
}

func (t *table) row(r *value.Record) error {
	if t.rows++; t.rows == 1 {
		t.first, t.header = r.Schema, Clip(squeeze(strings.Join(r.Schema.Names, " | ")), t.Budget/4)
		t.packer.header = t.header + "\n"
	}
	named := r.Schema != t.first && !slices.Equal(r.Schema.Names, t.first.Names)
	t.line = t.line[:0]
	for i, name := range r.Schema.Names {
		cell := r.Values[i].String()
		if i > 0 {
			t.line = append(t.line, " | "...)
		}
		if named {
			t.line = append(append(t.line, name...), ": "...)
		}
		t.line = append(t.line, cell...)
		if c := t.column(i, name); c != nil && cell != "" {
			c.add(r.Values[i], cell)
		}
	}
	line := squeeze(string(t.line))
	if t.rows == 1 {
		_, _ = t.hash.WriteString(strings.Join(r.Schema.Names, "|")) // A hash takes every write.
	}
	_, _ = t.hash.WriteString(line)
	_, _ = t.hash.WriteString("\n")
	t.count += int64(chars(line)) + 1
	row := Clip(line, max(maxRow, t.Budget/4))
	t.clipped = t.clipped || row != line
	t.pool.add(passage{text: row, opens: true, boost: 1})
	if t.Whole {
		return t.packer.add("\n" + line)
	}
	return nil
}

func (t *table) column(i int, name string) *column {
	if i < len(t.columns) && t.columns[i].name == name {
		return t.columns[i]
	}
	c := t.byName[name]
	if c == nil && len(t.columns) < maxColumns {
		c = &column{name: strings.Clone(name), values: map[string]*int64{}}
		t.columns, t.byName[c.name] = append(t.columns, c), c
	}
	return c
}

// profile returns a line for the table and one for each column, sums and categories first.
func (t *table) profile() []string {
	var lines [3][]string
	lines[0] = []string{Clip(plural(t.rows, "row", "rows")+" with the columns "+strings.ReplaceAll(t.header, " | ", ", "), maxPassage)}
	for _, c := range t.columns {
		if text, rank := c.describe(); text != "" && t.rows > 1 {
			lines[rank] = append(lines[rank], Clip(squeeze(c.name), maxCell)+": "+text)
		}
	}
	return slices.Concat(lines[:]...)
}

func (t *table) text(profile []string, budget int) (string, bool) {
	figures := fitLines(profile, budget/2)
	head := figures + "\n" + t.header + "\n"
	rows, truncated := t.pool.text(budget - chars(head) - len("\nRows:"))
	label := "\nRows:"
	if truncated {
		label = "\nSome rows:"
		rows, _ = t.pool.text(max(1, budget-chars(head)-len(label)))
	}
	return Clip(figures+label+"\n"+t.header+"\n"+rows, budget), truncated || t.clipped
}

// fitLines joins as many of lines as fit in budget characters, and at least part of the first.
func fitLines(lines []string, budget int) string {
	text := Clip(lines[0], budget)
	for _, line := range lines[1:] {
		if chars(text)+1+chars(line) <= budget {
			text += "\n" + line
		}
	}
	return text
}

// column is the figures of one column.
type column struct {
	name            string
	filled, numbers int64
	sum, low, high  float64
	decimals        uint32 // bit n: some number has n decimals
	values          map[string]*int64
	many            bool // more values than were counted
	first, last     []byte
}

func (c *column) add(v value.Value, cell string) {
	if c.filled++; c.numbers == c.filled-1 {
		c.addNumber(v, cell)
	}
	if c.last = append(c.last[:0], prefix(cell, maxCell+1)...); c.filled == 1 {
		c.first = slices.Clone(c.last)
	}
	if c.many {
		return
	}
	if c.values[cell] == nil {
		if c.many = len(c.values) == maxDistinct || len(cell) > 4*maxCell; c.many {
			c.values = nil
			return
		}
		c.values[strings.Clone(cell)] = new(int64)
	}
	*c.values[cell]++
}

func (c *column) addNumber(v value.Value, cell string) {
	n, ok := v.Float()
	if !ok || len(cell) > 1 && (cell[0] == '+' || cell[0] == '0' && isDigit(cell[1])) {
		return
	}
	if c.numbers++; c.numbers == 1 {
		c.low, c.high = n, n
	}
	_, fraction, _ := strings.Cut(cell, ".")
	c.sum, c.low, c.high = c.sum+n, min(c.low, n), max(c.high, n)
	c.decimals |= 1 << min(len(fraction), 9)
}

// describe returns the column's figures, and their rank in the profile.
func (c *column) describe() (string, int) {
	switch {
	case c.filled == 0:
		return "", 0
	// 500 beside 1.250 may be a thousands mark, and then the sum would be wrong.
	case c.numbers == c.filled && c.decimals != 1<<0|1<<3 && !namesCodes(c.name):
		places := 0
		for c.decimals>>(places+1) != 0 {
			places++
		}
		spell := func(n float64) string { return strconv.FormatFloat(n, 'f', places, 64) }
		return fmt.Sprintf("total %s, lowest %s, highest %s, mean %.*f", spell(c.sum), spell(c.low), spell(c.high), max(places, 1), c.sum/float64(c.filled)), 0
	case c.isCategory():
		return c.commonest(), 1
	case chars(string(c.first)) > maxCell || chars(string(c.last)) > maxCell:
		return "", 0
	}
	return fmt.Sprintf("first %s, last %s", squeeze(string(c.first)), squeeze(string(c.last))), 2
}

// isCategory reports whether the column's commonest values say much: there are few, or one stands out.
func (c *column) isCategory() bool {
	distinct, most := int64(len(c.values)), int64(0)
	for _, n := range c.values {
		most = max(most, *n)
	}
	return !c.many && distinct*3 <= c.filled*2 && (distinct <= 12 || most*distinct >= 2*c.filled)
}

func (c *column) commonest() string {
	values := slices.SortedFunc(maps.Keys(c.values), func(a, b string) int {
		return cmp.Or(cmp.Compare(*c.values[b], *c.values[a]), cmp.Compare(a, b))
	})
	shown := make([]string, min(len(values), 6))
	for i := range shown {
		shown[i] = fmt.Sprintf("%s (%s)", Clip(squeeze(values[i]), maxCell), plural(*c.values[values[i]], "row", "rows"))
	}
	if rest := len(values) - len(shown); rest > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", rest))
	}
	return strings.Join(shown, ", ")
}

// namesCodes reports whether a column's name says that its numbers are not amounts.
func namesCodes(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(" _-.", r) })
	return len(words) == 0 || strings.HasSuffix(name, "Id") || slices.Contains(
		[]string{"id", "no", "nr", "#", "number", "code", "zip", "year", "phone", "status", "port", "date", "time", "timestamp"}, words[len(words)-1])
}
