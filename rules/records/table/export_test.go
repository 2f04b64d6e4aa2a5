package table

import (
	"context"

	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// SplitWithin is Split with another budget.
func SplitWithin(ctx context.Context, src stream.Source, space scratch.Space, router func() func(*value.Record) (string, error), most, budget int) ([]Share, error) {
	return newSplitter(space, most, budget).split(ctx, src, router)
}
