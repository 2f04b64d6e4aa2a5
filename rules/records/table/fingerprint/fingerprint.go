// Package fingerprint finds equal records by their hashes, in bounded memory.
// The hashes go to scratch space, and are divided there until a part is small
// enough to be compared in memory.
package fingerprint

import (
	"strconv"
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
// its value, and JSON by its content. A cell that IsBlank adds nothing.
func (s *Sum) Add(v value.Value, seed uint64) { s.add(v, seed, 0) }

// IsBlank reports whether v prints as nothing but spaces.
func IsBlank(v value.Value) bool { return strings.TrimSpace(v.String()) == "" }

// deepest is how far JSON is taken apart, since each level reads its text again.
const deepest = 16

func (s *Sum) add(v value.Value, seed uint64, depth int) {
	switch text := strings.TrimSpace(v.String()); {
	case text == "":
	case v.Kind() == value.Number:
		s.AddText(shortest(text), seed)
	case v.Kind() == value.JSON && depth < deepest:
		items, list := 0, v.IsList()
		for name, member := range v.Members() {
			if s.add(member, xxh3.HashStringSeed(name, seed), depth+1); list {
				items++
			}
		}
		s.AddText(text[:1], ^seed+uint64(items)) // Blank items still take a place in a list.
	default:
		s.AddText(text, seed)
	}
}

// mostZeros is how many zeros shortest writes in place of an exponent.
const mostZeros = 400

// shortest returns the one spelling that all literals of a number share: 1.5
// for 1.50 and 15e-1.
func shortest(literal string) string {
	if strings.IndexByte(literal, 'e') >= 0 || strings.IndexByte(literal, 'E') >= 0 {
		literal = withoutExponent(literal)
	}
	if strings.IndexByte(literal, '.') >= 0 {
		literal = strings.TrimSuffix(strings.TrimRight(literal, "0"), ".")
	}
	if literal == "-0" {
		return "0"
	}
	return literal
}

func withoutExponent(literal string) string {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(literal), "e")
	unsigned := strings.TrimPrefix(mantissa, "-")
	sign := mantissa[:len(mantissa)-len(unsigned)]
	whole, fraction, _ := strings.Cut(unsigned, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	shift, err := strconv.Atoi(exponent)
	switch point := len(digits) - len(fraction) + shift; {
	case digits == "":
		return "0"
	case err != nil || shift > mostZeros || shift < -mostZeros:
		return "e" + exponent + ":" + mantissa // The exponent comes first, so that no zero is trimmed off it.
	case point <= 0:
		return sign + "0." + strings.Repeat("0", -point) + digits
	case point < len(digits):
		return sign + digits[:point] + "." + digits[point:]
	default:
		return sign + digits + strings.Repeat("0", point-len(digits))
	}
}
