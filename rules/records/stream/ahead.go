package stream

import "slices"

// A lot is handed on when it has lotItems items, or lotSize bytes.
const lotItems, lotSize = 1024, 128 << 10

// Put hands on an item of about size bytes, and leaves in its place a used one, whose
// memory may serve again. It fails once no more items are wanted.
type Put[T any] func(item *T, size int) error

// Ahead splits work that must be done in order between two cores. It runs produce on a goroutine of
// its own, and visits each item that is put, also those before a fault. produce has ended when it returns.
func Ahead[T any](produce func(Put[T]) error, visit func(*T) error) error {
	const lots = 4
	a := &ahead[T]{full: make(chan []T, lots+1), free: make(chan []T, lots+1), stop: make(chan struct{}), ended: make(chan struct{})}
	for range lots - 1 {
		a.free <- nil
	}
	go a.run(produce)
	defer func() {
		close(a.stop)
		<-a.ended
	}()
	for lot := range a.full {
		for i := range lot {
			if err := visit(&lot[i]); err != nil {
				return err
			}
		}
		a.free <- lot[:0]
	}
	return a.err
}

type ahead[T any] struct {
	full, free  chan []T // each has room for every lot, and for an empty one at the end
	stop, ended chan struct{}
	lot         []T
	size        int
	err         error
}

func (a *ahead[T]) run(produce func(Put[T]) error) {
	defer close(a.ended)
	defer close(a.full)
	defer func() { a.full <- a.lot }()
	defer guard(&a.err)
	a.err = produce(a.put)
}

func (a *ahead[T]) put(item *T, size int) error {
	n := len(a.lot)
	a.lot = slices.Grow(a.lot, 1)[:n+1]
	a.lot[n], *item = *item, a.lot[n]
	if a.size += size; n+1 < lotItems && a.size < lotSize {
		return nil
	}
	a.full <- a.lot
	a.lot, a.size = nil, 0
	select {
	case a.lot = <-a.free:
		return nil
	case <-a.stop:
		return ErrStop
	}
}
