package ledger

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"filemill/rules/records/encode"
	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// Earlier holds the cells of an existing output's ignored columns, such as its summaries.
type Earlier struct {
	format  encode.Format
	ignored []string                     // folded
	rows    map[string]map[string]string // by the other cells; nil where rows that are alike differ in these
}

// ReadEarlier reads the o.Ignore columns of old. A file that is no such table has none.
func ReadEarlier(ctx context.Context, old *io.SectionReader, space scratch.Space, o Options) *Earlier {
	e := &Earlier{format: o.Format, rows: map[string]map[string]string{}}
	for _, name := range o.Ignore {
		e.ignored = append(e.ignored, table.Fold(name))
	}
	_ = stream.Each(ctx, open(existing{Options: o.Options, old: old, space: space}), func(r *value.Record) error {
		key, cells := e.split(r)
		if other, seen := e.rows[key]; seen && !maps.Equal(other, cells) {
			cells = nil
		}
		e.rows[key] = cells
		return nil
	})
	return e
}

// Cell returns what the output has in a column of the row that is otherwise r, or "".
func (e *Earlier) Cell(r *value.Record, column string) string {
	key, _ := e.split(r)
	if key == "" {
		return ""
	}
	return encode.Unguarded(strings.ReplaceAll(e.rows[key][table.Fold(column)], "\r\n", "\n"))
}

// split returns r's ignored cells by their folded names, and a key made of its other cells.
func (e *Earlier) split(r *value.Record) (key string, ignored map[string]string) {
	var others []string
	ignored = map[string]string{}
	for i, name := range r.Schema.Names {
		name = table.Fold(name)
		if text := cellText(r.Values[i], e.format); slices.Contains(e.ignored, name) {
			ignored[strings.Clone(name)] = strings.Clone(text)
		} else if text = plainText(text); text != "" && !isUnnamed(name) {
			others = append(others, name+"\x00"+text)
		}
	}
	slices.Sort(others)
	return strings.Join(others, "\x00"), ignored
}
