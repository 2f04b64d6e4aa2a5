package step

import (
	"hash/maphash"
	"sync"

	"filemill/pipeline/scope"
	"filemill/pipeline/tree"
)

var seed = maphash.MakeSeed()

// KeyOf returns a number that stands for v.
func KeyOf[T comparable](v T) uint64 { return maphash.Comparable(seed, v) }

// Key stands for all that the step at work can learn of f. It is the same in
// another pass, or in the rehearsal, only if the step would learn the same.
// Any goroutine may call it.
func (c *Context) Key(f *tree.File) uint64 {
	key := struct {
		node                      *Node
		first, body, trail, table uint64
		ext, place                string
	}{node: c.Node, trail: f.Carried().Trail}
	if c.Node.Reads&scope.FromTable != 0 {
		key.table = c.TablesKey
	}
	if f.IsGroup() {
		return KeyOf(key)
	}
	key.first, key.body, key.ext = f.Source.Content().ID, f.Body().ID, f.Ext()
	if c.Node.Reads&(scope.FromName|scope.FromFolder) != 0 {
		key.place = f.Path()
	}
	return KeyOf(key)
}

// KeyOfAll is Key for several files, in their order.
func (c *Context) KeyOfAll(files []*tree.File) (key uint64) {
	for _, f := range files {
		key = KeyOf([2]uint64{key, c.Key(f)})
	}
	return key
}

// Memo keeps what was costly to work out, by a key. The zero Memo is empty.
// Goroutines may use it at once, for different keys.
type Memo[T any] struct {
	mu    sync.Mutex
	known map[uint64]T
}

// Get returns what work gave for key. A failure is not kept.
func (m *Memo[T]) Get(key uint64, work func() (T, error)) (result T, err error) {
	m.mu.Lock()
	result, ok := m.known[key]
	m.mu.Unlock()
	if ok {
		return result, nil
	}
	if result, err = work(); err != nil {
		return result, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.known == nil {
		m.known = map[uint64]T{}
	}
	m.known[key] = result
	return result, nil
}

// Filled notes that the pass gives an output the content that a key stands for.
// It reports whether the run before has done so, which leaves nothing to do.
func (c *Context) Filled(keyOf func(*Context) uint64) bool {
	if c.OneStep { // It is never rehearsed.
		return false
	}
	key := keyOf(c)
	c.filled[key] = true
	return c.Rehearsing() && c.Before.filled[key]
}
