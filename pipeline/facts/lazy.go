package facts

import (
	"sync"
	"sync/atomic"
)

// Lazy is a value that is worked out once, by whichever goroutine asks first.
type Lazy[T any] struct {
	once  sync.Once
	done  bool
	value T
	err   error
}

// Get returns what read gave at the first call.
func (l *Lazy[T]) Get(read func() (T, error)) (T, error) {
	l.once.Do(func() { l.value, l.err = read(); l.done = true })
	return l.value, l.err
}

// ensure returns what p points to, making it if need be.
func ensure[T any](p *atomic.Pointer[T]) *T {
	if p.Load() == nil {
		p.CompareAndSwap(nil, new(T))
	}
	return p.Load()
}
