package excerpt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"filemill/rules/level"
	"filemill/rules/records/logs"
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
	shape          uint64 // the hash of what its entries have in common
	level, status  string
	example, cause string // of the first entry
	span
	count   int64
	gravity gravity
}

// folded is a log's kinds, in the order of their first entries.
type folded struct {
	tally
	kinds   []*kind
	byShape map[uint64]*kind
	held    [gravities]int
	counts  [gravities]int64 // of the entries that have a level
}

// Each gravity has room of its own, so that noise cannot crowd out a late FATAL.
// Once it is full, entries fold by their first words.
const (
	maxKinds      = 1000
	maxRoughKinds = 250
	roughWords    = 2
)

// merge adds the entries of a chunk's kind, before the chunk's tally is added.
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
		known.join(k.after(f.entries))
	}
}

// admit finds a place for a new kind, or returns nil if there is none.
func (f *folded) admit(k *kind) *kind {
	k.gravity = gravityOf(k)
	shape, example := k.shape, k.example
	if f.held[k.gravity] >= maxKinds {
		var buffer [64]byte
		shape = xxh3.HashSeed(logs.AppendMasked(buffer[:0], firstWords(example, roughWords)), uint64(k.gravity)+1)
		if known := f.byShape[shape]; known != nil || f.held[k.gravity] >= maxKinds+maxRoughKinds {
			return known
		}
		example = "such as: " + example
	}
	if k.cause != "" {
		example = Clip(example, maxMessage/4) + " / " + k.cause
	}
	known := &kind{shape: shape, gravity: k.gravity, level: strings.Clone(squeeze(k.level)), status: strings.Clone(k.status),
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
	name, _ := level.Name(k.level)
	switch {
	case name == "FATAL":
		return fatal
	case name == "ERROR" || len(k.status) == 3 && k.status[0] == '5':
		return failure
	case name == "WARNING" || len(k.status) == 3 && k.status[0] == '4':
		return warning
	case name == "DEBUG" || name == "TRACE" || name == "VERBOSE":
		return chatter
	case name != "" || k.status != "":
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
