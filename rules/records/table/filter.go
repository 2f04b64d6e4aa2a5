package table

import (
	"context"

	"filemill/rules/lang"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// Filter returns the records of src that meet where.
func Filter(src stream.Source, where *lang.Expr, env lang.Env) stream.Source {
	choice := &Choice{Env: env}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		inner := sink
		inner.Wants = widen(sink.Wants, where.Columns())
		inner.Worker = func() stream.Worker {
			return &filter{Worker: sink.Worker(), where: where, cells: Cells{Choice: choice}}
		}
		return src.Run(ctx, inner)
	})
}

type filter struct {
	stream.Worker
	where *lang.Expr
	cells Cells
}

func (f *filter) Record(r *value.Record) error {
	if meets, err := f.cells.Meets(f.where, r); err != nil || !meets {
		return err
	}
	return f.Worker.Record(r)
}
