package records

import (
	"cmp"
	"slices"

	"filemill/pipeline/bookmark"
	"filemill/pipeline/flow"
	"filemill/pipeline/output"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/records/group"
	"filemill/rules/records/ledger"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// markColumn carries ledger.Append's mark through count_by and sort. No file can have it.
const markColumn = "\x00mark"

// rows makes the rows of one target.
type rows struct {
	*shape
	*supply
	target     *output.Target
	marks      *bookmark.Output // of a target that is appended to
	earlier    *ledger.Earlier  // the summaries of a target that is replaced
	summarized bool             // some file of the target has a summary
}

func (s *shape) rowsFor(c *step.Context, t *output.Target) (*rows, error) {
	supply, err := s.from(c, t.Files)
	summarized := slices.ContainsFunc(t.Files, func(f *tree.File) bool { return !s.summaryOf(f).IsMissing() })
	return &rows{shape: s, supply: supply, target: t, summarized: summarized}, err
}

// all returns what the target is to hold: the files' rows, counted, sorted and cut short.
func (r *rows) all() stream.Source {
	s, files := r.shape, r.target.Files
	r.inPart = s.limit >= 0 || r.target.Append
	all := r.join(r.ofFile, func(f *tree.File, err error) error {
		if len(files) == 1 {
			return err // Printed, the output would look complete.
		}
		r.c.Drop(f, err)
		return nil
	})
	if r.listsInBatches() {
		all = r.list()
	}
	space := flow.Scratch(r.c)
	if len(s.groups) > 0 {
		var names []string
		for _, c := range r.choose(files[0], s.groups) {
			names = append(names, c.Name)
		}
		all = table.Pick(group.Count(all, space, names, countColumn), table.Choice{Columns: r.ofCounts(), Env: files[0]})
	}
	if len(s.keys) > 0 {
		all = table.Sort(all, space, table.Order{Descending: s.descending, Zone: r.c.Zone, DateOrder: r.c.DateOrder, Limit: s.limit, Dated: s.sorts})
	}
	if s.limit >= 0 {
		all = table.Limit(all, s.limit)
	}
	return all
}

// countsOnly reports whether the columns are `count` and other facts, none of which f's records have.
func (r *rows) countsOnly(f *tree.File) bool {
	d := r.shape.demand
	if f.Records() == nil || !d.factsOnly || len(r.groups) > 0 || !slices.Contains(d.reads, countColumn) {
		return false
	}
	own := false
	_ = stream.Each(r.c.Ctx, f.Records(), func(first *value.Record) error { // A fault is reported when the records are counted.
		own = slices.ContainsFunc(d.reads, first.Schema.Has)
		return stream.ErrStop
	})
	return !own
}

// ofFile returns the rows of one of the target's files.
func (r *rows) ofFile(f *tree.File) (stream.Source, error) {
	src, env := r.recordsOf(f)
	columns := r.shape.columns
	switch {
	case r.target.Append && r.keeperFeeds(f):
		src = stream.List{}
	case r.countsOnly(f):
		src, env = oneRow(), f
	case f.Records() == nil && len(columns) == 0 && !r.summaryOf(f).IsMissing():
		if file, err := flow.Open(r.c, f, false); err == nil && file.Document {
			src, columns = oneRow(), []table.Column{{Name: ledger.FileColumn, Value: r.label(f)}, {Name: summaryColumn, Value: r.summaryOf(f)}}
		}
	}
	if r.target.Append {
		src = r.unwritten(f, src)
	}
	choice := table.Choice{All: len(columns) == 0, Env: env, Saw: r.unknown.Saw, Columns: r.columnsOf(f, columns)}
	if !choice.All {
		choice.Wants = r.shape.reads
	}
	return r.keepSummary(f, table.Pick(src, choice)), nil
}

// columnsOf returns what is picked from f's records: what is counted by, or else columns and the keys to sort by.
func (r *rows) columnsOf(f *tree.File, columns []table.Column) []table.Column {
	if len(r.groups) > 0 {
		return r.choose(f, r.groups)
	}
	return append(r.choose(f, columns), hidden(r.keys)...)
}

func (s *shape) summaryOf(f *tree.File) (summary value.Value) {
	if s.summary != nil {
		summary, _ = s.summary.Of(f) // It was made before it was set.
	}
	return summary
}

// namesFiles reports whether each row says which file it is from. A group's rows are from none.
func (r *rows) namesFiles() bool {
	return r.names && slices.ContainsFunc(r.target.Files, func(f *tree.File) bool { return !f.IsGroup() })
}

// choose returns columns with those that the step adds for f.
func (r *rows) choose(f *tree.File, columns []table.Column) []table.Column {
	chosen := slices.Clone(columns)
	if len(columns) == 0 && r.summarized {
		chosen = append(chosen, table.Column{Name: summaryColumn, Value: r.summaryOf(f)})
	}
	if r.names && (!f.IsGroup() || r.namesFiles()) {
		file := table.Column{Name: ledger.FileColumn, Value: r.label(f)}
		if at := indexOfColumn(chosen, file.Name); at < 0 {
			chosen = append(chosen, file)
		} else if chosen[at].From == file.Name {
			chosen[at] = file
		}
	}
	if r.target.Append {
		chosen = append(chosen, table.Column{Name: markColumn, Value: r.mark(f)})
	}
	return chosen
}

// ofCounts returns the columns to make of count_by's rows.
func (r *rows) ofCounts() []table.Column {
	columns := slices.Clone(r.shape.columns)
	if r.namesFiles() && indexOfColumn(columns, ledger.FileColumn) < 0 {
		columns = append(columns, table.Column{Name: ledger.FileColumn, From: ledger.FileColumn})
	}
	if r.target.Append {
		columns = append(columns, table.Column{Name: markColumn, From: markColumn})
	}
	return append(columns, hidden(r.keys)...)
}

// hidden returns sort keys without their names, which would hide the record's columns.
func hidden(keys []table.Column) []table.Column {
	keys = slices.Clone(keys)
	for i := range keys {
		keys[i].Name = ""
	}
	return keys
}

// label returns the path under which f's bytes are after the run.
func (r *rows) label(f *tree.File) value.Value {
	if f.IsGroup() {
		return value.Value{}
	}
	end := cmp.Or(r.c.Fate(f).KeptAs, f.Final())
	return table.Printable(f.LabelAt(end.Dir, end.Name))
}
