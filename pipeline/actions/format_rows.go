package actions

import (
	"context"
	"slices"

	"filemill/pipeline/step"
	"filemill/rules/lang"
	"filemill/rules/records/codec"
	"filemill/rules/records/ledger"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// alwaysColumn carries ledger.Append's mark through count_by. No file can have it.
const alwaysColumn = "\x00always"

// gathering makes the rows of one target.
type gathering struct {
	*shape
	run     *step.Run
	target  *step.Target
	listing bool // each file that has no extracted records is one row
	unknown *unknownColumns
	index   *columnIndex
}

func (s *shape) gather(r *step.Run, t *step.Target) (g *gathering, err error) {
	g = &gathering{shape: s, run: r, target: t, unknown: newUnknownColumns(s, len(t.Files)), index: columnsOf(r, t.Files)}
	if g.listing = s.factsOnly; g.listing && !s.extracted {
		g.listing, err = g.lists()
	}
	return g, err
}

// rows returns what the target is to hold.
func (g *gathering) rows() stream.Source {
	s, r, t := g.shape, g.run, g.target
	rows := table.Concat(len(t.Files), g.file, func(i int, err error) error {
		if g.unknown.fault != nil {
			return g.unknown.fault
		}
		if len(t.Files) == 1 {
			return err // Printed, the output would look complete.
		}
		r.Drop(t.Files[i], err)
		return nil
	})
	space := stageSpace{r.Stage}
	if len(s.groups) > 0 {
		var names []string
		for _, c := range g.choose(t.Files[0], s.groups) {
			names = append(names, c.Name)
		}
		rows = table.Pick(table.Count(rows, space, names, countColumn, table.Order{}), table.Choice{Columns: g.ofCounts(), Env: t.Files[0]})
	}
	if len(s.keys) > 0 {
		rows = table.Sort(rows, space, table.Order{Descending: s.descending, Zone: r.Zone, Limit: s.limit, Dated: s.sorts})
	}
	if s.limit >= 0 {
		rows = table.Limit(rows, s.limit)
	}
	return rows
}

// columnsIn returns how many of names are columns in the first record of src.
func (g *gathering) columnsIn(src stream.Source, names []string) (n int) {
	_ = stream.Each(g.run.Ctx, src, func(r *value.Record) error { // A fault is reported when the records are read in earnest.
		for _, name := range names {
			if hasColumn(r.Schema, name) {
				n++
			}
		}
		return stream.ErrStop
	})
	return n
}

func hasColumn(s *value.Schema, name string) bool {
	column, _ := s.Locate(name)
	return column >= 0
}

// openRecords reads a file that no extract step has.
func openRecords(r *step.Run, f *step.File, warn bool) (*codec.File, error) {
	if f.IsDir() {
		return nil, step.Skipf("not_a_file", "a folder has no records: list its facts with columns, such as [path, size]")
	}
	in, err := f.Input()
	if err != nil {
		return nil, err
	}
	o := codec.Options{Docs: r.Docs, Convert: true}
	if warn {
		o.Warn = func(code, message string) { r.Warn(f, code, message) }
	}
	return codec.Open(r.Ctx, in, o)
}

// oneRow is a record with no columns, so that every name is a fact.
func oneRow() stream.Source {
	schema := &value.Schema{}
	return stream.List{Header: stream.Header{Schema: schema}, Records: []*value.Record{{Schema: schema}}}
}

// file returns the rows of the target's file i.
func (g *gathering) file(i int) (stream.Source, error) {
	f := g.target.Files[i]
	src, columns, env := f.Records(), g.columns, lang.Env(g.index.env(f))
	switch {
	case g.target.Append && g.keeperFeeds(f):
		src = stream.List{}
	case src != nil:
		if g.run.Leaves(f) {
			src = tested(f, func(err error) error { return step.Skipf("missing_value", "%v", err) })
		}
		if g.factsOnly && len(g.groups) == 0 && slices.Contains(g.reads, countColumn) && g.columnsIn(src, g.reads) == 0 {
			src, env = oneRow(), f
		}
	case g.listing:
		src, env = oneRow(), f
	default:
		file, err := openRecords(g.run, f, true)
		if err != nil {
			return nil, err
		}
		if src = file; file.Document && len(columns) == 0 && g.summaryOf(f).Kind() != value.Missing {
			src, columns = oneRow(), []table.Column{{Name: ledger.FileColumn, Value: finalPath(f)}, {Name: summaryColumn, Value: g.summaryOf(f)}}
		}
	}
	if g.target.Append && staysPut(f) {
		src = holdingBack(src)
	}
	choice := table.Choice{All: len(columns) == 0, Env: env, Saw: g.unknown.saw}
	if len(g.groups) > 0 {
		choice.Columns = g.choose(f, g.groups)
	} else {
		choice.Columns = append(g.choose(f, columns), hidden(g.keys)...)
	}
	if !choice.All {
		choice.Wants = append([]string{}, g.reads...)
	}
	return table.Pick(src, choice), nil
}

func (s *shape) summaryOf(f *step.File) value.Value {
	if s.summary == nil {
		return value.Value{}
	}
	return f.Field(s.summary)
}

// choose returns columns with those that the step adds for f.
func (g *gathering) choose(f *step.File, columns []table.Column) []table.Column {
	chosen := slices.Clone(columns)
	if len(columns) == 0 && g.summary != nil {
		chosen = append(chosen, table.Column{Name: summaryColumn, Value: g.summaryOf(f)})
	}
	if g.names {
		file := table.Column{Name: ledger.FileColumn, Value: finalPath(f)}
		if at := indexOfColumn(chosen, file.Name); at < 0 {
			chosen = append(chosen, file)
		} else if chosen[at].From == file.Name {
			chosen[at] = file
		}
	}
	if g.target.Append {
		chosen = append(chosen, table.Column{Name: alwaysColumn, Value: g.mark(f)})
	}
	return chosen
}

// ofCounts returns the columns to make of count_by's rows.
func (g *gathering) ofCounts() []table.Column {
	columns := slices.Clone(g.columns)
	if g.names && indexOfColumn(columns, ledger.FileColumn) < 0 {
		columns = append(columns, table.Column{Name: ledger.FileColumn, From: ledger.FileColumn})
	}
	if g.target.Append {
		columns = append(columns, table.Column{Name: alwaysColumn, From: alwaysColumn})
	}
	return append(columns, hidden(g.keys)...)
}

// hidden returns sort keys without their names, which would hide the record's columns.
func hidden(keys []table.Column) []table.Column {
	keys = slices.Clone(keys)
	for i := range keys {
		keys[i].Name = ""
	}
	return keys
}

func finalPath(f *step.File) value.Value { return table.Printable(f.KeptLabel()) }

// staysPut reports whether a later run will get to read the rest of f.
func staysPut(f *step.File) bool { return f.Source.OnDisk() && !f.Trashed() && !f.Final().Moved() }

func holdingBack(src stream.Source) stream.Source {
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		sink.HoldBack = true
		return src.Run(ctx, sink)
	})
}
