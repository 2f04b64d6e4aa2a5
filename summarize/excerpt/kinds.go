package excerpt

import (
	"cmp"
	"slices"
	"strings"

	"filemill/rules/logs"
)

// gravity orders the kinds of a log.
type gravity uint8

const (
	fatal gravity = iota
	failure
	warning
	routine
	chatter
	gravities
)

// kind is the entries of one level that differ only in their numbers.
type kind struct {
	shape          string
	level, status  string
	example, cause string // of the first entry
	first, last    string
	count          int64
	gravity        gravity
}

// folded is a log's kinds, in the order of their first entries.
type folded struct {
	tally
	kinds   []*kind
	byShape map[string]*kind
	held    [gravities]int
	counts  [gravities]int64 // of the entries that have a level
}

// Each gravity has room of its own, so that noise cannot crowd out a late FATAL.
// Once it is full, entries fold by their first words.
const (
	maxKinds      = 1500
	maxRoughKinds = 500
	roughWords    = 3 // the level among them
)

// merge adds the entries of a chunk's kind.
func (f *folded) merge(k *kind) {
	known := f.byShape[k.shape]
	if known == nil {
		known = f.admit(k)
	} else {
		k.gravity = known.gravity
	}
	if k.level != "" {
		f.counts[k.gravity] += k.count
	}
	if known != nil {
		known.count += k.count
		known.last = strings.Clone(k.last)
	}
}

// admit finds a place for a new kind, or returns nil if there is none.
func (f *folded) admit(k *kind) *kind {
	k.gravity = gravityOf(k)
	shape, example := k.shape, k.example
	if f.held[k.gravity] >= maxKinds {
		shape = string(rune('0'+k.gravity)) + "\n" + firstWords(k.shape, roughWords)
		if known := f.byShape[shape]; known != nil || f.held[k.gravity] >= maxKinds+maxRoughKinds {
			return known
		}
		example = "such as: " + example
	}
	if k.cause != "" {
		example = Clip(example, maxMessage/4) + " / " + k.cause
	}
	known := &kind{shape: shape, gravity: k.gravity, level: strings.Clone(squeeze(k.level)), first: strings.Clone(k.first),
		example: strings.Clone(squeeze(k.status + " " + example))}
	f.kinds, f.byShape[shape] = append(f.kinds, known), known
	f.held[k.gravity]++
	return known
}

func firstWords(s string, n int) string {
	for i := range len(s) {
		if s[i] == ' ' {
			if n--; n == 0 {
				return s[:i]
			}
		}
	}
	return prefix(s, 24)
}

// gravityOf goes by the level, and without one by the status or the words.
func gravityOf(k *kind) gravity {
	level, _ := logs.Level(k.level)
	switch {
	case level == "FATAL":
		return fatal
	case level == "ERROR" || len(k.status) == 3 && k.status[0] == '5':
		return failure
	case level == "WARNING" || len(k.status) == 3 && k.status[0] == '4':
		return warning
	case level == "DEBUG" || level == "TRACE" || level == "VERBOSE":
		return chatter
	case level != "" || k.status != "":
		return routine
	}
	message := strings.ToLower(k.example)
	for g, words := range [...]string{
		fatal:   "fatal,panic,critical,emerg,segfault,out of memory,致命,崩溃",
		failure: "error,fail,exception,alert,abnormal,错误,失败,异常",
		warning: "warn,denied,refused,invalid,timeout,timed out,unable,cannot,unknown,警告,超时",
	} {
		for word := range strings.SplitSeq(words, ",") {
			if strings.Contains(message, word) {
				return gravity(g)
			}
		}
	}
	return routine
}

// sortKinds puts the gravest first, and among equals the commonest.
func sortKinds(kinds []*kind) []*kind {
	slices.SortStableFunc(kinds, func(a, b *kind) int { return cmp.Or(cmp.Compare(a.gravity, b.gravity), cmp.Compare(b.count, a.count)) })
	return kinds
}

const (
	manyVariants  = 4 // this many kinds that differ in one word differ in a name
	shownVariants = 3
	mergedWords   = 24 // a name is looked for among this many
)

// mergeAlike joins the kinds, of the given gravity or less, that differ in one word only.
func mergeAlike(kinds []*kind, from gravity) []*kind {
	for place := range mergedWords {
		groups := map[string][]*kind{}
		keys := make([]string, len(kinds))
		for i, k := range kinds {
			if words := strings.Split(k.example, " "); k.gravity >= from && len(words) > max(place, 1) {
				words[place] = "*"
				keys[i] = string(appendShape([]byte{byte(k.gravity)}, k.level+" "+strings.Join(words, " "))) + statusOf(k)
				groups[keys[i]] = append(groups[keys[i]], k)
			}
		}
		merged := make([]*kind, 0, len(kinds))
		for i, k := range kinds {
			if group := groups[keys[i]]; len(group) < manyVariants {
				merged = append(merged, k)
			} else if group[0] == k {
				merged = append(merged, join(group, place))
			}
		}
		kinds = merged
	}
	return sortKinds(kinds)
}

// statusOf returns the level and status, with which a kind's shape starts.
func statusOf(k *kind) string { return firstWords(k.shape, 1) }

// join returns one kind for a group, with the commonest of the words in which they differ.
func join(group []*kind, place int) *kind {
	joined := kind{shape: group[0].shape, level: group[0].level, gravity: group[0].gravity}
	var variants []string
	for _, k := range group {
		joined.count += k.count
		if len(variants) < shownVariants {
			variants = append(variants, strings.Split(k.example, " ")[place])
		}
	}
	words := strings.Split(group[0].example, " ")
	words[place] = "{" + strings.Join(variants, "|") + "|…}"
	joined.example = strings.Join(words, " ")
	return &joined
}
