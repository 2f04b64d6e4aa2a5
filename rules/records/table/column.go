package table

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"filemill/rules/lang"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// Column is one column of an output. Its value comes from the first of From,
// Expr, Template and Value that applies.
type Column struct {
	Name     string
	From     string // a column of the record, or a dotted path into one
	Expr     *lang.Expr
	Template *lang.Template
	Value    value.Value
}

// reads returns the names that c may look up in a record.
func (c *Column) reads() (names []string) {
	if c.From != "" {
		names = append(names, c.From)
	}
	if c.Expr != nil {
		names = append(names, c.Expr.Columns()...)
	}
	if c.Template != nil {
		for _, part := range c.Template.Parts {
			if part.Expr != nil {
				names = append(names, part.Expr.Columns()...)
			}
		}
	}
	return names
}

// Cells works out a Choice's Columns for one record at a time. It serves one goroutine.
type Cells struct {
	Choice  *Choice
	origins value.Memo[[]origin]
	machine lang.Machine
}

// origin is where a column comes from in the records of one schema.
type origin struct {
	from  value.Place
	fixed bool // value is the same for every record
	value value.Value
}

func (c *Cells) locate(s *value.Schema) []origin {
	if c.Choice.Saw != nil {
		_ = c.Choice.Saw(s, false) // Only a header can be at fault.
	}
	origins := make([]origin, len(c.Choice.Columns))
	for i, column := range c.Choice.Columns {
		origins[i].from = value.Nowhere()
		if column.From != "" {
			origins[i].from = s.Locate(column.From)
		}
	}
	return origins
}

// Append adds to dst the value of each column in r, null where it has none.
func (c *Cells) Append(dst []value.Value, r *value.Record) ([]value.Value, error) {
	origins := c.origins.Get(r.Schema, c.locate)
	for i := range origins {
		at := &origins[i]
		v := at.value
		switch {
		case at.from.Found():
			if v = r.Values[at.from.Column]; at.from.Path != "" {
				v = v.At(at.from.Path)
			}
		case !at.fixed:
			column := &c.Choice.Columns[i]
			var err error
			if v, err = c.compute(column, r); err != nil {
				return dst, stream.AtLine(r.Line, err)
			}
			if column.From != "" && column.From != "line" {
				at.fixed, at.value = true, v // A name that is no column is a fact of the file.
			}
		}
		if v.Kind() == value.Missing {
			v = value.OfNull()
		}
		dst = append(dst, v)
	}
	return dst, nil
}

// Meets reports whether r meets where. Every record meets nil.
func (c *Cells) Meets(where *lang.Expr, r *value.Record) (bool, error) {
	if where == nil {
		return true, nil
	}
	c.origins.Get(r.Schema, c.locate) // Saw is told also of the records that are turned down.
	meets, err := c.machine.Test(where, c.Choice.Env, r)
	return meets, stream.AtLine(r.Line, err)
}

func (c *Cells) compute(column *Column, r *value.Record) (v value.Value, err error) {
	switch {
	case column.Expr != nil:
		v, err = c.machine.Eval(column.Expr, c.Choice.Env, r)
	case column.Template != nil:
		v, err = c.render(column.Template, r)
	default:
		return column.Value, nil
	}
	if v.Kind() == value.Text && !utf8.ValidString(v.String()) {
		v = Printable(v.String())
	}
	return v, err
}

// Printable returns s as text, with each byte that is not UTF-8, as a file's
// name may have, spelled like \xff.
func Printable(s string) value.Value {
	if utf8.ValidString(s) {
		return value.OfText(s)
	}
	var b strings.Builder
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], "\ufffd") {
			fmt.Fprintf(&b, `\x%02x`, s[i])
		} else {
			b.WriteRune(r)
		}
	}
	return value.OfText(b.String())
}
