package excerpt

import (
	"context"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"filemill/rules/ascii"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

const (
	maxColumns   = 200 // that are profiled
	shownColumns = 8   // in a summary
	maxDistinct  = 200 // values counted in one column
	maxCell      = 40  // characters of a value in a profile
	maxRow       = 2 * maxPassage
)

// OfTable returns the excerpt of rows: figures for each column, which a model
// could not work out, then the rows that differ most from one another.
func OfTable(ctx context.Context, src stream.Source, o Options) (*Excerpt, error) {
	t := &table{Options: o, pool: newPool(o.Budget), packer: packer{budget: o.Budget}, hash: xxh3.New(), byName: map[string]*column{}}
	defer t.pool.close()
	if err := stream.Each(ctx, src, t.row); err != nil {
		return nil, err
	}
	if t.rows == 0 {
		return nil, ErrEmpty
	}
	e := &Excerpt{Kind: Table, Sum: t.hash.Sum128().Bytes(), Read: t.count, Title: t.header}
	profile := t.profile()
	e.Text, e.Truncated = t.text(profile, o.Budget)
	if e.Truncated && o.Whole {
		e.Parts = append([]string{fitLines(profile, o.Budget)}, t.packer.close()...)
	}
	e.Figures = slices.Clip(profile[:min(1+shownColumns, len(profile))])
	if rest := len(profile) - len(e.Figures); rest > 0 {
		e.Figures = append(e.Figures, "and "+value.Counted(int64(rest), "more column", "more columns"))
	}
	e.Gist = e.Figures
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
		c = &column{name: strings.Clone(name), timed: namesTimes(name), values: map[string]*int64{}, readings: newReadings()}
		t.columns, t.byName[c.name] = append(t.columns, c), c
	}
	return c
}

// profile returns a line for the table and one for each column, sums and categories first.
func (t *table) profile() []string {
	var lines [3][]string
	lines[0] = []string{Clip(value.Counted(t.rows, "row", "rows")+" with the columns "+strings.ReplaceAll(t.header, " | ", ", "), maxPassage)}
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
	rows, truncated := t.pool.text(budget-chars(head)-len("\nRows:"), Table)
	label := "\nRows:"
	if truncated {
		label = "\nSome rows:"
		room := budget - chars(head) - len(label)
		if mostlyFigures(rows) {
			room = min(room, budget/5)
		}
		rows, _ = t.pool.text(max(1, room), Table)
	}
	return Clip(figures+label+"\n"+t.header+"\n"+rows, budget), truncated || t.clipped
}

// mostlyFigures reports whether rows are of the sort that costs a token for
// each character and adds little to the columns' figures.
func mostlyFigures(rows string) bool {
	digits := 0
	for i := range len(rows) {
		if ascii.IsDigit(rows[i]) {
			digits++
		}
	}
	return digits*4 > len(rows)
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
