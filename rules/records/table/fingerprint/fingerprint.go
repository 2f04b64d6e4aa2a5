// Package fingerprint finds equal records by their hashes, in bounded memory.
// The hashes go to scratch space, and are divided there until a part is small
// enough to be compared in memory.
package fingerprint

import (
	"strings"

	"github.com/zeebo/xxh3"

	"filemill/rules/value"
)

// Sum is the sum of the hashes of some cells, each seeded by its column. So
// their order does not matter, and neither does a cell that is left out.
type Sum struct{ Hi, Lo uint64 }

// AddText adds a cell that holds exactly text.
func (s *Sum) AddText(text string, seed uint64) {
	hash := xxh3.HashString128Seed(text, seed)
	s.Hi += hash.Hi
	s.Lo += hash.Lo
}

// Add adds a cell as it prints, without outer spaces. A typed number counts by
// its value, and JSON by its content. A blank cell adds nothing.
func (s *Sum) Add(v value.Value, seed uint64) { s.add(v, seed, 0) }

// deepest is how far JSON is taken apart, since each level reads its text again.
const deepest = 16

func (s *Sum) add(v value.Value, seed uint64, depth int) {
	switch text := strings.TrimSpace(v.String()); {
	case text == "":
	case v.Kind() == value.Number:
		s.AddText(value.Shortest(text), seed)
	case v.Kind() == value.JSON && depth < deepest:
		items, list := 0, v.IsList()
		for name, member := range v.Members() {
			s.add(member, xxh3.HashStringSeed(name, seed), depth+1)
			if list {
				items++
			}
		}
		s.AddText(text[:1], ^seed+uint64(items)) // Blank items still take a place in a list.
	default:
		s.AddText(text, seed)
	}
}
