// Package flow is what the steps that take records have in common: whose
// records they get, which names are columns in them, and scratch space.
package flow

import (
	"context"
	"maps"
	"slices"
	"sync"

	"filemill/pipeline/facts"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/records/codec"
	"filemill/rules/records/extract"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// Parts returns a frozen file for each stream of records in the batch, with
// only the records that meet its Where. That is one for each file, but a single
// one for all those whose records have been grouped.
func Parts(c *step.Context, b step.Batch) []*tree.File {
	parts := make([]*tree.File, 0, len(b.Files))
	seen := map[*tree.File]bool{}
	for _, f := range b.Files {
		if group := f.Carried().Group; group != nil {
			f = group
			if seen[group] {
				continue
			}
			seen[group] = true
		}
		part := f.Frozen()
		if hasRecordsFor(part, b.Where) {
			records := Of(c, part)
			filtered := records.With(table.Filter(For(c, records, b.Where), b.Where, f.Frozen()))
			if scope.Traits(b.Where)&scope.IsClock == 0 {
				filtered.Recipe = records.Then(c.Recipe())
			}
			With(part, filtered, c.Key(part))
		}
		parts = append(parts, part)
	}
	return parts
}

// hasRecordsFor reports whether e is worked out for each record of f. It is not
// for a file that no step has read, if it only uses the fields that such a step names.
func hasRecordsFor(f *tree.File, e *lang.Expr) bool {
	return e != nil && len(e.Columns()) > 0 && (f.Records() != nil || len(e.Unknown()) > 0)
}

// For returns records, ready for expressions to work on. Reading them fails at a number that those would misread.
func For(c *step.Context, records stream.Source, expressions ...*lang.Expr) stream.Source {
	var columns, dated []string
	for _, e := range expressions {
		if _, bare := e.Bare(); !bare {
			columns = append(columns, e.Columns()...)
		}
		if c.DateOrder != value.Unsettled {
			dated = append(dated, e.Columns()...)
		}
	}
	if columns == nil && dated == nil {
		return records
	}
	return extract.Calculable(records, columns, dated, value.Calendar{Zone: c.Zone, Order: c.DateOrder})
}

// With gives a frozen file other records. trail stands for what those are made from.
func With(part *tree.File, records *facts.Records, trail uint64) {
	carried := part.Carried()
	carried.Records, carried.Trail = records, trail
	part.Carry(carried)
}

// HandOn makes what a part now carries flow on to the later steps.
func HandOn(part *tree.File) {
	if !part.IsGroup() {
		part.Final().Carry(part.Carried())
		return
	}
	for _, member := range part.Members() {
		carried := member.Carried()
		carried.Group = part
		member.Carry(carried)
	}
}

// Of returns the records that the earlier steps have given f. If they have given
// it none, it returns those that the file is converted to.
func Of(c *step.Context, f *tree.File) *facts.Records {
	if records := f.Records(); records != nil {
		return records
	}
	f = f.Frozen()
	return &facts.Records{
		Source: stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
			if sink.Span.Empty() {
				return sink.Begin(stream.Header{})
			}
			file, err := Open(c, f, true)
			if err != nil {
				return err
			}
			return file.Run(ctx, sink)
		}),
		Format:  sync.OnceValue(func() string { return convertedFormat(c, f) }),
		Has:     func(column string) bool { return Has(c, f, column) },
		Reading: &facts.Reading{Content: f.Body(), Name: f.Name, Options: &codec.Options{Convert: true, Header: c.Header}}, Recipe: 1,
	}
}

// Prepare is called before the records of files[i] are read, by a step that reads those of all the files in order.
// Opening a small file takes longer than reading its records, so it opens the next lot of files side by side.
func Prepare(c *step.Context, files []*tree.File, i int) {
	const lot = 128
	if i%lot != 0 || len(files) == 1 {
		return
	}
	_ = c.Quietly(min(lot, len(files)-i), func(_ *lang.Machine, n int) { // The reading meets an interruption too, or a panic.
		if records := files[i+n].Records(); records != nil && records.Prepare != nil {
			_ = step.Guarded(func() error { records.Prepare(c.Ctx); return nil })
		}
	})
}

// Open reads the start of a file that is being converted.
func Open(c *step.Context, f *tree.File, warn bool) (*codec.File, error) {
	if f.IsDir() {
		return nil, tree.Skipf("not_a_file", "a folder has no records: list its facts with columns, such as [path, size]")
	}
	in, err := c.Input(f.Body(), f.Name)
	if err != nil {
		return nil, err
	}
	o := codec.Options{Docs: c.Docs, Convert: true, Header: c.Header, Kind: c.Named[codec.KindColumn], Paths: Paths(c)}
	if warn {
		o.Warn = func(code, message string) { c.Warn(f, code, message) }
		o.Unread = c.Unread(f)
	}
	return codec.Open(c.Ctx, in, o)
}

// Paths returns the names that the job uses for columns.
func Paths(c *step.Context) []string { return slices.Collect(maps.Keys(c.Named)) }

// convertedFormat is codec.Text for a file that cannot be read. Whoever reads its records reports that.
func convertedFormat(c *step.Context, f *tree.File) string {
	if in, err := f.Opener().Input(f.Body(), f.Name); err == nil && !f.IsDir() {
		if format, err := codec.FormatOf(in, codec.Options{Convert: true, Header: c.Header}); err == nil {
			return format
		}
	}
	return codec.Text
}

// Has reports whether any record that f has, or would be converted to, has the column.
func Has(c *step.Context, f *tree.File, column string) bool {
	if records := f.Records(); records != nil {
		return records.Has(column)
	}
	if convertedFormat(c, f) == codec.Text {
		return false
	}
	file, err := Open(c, f, false)
	return err == nil && stream.HasColumn(c.Ctx, file, column)
}

// Newness returns how new the records of parts are, taken together.
func Newness(parts []*tree.File) facts.Newness {
	least := facts.Fresh
	for _, part := range parts {
		if part.Records() == nil {
			return facts.Any
		}
		least = min(least, part.Records().New)
	}
	return least
}

// InOrder returns parts in the order in which the job's next run would find
// them where they are, so that what is made of them all does not change then.
func InOrder(c *step.Context, parts []*tree.File) []*tree.File {
	for _, part := range parts {
		if !part.IsGroup() && part.Moved() && c.IsInput(part) {
			return tree.InOrder(parts)
		}
	}
	return parts
}
