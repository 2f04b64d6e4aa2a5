package value

import (
	"slices"
	"strings"

	"filemill/rules/ascii"
)

// SortByText sorts items by CompareText. The names in a large folder mostly share a start and then differ in
// a number or a few letters, so it deals the items out by the rank of that part, and compares only those of one rank.
func SortByText[T any](items []T, text func(T) string) {
	const few = 64
	compare := func(a, b T) int { return CompareText(text(a), text(b)) }
	if len(items) <= few {
		slices.SortFunc(items, compare)
		return
	}
	shared := text(items[0])
	for _, item := range items {
		for !strings.HasPrefix(text(item), shared) {
			shared = shared[:len(shared)-1]
		}
	}
	for shared != "" && ascii.IsDigit(shared[len(shared)-1]) { // A number is not cut in two.
		shared = shared[:len(shared)-1]
	}
	order := make([]ranked, len(items))
	for i, item := range items {
		order[i] = ranked{rankOfText(text(item)[len(shared):]), i}
	}
	order = sortedByRank(order)
	permute(items, order)
	for start, end := 0, 1; start < len(items); start, end = end, end+1 {
		for end < len(items) && order[end].rank == order[start].rank {
			end++
		}
		if end-start > 1 {
			slices.SortFunc(items[start:end], compare)
		}
	}
}

// ranked is an item's rank, and its index.
type ranked struct {
	rank uint64
	from int
}

// sortedByRank is a radix sort, which passes over the bytes that all ranks share.
func sortedByRank(all []ranked) []ranked {
	var varying uint64
	for _, r := range all {
		varying |= r.rank ^ all[0].rank
	}
	spare := make([]ranked, len(all))
	for shift := 0; shift < 64; shift += 8 {
		if uint8(varying>>shift) == 0 {
			continue
		}
		var next [257]int // where the next rank with each value of this byte goes
		for _, r := range all {
			next[1+int(uint8(r.rank>>shift))]++
		}
		for b := range 256 {
			next[b+1] += next[b]
		}
		for _, r := range all {
			b := uint8(r.rank >> shift)
			spare[next[b]] = r
			next[b]++
		}
		all, spare = spare, all
	}
	return all
}

// permute moves each item to its place in order, one cycle at a time.
func permute[T any](items []T, order []ranked) {
	for first := range order {
		held, at := items[first], first
		for order[at].from != first {
			from := order[at].from
			items[at], order[at].from = items[from], at
			at = from
		}
		items[at], order[at].from = held, at
	}
}
