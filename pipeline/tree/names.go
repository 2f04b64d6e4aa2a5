package tree

import (
	"hash/maphash"
	"math/bits"
)

// names is a folder's files by name, as a hash table with linear probing. A map
// takes three times the memory, which for a large run is most of its time.
type names struct {
	folds bool
	seed  maphash.Seed
	slots []*File // a power of two of them, at most two thirds in use
	count int
}

func newNames(folds bool, size int) *names {
	return &names{folds: folds, seed: maphash.MakeSeed(), slots: make([]*File, 1<<bits.Len(uint(size+size/2+4)))}
}

func (n *names) key(name string) string { return keyOf(name, n.folds) }

// home returns the slot at which the search for key starts.
func (n *names) home(key string) int {
	return int(maphash.String(n.seed, key) & uint64(len(n.slots)-1))
}

func (n *names) next(i int) int { return (i + 1) & (len(n.slots) - 1) }

// slot returns where name is, or would go.
func (n *names) slot(name string) int {
	key := n.key(name)
	i := n.home(key)
	for n.slots[i] != nil && n.key(n.slots[i].Name) != key {
		i = n.next(i)
	}
	return i
}

func (n *names) find(name string) *File { return n.slots[n.slot(name)] }

// add files f under its name, which must not change until f is removed.
func (n *names) add(f *File) {
	if 3*n.count >= 2*len(n.slots) {
		larger := newNames(n.folds, 2*n.count)
		for other := range n.all {
			larger.add(other)
		}
		*n = *larger
	}
	i := n.slot(f.Name)
	if n.slots[i] == nil {
		n.count++
	}
	n.slots[i] = f
}

// remove takes f out. It moves later files back into the empty slot, since a search stops at the first such slot.
func (n *names) remove(f *File) {
	gap := n.slot(f.Name)
	if n.slots[gap] != f {
		return
	}
	n.count--
	mask := len(n.slots) - 1
	for i := n.next(gap); n.slots[i] != nil; i = n.next(i) {
		if home := n.home(n.key(n.slots[i].Name)); (i-home)&mask >= (i-gap)&mask {
			n.slots[gap], gap = n.slots[i], i
		}
	}
	n.slots[gap] = nil
}

func (n *names) all(yield func(*File) bool) {
	for _, f := range n.slots {
		if f != nil && !yield(f) {
			return
		}
	}
}
