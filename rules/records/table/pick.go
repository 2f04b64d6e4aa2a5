package table

import (
	"context"
	"slices"
	"strconv"

	"filemill/rules/lang"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// Choice is the columns to make of a file's records.
type Choice struct {
	// All puts the record's own columns first. One that is named like one of
	// Columns is numbered.
	All     bool
	Columns []Column
	// Wants names all the columns that Columns read; nil for any. With All, Pick
	// works that out itself.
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
		inner.Wants = c.wants(sink.Wants)
		inner.Start = func(h stream.Header) error {
			if err := c.Check(h); err != nil {
				return err
			}
			h.Flat = h.Flat && !slices.ContainsFunc(c.Columns, mayNest)
			if !c.All {
				h.Schema = chosen
			} else if h.Schema != nil {
				h.Schema = c.schema(h.Schema.Names)
			}
			return sink.Begin(h)
		}
		inner.Worker = func() stream.Worker { return &picker{Worker: sink.Worker(), cells: Cells{Choice: &c}, chosen: chosen} }
		return src.Run(ctx, inner)
	})
}

// Check tells Saw of a header that has columns.
func (c *Choice) Check(h stream.Header) error {
	if h.Schema == nil || c.Saw == nil {
		return nil
	}
	return c.Saw(h.Schema, true)
}

// wants returns the columns that must be read for a sink to get those it wants.
func (c *Choice) wants(bySink []string) []string {
	if !c.All {
		return c.Wants
	}
	var more []string
	for i := range c.Columns {
		// The sink knows a record's own column of this name only by its number.
		more = append(append(more, c.Columns[i].Name), c.Columns[i].reads()...)
	}
	return widen(bySink, more)
}

// widen returns a sink's Wants with more columns. Nil stays nil, since it means all.
func widen(wants, more []string) []string {
	if wants == nil {
		return nil
	}
	return append(slices.Clip(wants), more...)
}

// mayNest reports whether c may give an object, which a table spreads over more columns.
func mayNest(c Column) bool {
	return c.From == "" && c.Expr != nil && (c.Expr.Kind() == value.Missing || c.Expr.Kind() == value.JSON)
}

// schema returns a record's own columns, numbered where they clash, and then the chosen ones.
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
	cells   Cells
	chosen  *value.Schema // nil with All
	schemas value.Memo[*value.Schema]
	out     value.Record
}

func (p *picker) widened(s *value.Schema) *value.Schema { return p.cells.Choice.schema(s.Names) }

func (p *picker) Record(r *value.Record) error {
	schema, values := p.chosen, p.out.Values[:0]
	if schema == nil {
		schema, values = p.schemas.Get(r.Schema, p.widened), append(values, r.Values...)
	}
	values, err := p.cells.Append(values, r)
	if err != nil {
		return err
	}
	p.out.Schema, p.out.Values, p.out.Line, p.out.Text = schema, values, r.Line, r.Text
	return p.Worker.Record(&p.out)
}
