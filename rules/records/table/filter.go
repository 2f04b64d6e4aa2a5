package table

import (
	"context"

	"filemill/rules/lang"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// Filter returns the records of src that meet where.
func Filter(src stream.Source, where *lang.Expr, env lang.Env) stream.Source {
	return filtered(src, where, env, true)
}

// Reject returns the records of src that do not meet where.
func Reject(src stream.Source, where *lang.Expr, env lang.Env) stream.Source {
	return filtered(src, where, env, false)
}

func filtered(src stream.Source, where *lang.Expr, env lang.Env, keep bool) stream.Source {
	choice := &Choice{Env: env}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		inner := sink
		inner.Wants = widen(sink.Wants, where.Columns())
		inner.Worker = func() stream.Worker {
			return &filter{Worker: sink.Worker(), where: where, keep: keep, cells: Cells{Choice: choice}}
		}
		return src.Run(ctx, inner)
	})
}

type filter struct {
	stream.Worker
	where *lang.Expr
	keep  bool // the records that meet it
	cells Cells
}

func (f *filter) Record(r *value.Record) error {
	if meets, err := f.cells.Meets(f.where, r); err != nil || meets != f.keep {
		return err
	}
	return f.Worker.Record(r)
}

// Limit returns the first n records of src, and reads no further.
func Limit(src stream.Source, n int) stream.Source {
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		limited := sink
		limited.Serial = true
		limited.Worker = func() stream.Worker { return &limiter{Worker: sink.Worker(), left: n} }
		return src.Run(ctx, limited)
	})
}

type limiter struct {
	stream.Worker
	left int
}

func (l *limiter) Record(r *value.Record) error {
	if l.left > 0 {
		l.left--
		if err := l.Worker.Record(r); err != nil || l.left > 0 {
			return err
		}
	}
	return stream.ErrStop
}
