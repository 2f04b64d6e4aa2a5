package excerpt

import (
	"slices"
	"strings"

	"filemill/rules/records/logs"

	"github.com/zeebo/xxh3"
)

const (
	manyVariants  = 4 // this many kinds that differ in one word differ in a name
	shownVariants = 3
	mergedWords   = 24 // a name is looked for among this many
)

// mergeAlike joins the kinds, of the given gravity or less, that differ in one word only.
func mergeAlike(kinds []*kind, from gravity) []*kind {
	for place := range mergedWords {
		key := func(k *kind) string {
			if k.gravity < from || strings.Count(k.example, " ") < max(place, 1) {
				return ""
			}
			before, _, after := cutWord(k.example, place)
			return before + "*" + after
		}
		kinds = merge(kinds, manyVariants, key, func(group []*kind) string { return withVariants(group, place) })
	}
	return kinds
}

// mergeByStart joins the kinds that would look the same when cut to width.
func mergeByStart(kinds []*kind, width int) []*kind {
	key := func(k *kind) string { return prefix(k.example, width) }
	return merge(kinds, 2, key, func(group []*kind) string { return group[0].example })
}

// merge joins each group of at least so many kinds that have one level, one
// status and, numbers aside, one key. A kind whose key is "" stays apart.
func merge(kinds []*kind, least int, key func(*kind) string, example func([]*kind) string) []*kind {
	groups := make(map[uint64][]*kind, len(kinds))
	keys := make([]uint64, len(kinds))
	var shape []byte
	for i, k := range kinds {
		if text := key(k); text != "" {
			shape = logs.AppendMasked(append(append(append(shape[:0], k.level...), k.status...), byte(k.gravity)), text)
			keys[i] = xxh3.Hash(shape)
			groups[keys[i]] = append(groups[keys[i]], k)
		}
	}
	merged := make([]*kind, 0, len(kinds))
	for i, k := range kinds {
		if group := groups[keys[i]]; len(group) < least {
			merged = append(merged, k)
		} else if group[0] == k {
			joined := &kind{level: k.level, status: k.status, gravity: k.gravity, example: example(group)}
			for _, member := range group {
				joined.count += member.count
			}
			merged = append(merged, joined)
		}
	}
	return sortKinds(merged)
}

// withVariants returns a group's message with the commonest of the words in which its kinds differ.
func withVariants(group []*kind, place int) string {
	var variants []string
	for _, k := range group {
		_, word, _ := cutWord(k.example, place)
		word, _, _ = strings.Cut(strings.TrimPrefix(word, "{"), "|")
		if len(variants) < shownVariants && !slices.Contains(variants, word) {
			variants = append(variants, word)
		}
	}
	before, _, after := cutWord(group[0].example, place)
	return before + "{" + strings.Join(variants, "|") + "|…}" + after
}

// cutWord splits s around the word that has place spaces before it.
func cutWord(s string, place int) (before, word, after string) {
	start := 0
	for range place {
		start += strings.IndexByte(s[start:], ' ') + 1
	}
	word, _, _ = strings.Cut(s[start:], " ")
	return s[:start], word, s[start+len(word):]
}
