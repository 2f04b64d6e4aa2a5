package tree

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestNamesAgreeWithAMap(t *testing.T) {
	dice, table, want := rand.New(rand.NewPCG(1, 1)), newNames(false, 0), map[string]*File{}
	for range 50_000 {
		name := strconv.Itoa(dice.IntN(300))
		if got := table.find(name); got != want[name] || table.count != len(want) {
			t.Fatalf("%s is %v among %d, want %v among %d", name, got, table.count, want[name], len(want))
		}
		if f := want[name]; f != nil {
			table.remove(f)
			delete(want, name)
		} else {
			want[name] = &File{Name: name}
			table.add(want[name])
		}
	}
}
