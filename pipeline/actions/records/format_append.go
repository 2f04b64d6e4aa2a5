package records

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"filemill/pipeline/facts"
	"filemill/pipeline/flow"
	"filemill/pipeline/scope"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/records/ledger"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// append writes what the target lacks, and returns how many rows that is.
func (r *rows) append(o ledger.Options) (int64, error) {
	c, t := r.c, r.target
	add := func(old *io.SectionReader) (ledger.Change, error) {
		if old != nil || len(o.Key) > 0 {
			o.Ignore = r.passing()
		}
		return ledger.Append(c.Ctx, &targetWriter{target: t}, r.all(), old, flow.Scratch(c), o)
	}
	var change ledger.Change
	var err error
	if t.Old == nil {
		change, err = add(nil)
	} else {
		change, err = facts.Read(t.Old, add)
	}
	if fault, ok := errors.AsType[*ledger.Error](err); ok {
		return 0, tree.Failf("bad_output", "nothing is added to %s: %v", t.Path, fault)
	}
	if fault, ok := errors.AsType[*ledger.KeyError](err); ok {
		return 0, tree.Failf("unknown_column", "%v", fault)
	}
	if change.Differing > 0 {
		c.Remark(t.Path, 0, "differing_record", fmt.Sprintf("%s not added, because a different row has the same key; the first has the key %s",
			counted(change.Differing, "row is", "rows are"), value.Quote(change.Example)))
	}
	t.Extends = change.Tail
	return change.Records, err
}

func counted(n int64, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// mark returns the value that tells ledger.Append how to take f's rows.
func (r *rows) mark(f *tree.File) value.Value {
	named := r.names && !f.IsGroup()
	switch fate := r.c.Fate(f); {
	case !slices.ContainsFunc(f.Members(), func(member *tree.File) bool { return !r.isNew(member, named) }):
		return ledger.Always()
	case named && fate.Moved && fate.KeptAs == nil && !fate.Trashed:
		return ledger.Formerly(f.LabelAt(f.Source.Dir, f.Source.Name()))
	default:
		return ledger.IfLacking()
	}
}

// isNew reports whether f cannot be a file whose rows the output has, however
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

// keeperFeeds reports whether f is trashed as a duplicate of another of the target's files.
func (r *rows) keeperFeeds(f *tree.File) bool {
	keeper := r.c.Fate(f).KeptAs
	return keeper != nil && slices.ContainsFunc(r.target.Files, func(other *tree.File) bool { return other.Final() == keeper })
}

// passing returns the columns that can change while a row stays the same row:
// a summary, the clock, and beside a record the facts of its file, which may
// grow or be rotated.
func (r *rows) passing() (names []string) {
	if len(r.shape.columns) == 0 && r.summarized {
		return []string{summaryColumn}
	}
	rowPerFile := r.shape.factsOnly && !r.anyFileHas(r.shape.reads)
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

// anyFileHas reports whether one of names is a column, and so hides the fact.
func (r *rows) anyFileHas(names []string) bool {
	return (r.asked || !r.listing) && slices.ContainsFunc(names, r.supply.columns.Has)
}
