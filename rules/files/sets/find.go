package sets

import (
	"cmp"
	"hash/maphash"
	"iter"
	"math/bits"
	"slices"

	"filemill/rules/content/media"
)

// Entries yields the name of each file and folder in a folder, and whether it is a folder.
type Entries = iter.Seq2[string, bool]

// Family returns what the names in nearly every set have in common, and most others do not.
func (t Table) Family(name string, isDir bool) string {
	if isDir {
		name, _ = t.PageOf(name)
	}
	name = name[:min(len(name), media.TakeoutLength)]
	for i := 1; i < len(name); i++ {
		if name[i] == '.' || name[i] == '(' {
			return name[:i]
		}
	}
	return name
}

// Find returns the sets in a folder, in no order. They do not depend on the order of its entries.
// read gives the text of a cue sheet. Without it, a sheet is taken to name the audio of its own stem.
//
// Most files are alone, so they are sieved out by the hash of their family. One
// that gets through by chance does no harm: the table itself goes by the names.
func (t Table) Find(entries Entries, read func(name string) string) (found []*Set) {
	seed := maphash.MakeSeed()
	tied, seen := t.tiedFamilies(entries, seed)
	if seen&(sheet|original) != 0 || seen&slice != 0 && seen&program != 0 {
		return t.setsAcrossFamilies(entries, read)
	}
	if len(tied) == 0 {
		return nil
	}
	sieve := make([]uint64, 1<<bits.Len(uint(len(tied))))
	word := func(hash uint64) *uint64 { return &sieve[hash/64&uint64(len(sieve)-1)] }
	for _, hash := range tied {
		*word(hash) |= 1 << (hash % 64)
	}
	type candidate struct {
		hash  uint64
		name  string
		isDir bool
	}
	passed := make([]candidate, 0, len(sieve))
	for name, isDir := range entries {
		if family := t.Family(name, isDir); family != "" {
			if hash := maphash.String(seed, family); *word(hash)&(1<<(hash%64)) != 0 {
				passed = append(passed, candidate{hash, name, isDir})
			}
		}
	}
	slices.SortFunc(passed, func(a, b candidate) int { return cmp.Compare(a.hash, b.hash) })
	for start, end := 0, 0; start < len(passed); start = end {
		for end < len(passed) && passed[end].hash == passed[start].hash {
			end++
		}
		if end-start > 1 {
			family := make([]*entry, end-start)
			for i, c := range passed[start:end] {
				family[i] = t.entry(c.name, c.isDir)
			}
			found = append(found, setsAmong(family)...)
		}
	}
	return found
}

// Records returns, by the name of each photo or video in a folder, the names of Takeout's JSON files that are in its set.
func Records(entries Entries) map[string][]string {
	records := map[string][]string{}
	for _, set := range (Table{}).Find(entries, nil) {
		for _, m := range set.Members {
			if m.IsRecord && !m.Unfinished {
				photo := set.Members[m.Describes[0]].Name
				records[photo] = append(records[photo], m.Name)
			}
		}
	}
	return records
}

// tiedFamilies returns the hash of each family in which a name ties others, and all the kinds that the names have.
func (t Table) tiedFamilies(entries Entries, seed maphash.Seed) (tied []uint64, seen kind) {
	kinds := map[string]kind{}
	lastExt, k := "", t.kindOf("")
	for name, isDir := range entries {
		base, ext := cut(name)
		if ext != lastExt {
			var known bool
			if k, known = kinds[ext]; !known {
				k = t.kindOf(ext)
				kinds[ext] = k
			}
			lastExt = ext
		}
		if k == unfinished {
			inner, ending := cut(base)
			seen |= t.kindOf(ending).named(inner)
		}
		seen |= k.named(base)
		if isDir || t.ties(base, ext, k) {
			if family := t.Family(name, isDir); family != "" {
				tied = append(tied, maphash.String(seed, family))
			}
		}
	}
	return tied, seen
}
