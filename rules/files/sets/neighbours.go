package sets

import (
	"slices"
	"strings"
)

// Endings has the ways in which the names of a folder end, such as ".JPG", as far as they matter to sets.
// With these few, a name's neighbours are found without a search.
type Endings struct {
	Table Table
	all   []string
	kinds map[string]kind // by extension
	last  string          // the extension of the latest name, which tells nothing new a second time
	seen  kind
}

// Add notes a name that is in the folder, or may come there.
func (e *Endings) Add(name string) {
	base, ext := cut(name)
	if ext == e.last {
		return
	}
	k, known := e.kinds[ext]
	if !known {
		if e.kinds == nil {
			e.kinds = map[string]kind{}
		}
		k = e.Table.kindOf(ext) & (picture | video | audio | edits | subtitles | lyrics)
		if e.kinds[ext], e.seen = k, e.seen|e.Table.kindOf(ext); k != 0 {
			e.all = append(e.all, "."+ext)
		}
	}
	if k&(subtitles|lyrics) == 0 {
		e.last = ext
	} else if stem, tag := cut(base); isTag(tag, lyrics) && !slices.Contains(e.all, name[len(stem):]) {
		e.all = append(e.all, name[len(stem):])
	}
}

// MayJoin reports whether any two photos, videos or tracks with these endings could be in one set.
func (e *Endings) MayJoin() bool {
	return len(e.all) > 1 && e.seen&(raw|motion|edits|subtitles|lyrics) != 0
}

// Joined returns the files in their own right that would be in a set with one of mains, if those came into the folder with
// their sidecars. That includes a file that only another keeps out of the set. isThere says whether the folder has a name.
func (e *Endings) Joined(mains, sidecars []string, isThere func(name string) bool) (joined []string) {
	stem, _ := cut(mains[0])
	var others []string
	for _, ending := range e.all {
		if strings.HasSuffix(mains[0], ending) {
			continue
		}
		if name := stem + ending; isThere(name) && !slices.Contains(mains, name) && !slices.Contains(sidecars, name) {
			others = append(others, name)
		}
	}
	slices.Sort(others) // A folder's names are added in no order.
	among := func(mains []string, others ...string) {
		var entries []*entry
		for _, name := range slices.Concat(mains, sidecars, others) {
			entries = append(entries, e.Table.entry(name, false))
		}
		for _, set := range setsAmong(entries) {
			isOurs := slices.ContainsFunc(set.Members, func(m Member) bool { return m.Role == Main && slices.Contains(mains, m.Name) })
			for _, m := range set.Members {
				if isOurs && m.Role == Main && slices.Contains(others, m.Name) && !slices.Contains(joined, m.Name) {
					joined = append(joined, m.Name)
				}
			}
		}
	}
	for _, other := range others {
		for i := range mains {
			among(mains[i:i+1], other)
		}
	}
	if len(others) > 1 {
		among(mains, others...)
	}
	return joined
}
