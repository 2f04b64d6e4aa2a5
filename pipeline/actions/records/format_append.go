package records

import (
	"errors"
	"io"
	"slices"
	"strings"

	"filemill/pipeline/bookmark"
	"filemill/pipeline/facts"
	"filemill/pipeline/flow"
	"filemill/pipeline/plan"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/records/ledger"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// append writes what the target lacks, and returns how many rows that is.
func (r *rows) append(o ledger.Options) (int64, error) {
	c, t := r.c, r.target
	var err error
	if r.marks, err = bookmark.ForOutput(c, t.Path, t.Old, r.feeds(), func() (ledger.Tally, error) { return r.tally(o) }); r.marks == nil {
		return 0, err
	}
	if deleted := r.marks.Deleted(); deleted > 0 {
		c.Remark(t.Path, 0, "rows_deleted", value.Counted(deleted, "row has", "rows have")+" been deleted, and will stay out; --afresh adds what the sources still have")
	}
	add := func(old *io.SectionReader) (ledger.Change, error) {
		if old != nil || len(o.Key) > 0 {
			o.Ignore = r.volatile()
		}
		if old != nil && len(o.Key) > 0 && r.names {
			o.Repeats = r.repeats()
		}
		return ledger.Append(c.Ctx, &targetWriter{target: t}, r.all(), old, flow.Scratch(c), o)
	}
	var change ledger.Change
	if t.Old == nil {
		change, err = add(nil)
	} else {
		change, err = facts.Read(t.Old, add)
	}
	if fault, ok := errors.AsType[*ledger.Error](err); ok {
		return 0, tree.Failf("bad_output", "nothing is added to %s: %v", t.Path, fault)
	}
	if fault, ok := errors.AsType[*ledger.KeyError](err); ok {
		return 0, step.Mistake(tree.Failf("unknown_column", "%v", fault))
	}
	if change.Differing > 0 {
		c.Remark(t.Path, 0, "differing_record", value.Counted(change.Differing, "row is", "rows are")+" not added, because a different row has the same key: "+strings.Join(change.Examples, ". "))
	}
	t.Extends = change.Tail
	t.Landed = func(written *tree.File, content *plan.Content) error {
		return r.marks.Move(written, content, change.Tail, change.Added)
	}
	return change.Records, err
}

func (r *rows) tally(o ledger.Options) (ledger.Tally, error) {
	if r.target.Old == nil {
		return nil, nil
	}
	return facts.Read(r.target.Old, func(old *io.SectionReader) (ledger.Tally, error) {
		return ledger.Count(r.c.Ctx, old, flow.Scratch(r.c), o.Options)
	})
}

// feeds returns the files on the disk that the target's rows come from.
func (r *rows) feeds() (feeds []bookmark.Feed) {
	for _, part := range r.target.Files {
		name := ""
		if r.names {
			name = r.label(part).String()
		}
		if recipe := r.recipe(part); recipe != 0 {
			feeds = append(feeds, bookmark.Feed{File: part, Reading: flow.Of(r.c, part).Reading, Recipe: recipe, Name: name})
			continue
		}
		for _, f := range part.Members() {
			if f = f.Outermost(); f.Source.OnDisk() {
				feeds = append(feeds, bookmark.Feed{File: f, Name: name})
			}
		}
	}
	return feeds
}

// recipe returns 0 unless each row of part is made from one of its file's records, so that a bookmark can stand for the rows before it.
func (r *rows) recipe(part *tree.File) uint64 {
	if part.IsGroup() || !part.Source.OnDisk() {
		return 0
	}
	records := flow.Of(r.c, part)
	if len(r.groups) > 0 || r.limit >= 0 || r.summarized || r.isRowPerFile() || records.New != facts.Any {
		return 0
	}
	return records.Then(r.c.Recipe())
}

// unwritten returns src, the records of part, without those before its bookmark and without a half-written last one.
func (r *rows) unwritten(part *tree.File, src stream.Source) stream.Source {
	if r.recipe(part) != 0 {
		return stream.Within(src, r.marks.Of(part).Span)
	}
	if records := flow.Of(r.c, part); records.New == facts.Any && (part.Records() != nil || !r.shape.factsOnly) && !r.c.Fate(part).Leaves {
		if whole := bookmark.Whole(r.c, part, records.Reading); whole != nil && !r.countsOnly(part) {
			return stream.Lines(src, *whole)
		}
	}
	return src
}

// mark returns the value that tells ledger.Append how to take f's rows.
func (r *rows) mark(f *tree.File) value.Value {
	named := r.names && !f.IsGroup()
	known, fate := r.marks.Of(f), r.c.Fate(f)
	mayBeOld := func(member *tree.File) bool { return r.marks.Of(member.Outermost()).Seen || !r.isNew(member, named) }
	switch {
	case known.New && fate.KeptAs == nil, flow.Newness([]*tree.File{f}) == facts.Fresh, !slices.ContainsFunc(f.Members(), mayBeOld):
		return ledger.Always()
	case named && known.Formerly != "" && ledger.FamilyOf(known.Formerly) != ledger.FamilyOf(r.label(f).String()):
		return ledger.Formerly(known.Formerly)
	case named && fate.Moved && fate.KeptAs == nil && !fate.Trashed:
		return ledger.Formerly(f.LabelAt(f.Source.Dir, f.Source.Name()))
	default:
		return ledger.IfLacking()
	}
}

// isNew reports, of a file that has no bookmark, whether it cannot be a file whose rows the output has, however
// alike they are. named says that the rows say which file they are from.
func (r *rows) isNew(f *tree.File, named bool) bool {
	switch fate := r.c.Fate(f); {
	case fate.KeptAs != nil:
		return false
	case fate.Trashed:
		return !fate.Expired || !r.hasFedBefore(f.Outermost())
	default: // Rows that name no file cannot be told from an earlier file's, once it is gone.
		return fate.Leaves && !named
	}
}

// hasFedBefore reports whether f was there when the output was last written.
func (r *rows) hasFedBefore(f *tree.File) bool {
	if r.target.Old == nil {
		return false
	}
	born, errBorn := f.Source.Content().Born()
	written, errStat := r.target.Old.Stat()
	return errBorn == nil && errStat == nil && born.UnixNano() <= written.Modified
}

// repeats says, by their names, which files have fed the output before and have not changed since.
// If the output's rows differ from theirs, that has been said, or its user has edited them.
func (r *rows) repeats() map[string]bool {
	names := map[string]bool{}
	written, _ := r.target.Old.Stat() // It has just been read.
	for _, f := range r.target.Files {
		if f.IsGroup() {
			continue
		}
		repeats := r.c.Fate(f).KeptAs != nil
		if !repeats && r.marks.Of(f).Seen {
			stamp, err := f.Source.Content().Stat()
			repeats = err == nil && stamp.Modified <= written.Modified
		}
		name := r.label(f).String() // A duplicate has that of the file that is kept, which may be new.
		others, shared := names[name]
		names[name] = repeats && (others || !shared)
	}
	return names
}

// keeperFeeds reports whether f is trashed as a duplicate of another of the target's files.
func (r *rows) keeperFeeds(f *tree.File) bool {
	keeper := r.c.Fate(f).KeptAs
	return keeper != nil && slices.ContainsFunc(r.target.Files, func(other *tree.File) bool { return other.Final() == keeper })
}

// volatile returns the columns that can change while a row stays the same row:
// a summary, the clock, and beside a record the facts of its file, which may
// grow or be rotated.
func (r *rows) volatile() (names []string) {
	if len(r.shape.columns) == 0 && r.summarized {
		return []string{summaryColumn}
	}
	rowPerFile := r.isRowPerFile()
	for _, c := range r.shape.columns {
		if c.Expr == nil || table.Fold(c.Name) == ledger.FileColumn {
			continue
		}
		vars := c.Expr.Vars()
		if slices.ContainsFunc(vars, r.changesByItself) ||
			!rowPerFile && len(vars) > 0 && !slices.ContainsFunc(vars, flow.IsSetByStep) && !r.anyFileHas(c.Expr.Columns()) {
			names = append(names, c.Name)
		}
	}
	return names
}

func (r *rows) changesByItself(v *lang.Var) bool {
	return v.Traits&scope.FromModel != 0 || v.Traits&scope.IsClock != 0 && !r.anyFileHas([]string{v.Name})
}

// isRowPerFile reports whether all the columns are facts, so that a row says nothing of a record.
func (r *rows) isRowPerFile() bool { return r.shape.factsOnly && !r.anyFileHas(r.shape.reads) }

// anyFileHas reports whether one of names is a column, and so hides the fact.
func (r *rows) anyFileHas(names []string) bool {
	return (r.asked || !r.listing) && slices.ContainsFunc(names, r.supply.columns.Has)
}
