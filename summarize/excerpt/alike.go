package excerpt

import (
	"slices"
	"strings"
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
			words := strings.Split(k.example, " ")
			if k.gravity < from || len(words) <= max(place, 1) {
				return ""
			}
			words[place] = "*"
			return strings.Join(words, " ")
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
	groups := map[string][]*kind{}
	keys := make([]string, len(kinds))
	for i, k := range kinds {
		if text := key(k); text != "" {
			keys[i] = string(appendShape([]byte{byte(k.gravity)}, text)) + "\n" + k.level + k.status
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
		word, _, _ := strings.Cut(strings.TrimPrefix(strings.Split(k.example, " ")[place], "{"), "|")
		if len(variants) < shownVariants && !slices.Contains(variants, word) {
			variants = append(variants, word)
		}
	}
	words := strings.Split(group[0].example, " ")
	words[place] = "{" + strings.Join(variants, "|") + "|…}"
	return strings.Join(words, " ")
}
