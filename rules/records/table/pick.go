package table

import (
	"context"
	"fmt"
	"slices"
	"strconv"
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

// Choice is the columns to make of a file's records.
type Choice struct {
	// All puts the record's own columns first. One that is named like one of
	// Columns is numbered.
	All     bool
	Columns []Column
	// Wants names all the columns that Columns read; nil for any.
	Wants []string
	Env   lang.Env
	// Saw, if set, is told of the header, or else of each schema, from any goroutine.
	Saw func(s *value.Schema, header bool) error
}

// Pick returns src with the chosen columns.
func Pick(src stream.Source, c Choice) stream.Source {
	if c.All && len(c.Columns) == 0 {
		return src
	}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		var chosen *value.Schema
		if !c.All {
			chosen = c.schema(nil)
		}
		inner := sink
		inner.Wants = c.Wants
		inner.Start = func(h stream.Header) error {
			if h.Schema != nil && c.Saw != nil {
				if err := c.Saw(h.Schema, true); err != nil {
					return err
				}
			}
			h.Flat = h.Flat && !slices.ContainsFunc(c.Columns, mayNest)
			if !c.All {
				h.Schema = chosen
			} else if h.Schema != nil {
				h.Schema = c.schema(h.Schema.Names)
			}
			return sink.Begin(h)
		}
		inner.Worker = func() stream.Worker { return &picker{Worker: sink.Worker(), Choice: &c, chosen: chosen} }
		return src.Run(ctx, inner)
	})
}

func mayNest(c Column) bool {
	return c.From == "" && c.Expr != nil && (c.Expr.Kind() == value.Missing || c.Expr.Kind() == value.JSON)
}

func (c *Choice) schema(own []string) *value.Schema {
	names := slices.Clone(own)
	for _, column := range c.Columns {
		for at, name := range names[:len(own)] {
			if Fold(name) != column.Name || name == "" {
				continue
			}
			for n := 2; slices.Contains(own, names[at]); n++ {
				names[at] = name + "_" + strconv.Itoa(n)
			}
		}
		names = append(names, column.Name)
	}
	return &value.Schema{Names: names}
}

type picker struct {
	stream.Worker
	*Choice
	chosen  *value.Schema
	plans   Memo[*picking]
	machine lang.Machine
	out     value.Record
}

// picking is how the columns are found in records of one schema.
type picking struct {
	schema *value.Schema
	places []place
}

type place struct {
	column int // -1 if the record lacks From
	path   string
	fixed  bool // value serves every record
	value  value.Value
}

func (p *picker) plan(s *value.Schema) *picking {
	plan := &picking{schema: p.chosen, places: make([]place, len(p.Columns))}
	if p.All {
		plan.schema = p.schema(s.Names)
	}
	if p.Saw != nil {
		_ = p.Saw(s, false) // Only a header can be at fault.
	}
	for i, c := range p.Columns {
		at := &plan.places[i]
		if at.column = -1; c.From != "" {
			at.column, at.path = s.Locate(c.From)
		}
	}
	return plan
}

func (p *picker) Record(r *value.Record) error {
	plan := p.plans.Get(r.Schema, p.plan)
	values := p.out.Values[:0]
	if p.All {
		values = append(values, r.Values...)
	}
	for i := range plan.places {
		at := &plan.places[i]
		v := at.value
		switch {
		case at.column >= 0:
			if v = r.Values[at.column]; at.path != "" {
				v = v.At(at.path)
			}
		case !at.fixed:
			var err error
			if v, err = p.compute(&p.Columns[i], r); err != nil {
				return err
			}
			if from := p.Columns[i].From; from != "" && from != "line" {
				at.fixed, at.value = true, v // A name that is no column is a fact of the file.
			}
		}
		if v.Kind() == value.Missing {
			v = value.OfNull()
		}
		values = append(values, v)
	}
	p.out.Schema, p.out.Values, p.out.Line, p.out.Text = plan.schema, values, r.Line, r.Text
	return p.Worker.Record(&p.out)
}

func (p *picker) compute(c *Column, r *value.Record) (v value.Value, err error) {
	switch {
	case c.Expr != nil:
		v, err = p.machine.Eval(c.Expr, p.Env, r)
	case c.Template != nil:
		v, err = p.render(c.Template, r)
	default:
		return c.Value, nil
	}
	if err != nil && r.Line > 0 {
		err = &stream.LineError{Line: r.Line, Err: err}
	}
	if v.Kind() == value.Text {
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
