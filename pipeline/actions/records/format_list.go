package records

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/parallel"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// listBatch is how many files of a listing are worked on at a time.
const listBatch = 4096

// listsInBatches reports whether each of several files is one row of the same columns, and
// all the rows are needed. Rows that take a whole file to make are not held back for a batch.
func (r *rows) listsInBatches() bool {
	readsAll := func(v *lang.Var) bool {
		name := strings.TrimPrefix(v.Name, "file.")
		return name == "text" || name == "hash"
	}
	return r.listing && len(r.files) > 1 && !r.names && !r.target.Append && !r.summarized && (r.limit < 0 || len(r.keys) > 0) &&
		!slices.ContainsFunc(r.files, func(f *tree.File) bool { return f.Records() != nil }) &&
		!slices.ContainsFunc(r.supply.expressions, func(e *lang.Expr) bool { return slices.ContainsFunc(e.Vars(), readsAll) })
}

// list returns a row of facts for each file, and drops the files that fail.
func (r *rows) list() stream.Source {
	columns, schema := r.columnsOf(r.files[0], r.shape.columns), &value.Schema{}
	for i := range columns {
		columns[i].From = "" // There is no record to take it from, and its value differs from row to row.
		schema.Names = append(schema.Names, columns[i].Name)
	}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		if err := sink.Begin(stream.Header{Schema: schema}); err != nil {
			return err
		}
		w, row := sink.Worker(), &value.Record{Schema: schema}
		made := make([]listed, min(len(r.files), listBatch))
		for files := range slices.Chunk(r.files, listBatch) {
			if makeRows(ctx, made, files, columns); ctx.Err() != nil {
				return ctx.Err()
			}
			for i, f := range files {
				err := made[i].err
				if row.Values = made[i].values; err == nil {
					err = w.Record(row)
				}
				if errors.Is(err, stream.ErrStop) {
					return unlessStop(w.Flush())
				}
				r.c.Drop(f, err)
			}
			if err := w.Flush(); err != nil {
				return unlessStop(err)
			}
		}
		return nil
	})
}

// listed is one file's row, or why it has none.
type listed struct {
	values []value.Value
	err    error
}

// makeRows works out the columns of files, side by side.
func makeRows(ctx context.Context, into []listed, files []*tree.File, columns []table.Column) {
	parallel.Loop{N: len(files), Grain: 64, Workers: min(runtime.GOMAXPROCS(0), 8)}.Run(ctx, func(q *parallel.Queue) {
		cells, none := table.Cells{Choice: &table.Choice{Columns: columns}}, &value.Record{Schema: &value.Schema{}}
		for start, end := range q.Batches {
			for i := start; i < end; i++ {
				cells.Choice.Env = files[i]
				into[i].err = step.Guarded(func() (err error) {
					into[i].values, err = cells.Append(into[i].values[:0], none)
					return err
				})
			}
		}
	})
}

func unlessStop(err error) error {
	if errors.Is(err, stream.ErrStop) {
		return nil
	}
	return err
}
