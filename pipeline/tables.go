package pipeline

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/records/codec"
	"filemill/rules/records/lookup"
)

// loadedTable is one of the job's tables as a run finds it.
type loadedTable struct {
	rows *lookup.Table // nil if its file is not there
	sum  plan.Sum      // of the content that it was read from
}

// useTables lets expressions see the tables as this run finds them, reading them first if need be.
func (r *run) useTables(c *step.Context) error {
	for i, table := range r.job.Tables {
		if i == len(r.tables) {
			loaded, err := r.loadTable(c, i)
			if err != nil {
				return err
			}
			r.tables, r.TablesKey = append(r.tables, loaded), xxh3.HashSeed(loaded.sum[:], r.TablesKey)
		}
		table.Rows = r.tables[i].rows
	}
	return nil
}

func (r *run) loadTable(c *step.Context, i int) (loadedTable, error) {
	table := r.job.Tables[i]
	if !r.Rehearsing() {
		r.locateTable(c, table)
	}
	path := resolved(table.Path)
	if err := cmp.Or(r.job.Permit(table.Path), r.job.Permit(path)); err != nil {
		return loadedTable{}, err
	}
	source := r.tree.Entry(r.tree.Known(filepath.Dir(path)), filepath.Base(path))
	switch {
	case source == nil && r.mayWrite(c, path):
		return loadedTable{}, nil
	case source == nil:
		return loadedTable{}, table.Pos.Errorf("there is no file %s: a table's path starts at the job's own folder", table.Path)
	case !source.Type.IsRegular():
		return loadedTable{}, table.Pos.Errorf("the table %s is not a regular file", table.Path)
	}
	if earlier := source.Earlier(); earlier != nil && !earlier.Planned() {
		return r.before.tables[i], nil
	}
	rows, err := r.readTable(c, table, source)
	if err != nil {
		return loadedTable{}, table.Pos.Errorf("the table %s cannot be used: %v", table.Path, err)
	}
	sum, err := source.Content().Sum()
	return loadedTable{rows, sum}, err
}

// locateTable lets a table that the job keeps itself lie where its `to` puts it:
// below the first input, unless there is or will be one beside the job.
func (r *run) locateTable(c *step.Context, table *scope.Table) {
	kept, beside := r.job.Abs(table.Written, r.tree.First.Path), resolved(table.Path)
	_, err := fsys.Lstat(beside)
	if (table.Homeless || err != nil && !r.mayWrite(c, beside)) && r.mayWrite(c, resolved(kept)) {
		table.Path = kept
	}
}

func (r *run) readTable(c *step.Context, table *scope.Table, source *tree.Source) (*lookup.Table, error) {
	in, err := c.Input(source.Content(), filepath.Base(table.Path))
	if err != nil {
		return nil, err
	}
	file, err := codec.Open(c.Ctx, in, codec.Options{Docs: c.Docs, Convert: true, Header: c.Header, Warn: func(code, message string) {
		if code == "other_sheets" { // The usual advice is for extract.
			message = "only the first sheet is read as the table: keep it in a workbook of its own"
		}
		r.Note(plan.Note{Level: plan.Warning, Code: code, Path: table.Path, Message: message})
	}})
	switch {
	case err != nil:
		return nil, err
	case file.Document:
		return nil, errors.New("it is text, not a CSV, XLSX or JSON table")
	default:
		return lookup.Read(c.Ctx, file)
	}
}

// mayWrite reports whether a step of the job could write the file at path.
func (r *run) mayWrite(c *step.Context, path string) bool {
	return slices.ContainsFunc(r.job.Nodes, func(n *step.Node) bool {
		return slices.ContainsFunc(n.Owners, func(owner step.Owner) bool { return owner.MayWrite(c, path) })
	})
}

// resolved returns path without its symlinks, as far as it exists.
func resolved(path string) string {
	if actual, err := filepath.EvalSymlinks(path); err == nil {
		return actual
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(resolved(dir), filepath.Base(path))
	}
	return path
}
