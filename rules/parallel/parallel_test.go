package parallel

import (
	"context"
	"sync/atomic"
	"testing"
)

func TestEachNumberIsTakenOnce(t *testing.T) {
	for loop, want := range map[Loop]int32{{0, 1, 4}: 0, {1, 1, 4}: 1, {8, 4, 4}: 2, {9, 4, 4}: 3, {1000, 7, 4}: 4, {5, 1, 1}: 1} {
		taken := make([]atomic.Int32, loop.N)
		var workers atomic.Int32
		loop.Run(t.Context(), func(q *Queue) {
			workers.Add(1)
			for start, end := range q.Batches {
				for i := start; i < end; i++ {
					taken[i].Add(1)
				}
			}
		})
		if workers.Load() != want {
			t.Errorf("%+v: got %d workers, want %d", loop, workers.Load(), want)
		}
		for i := range taken {
			if n := taken[i].Load(); n != 1 {
				t.Errorf("%+v: %d was taken %d times", loop, i, n)
			}
		}
	}
}

func TestCancellingEndsTheLoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	batches := 0
	Loop{N: 10, Grain: 1, Workers: 1}.Run(ctx, func(q *Queue) {
		for range q.Batches {
			batches++
			cancel()
		}
	})
	if batches != 1 {
		t.Errorf("got %d batches, want 1", batches)
	}
}
