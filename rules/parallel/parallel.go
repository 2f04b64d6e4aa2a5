// Package parallel shares a loop among goroutines.
package parallel

import (
	"context"
	"sync"
	"sync/atomic"
)

// Loop is the numbers below N, to be taken Grain in a row by at most Workers goroutines.
type Loop struct{ N, Grain, Workers int }

// Run calls worker once on each goroutine, the caller's among them, and waits
// for all. It starts no more workers than there are batches.
func (l Loop) Run(ctx context.Context, worker func(*Queue)) {
	if l.N == 0 {
		return
	}
	q := &Queue{ctx: ctx, n: l.N, grain: l.Grain}
	for range min(l.Workers-1, (l.N-1)/l.Grain) {
		q.helpers.Go(func() { worker(q) })
	}
	worker(q)
	q.helpers.Wait()
}

// Queue holds the batches that no worker has taken yet.
type Queue struct {
	ctx      context.Context
	n, grain int
	next     atomic.Int64
	helpers  sync.WaitGroup
}

// Batches yields the bounds of one batch after another, lowest first, until
// none is left or the context is done. Each batch goes to one worker.
func (q *Queue) Batches(yield func(start, end int) bool) {
	for q.ctx.Err() == nil {
		start := int(q.next.Add(int64(q.grain))) - q.grain
		if start >= q.n || !yield(start, min(start+q.grain, q.n)) {
			return
		}
	}
}
