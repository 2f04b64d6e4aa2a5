package actions

import (
	"errors"
	"io"
	"slices"
	"strings"

	"filemill/pipeline/step"
	"filemill/rules/lang"
	"filemill/rules/records/encode"
	"filemill/rules/records/ledger"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// append writes what the target lacks, and returns how many rows that is.
func (g *gathering) append(o encode.Options) (int64, error) {
	r, t := g.run, g.target
	add := func(old *io.SectionReader) (ledger.Change, error) {
		options := ledger.Options{Options: o}
		if old != nil {
			options.Ignore = g.passing()
		}
		return ledger.Append(r.Ctx, &targetWriter{target: t}, g.rows(), old, stageSpace{r.Stage}, options)
	}
	var change ledger.Change
	var err error
	if t.Old == nil {
		change, err = add(nil)
	} else {
		change, err = step.Read(t.Old, add)
	}
	if fault, ok := errors.AsType[*ledger.Error](err); ok {
		return 0, step.Failf("bad_output", "nothing is added to %s: %v", t.Path, fault)
	}
	t.Extends = change.Tail
	return change.Records, err
}

// mark returns the value that tells ledger.Append how to take f's rows.
func (g *gathering) mark(f *step.File) value.Value {
	moved := f.Final().Moved()
	switch {
	case f.Keeper() != nil:
		return value.OfBool(false)
	case f.Trashed() && !f.Outlived(g.target.Old):
		return value.OfBool(true)
	case moved && g.names:
		return table.Printable(f.FirstLabel())
	}
	// Rows that name no file cannot be told from an earlier file's, once it is gone.
	return value.OfBool(moved && !g.run.IsInput(f.Final()))
}

// keeperFeeds reports whether f is trashed as a duplicate of another of the target's files.
func (g *gathering) keeperFeeds(f *step.File) bool {
	keeper := f.Keeper()
	return keeper != nil && slices.ContainsFunc(g.target.Files, func(other *step.File) bool { return other.Final() == keeper })
}

// passing returns the columns that can change while a row stays the same row:
// a summary, the clock, and beside a record the facts of its file, which may
// grow or be rotated.
func (g *gathering) passing() (names []string) {
	if len(g.columns) == 0 && g.summary != nil {
		return []string{summaryColumn}
	}
	rowPerFile := g.factsOnly && !g.anyFileHas(g.reads)
	for _, c := range g.columns {
		if c.Expr == nil || table.Fold(c.Name) == ledger.FileColumn {
			continue
		}
		vars := c.Expr.Vars()
		if slices.ContainsFunc(vars, g.changesByItself) ||
			!rowPerFile && len(vars) > 0 && !slices.ContainsFunc(vars, isField) && !g.anyFileHas(c.Expr.Columns()) {
			names = append(names, c.Name)
		}
	}
	return names
}

func isField(v *lang.Var) bool { return v.Traits&step.FromStep != 0 && v.Name != countColumn }

func (g *gathering) changesByItself(v *lang.Var) bool {
	name := strings.TrimPrefix(v.Name, "file.")
	clock := !isField(v) && (name == "now" || name == "age")
	return v.Traits&step.FromModel != 0 || clock && !g.anyFileHas([]string{v.Name})
}

// anyFileHas reports whether one of names is a column, and so hides the fact.
func (g *gathering) anyFileHas(names []string) bool {
	return (g.extracted || !g.listing) && slices.ContainsFunc(names, g.index.has)
}
