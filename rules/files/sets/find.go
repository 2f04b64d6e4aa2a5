package sets

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"filemill/rules/files/naming"
)

// Entries yields the name of each file and folder in a folder, and whether it is a folder.
type Entries = iter.Seq2[string, bool]

// entry is one that may be in a set.
type entry struct {
	Member
	name      string // that it has, or as a download will have
	stem      string
	whole     string // of a volume
	kind      kind
	describes []*entry
	joined    *entry // another of its set; following these ends at the same one for all
	index     int
}

func (e *entry) head() *entry {
	for e.joined != nil {
		e = e.joined
	}
	return e
}

func (e *entry) join(other *entry) {
	if a, b := e.head(), other.head(); a != b {
		a.joined = b
	}
}

// Family returns what all the names in a set have in common, and most others do not.
func (t Table) Family(name string, isDir bool) string {
	if isDir {
		name, _ = t.PageOf(name)
	}
	for i := 1; i < len(name); i++ {
		if name[i] == '.' || name[i] == '(' {
			return name[:i]
		}
	}
	return name
}

// Find returns the sets in a folder. They do not depend on the order of its entries.
func (t Table) Find(entries Entries) (found []*Set) {
	families := t.families(entries)
	if len(families) == 0 {
		return nil
	}
	var shared []string
	for name, isDir := range entries {
		key := t.Family(name, isDir)
		switch f, tied := families[key]; {
		case !tied:
		case f.first == "":
			families[key] = family{first: name, firstIsDir: isDir}
		case f.entries == nil:
			shared = append(shared, key)
			families[key] = family{first: f.first, entries: []*entry{t.entry(f.first, f.firstIsDir), t.entry(name, isDir)}}
		default:
			f.entries = append(f.entries, t.entry(name, isDir))
			families[key] = f
		}
	}
	slices.Sort(shared)
	for _, key := range shared {
		found = append(found, t.setsAmong(families[key].entries)...)
	}
	return found
}

// family is the entries that have one Family. Most have only one, so that is merely noted.
type family struct {
	first      string
	firstIsDir bool
	entries    []*entry
}

// families returns those, still empty, in which a name ties others.
func (t Table) families(entries Entries) map[string]family {
	families, kinds := map[string]family{}, map[string]kind{}
	lastExt, k := "", t.kindOf("")
	for name, isDir := range entries {
		base, ext := cut(name)
		if known := false; ext != lastExt {
			if k, known = kinds[ext]; !known {
				k = t.kindOf(ext)
				kinds[ext] = k
			}
			lastExt = ext
		}
		if isDir || t.ties(base, ext, k) {
			if key := t.Family(name, isDir); key != "" {
				families[key] = family{}
			}
		}
	}
	return families
}

func (t Table) entry(name string, isDir bool) *entry {
	e := &entry{Member: Member{Name: name}, name: name}
	if isDir {
		e.stem, _ = t.PageOf(name)
		e.Role = Assets
		return e
	}
	base, ext := cut(name)
	if e.kind = t.kindOf(ext); e.kind == unfinished {
		e = t.entry(base, false)
		e.Name, e.Unfinished = name, true
		return e
	}
	e.stem, _ = naming.Split(name)
	if whole, ok := t.volume(base, ext, e.kind); ok {
		e.whole = whole
	}
	return e
}

// setsAmong applies the table to one family.
func (t Table) setsAmong(entries []*entry) []*Set {
	// What a sidecar describes has the shorter name, or is no sidecar.
	slices.SortFunc(entries, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(len(a.name), len(b.name)), strings.Compare(a.Name, b.Name))
	})
	byName, byStem := joinVolumes(entries), map[string][]*entry{}
	for _, e := range entries {
		if e.Role == Assets || e.kind&sidecar != 0 {
			e.describe(t.described(e, byName, byStem))
		}
		if e.Role == Assets {
			continue
		}
		for _, other := range byStem[e.stem] {
			if e.Role == Main && areOneShot(e, other) {
				e.join(other)
			}
		}
		if byName[e.name] = e; e.kind&sidecar == 0 {
			byStem[e.stem] = append(byStem[e.stem], e)
		}
	}
	return gather(entries)
}

// rank puts first the member that best speaks for a set.
func (e *entry) rank() int {
	return slices.Index([]bool{e.kind&(picture|raw|sidecar) == picture, e.kind&(raw|sidecar) == raw, e.kind&sidecar == 0 && e.Role != Assets, e.Role != Assets, true}, true)
}

// joinVolumes joins the volumes of each archive, and returns the first of each by the archive's name.
func joinVolumes(entries []*entry) map[string]*entry {
	archives, firsts := map[string][]*entry{}, map[string]*entry{}
	for _, e := range entries {
		if e.whole != "" {
			archives[naming.Fold(e.whole)] = append(archives[naming.Fold(e.whole)], e)
		}
	}
	for _, e := range entries {
		// a.zip heads a.z01, but has nothing to do with a.zip.001 or a.part1.rar.
		if rest := archives[naming.Fold(e.name)]; e.Role != Assets && len(rest) > 0 && rest[0].stem == e.stem {
			e.whole, archives[naming.Fold(e.name)] = e.name, slices.Insert(rest, 0, e)
		}
	}
	for _, volumes := range archives {
		first := volumes[0]
		stem, _ := naming.Split(first.whole)
		volumes = slices.DeleteFunc(volumes, func(e *entry) bool { return !strings.HasPrefix(e.name, stem+".") })
		for i := 0; len(volumes) > 1 && i < len(volumes); i++ {
			volumes[i].Role, volumes[i].stem, volumes[i].kind, firsts[first.whole] = Volume, stem, 0, first
			volumes[i].join(first)
		}
	}
	return firsts
}

// areOneShot reports whether two files of one stem are a RAW and its picture, or the halves of a Live Photo.
func areOneShot(a, b *entry) bool {
	if both := a.kind | b.kind; both&still == 0 || both&motion == 0 {
		return a.kind&b.kind&picture != 0 && both&raw != 0
	}
	// A JPEG beside an MP4 is more often a film's poster, unless a phone has named them.
	isPoster := func(e *entry) bool { return strings.HasPrefix(strings.ToLower(e.name[len(e.stem):]), ".jp") }
	isFilm := func(e *entry) bool { return strings.EqualFold(e.name[len(e.stem):], ".mp4") }
	return strings.Contains(strings.ToUpper(a.stem), "IMG") || (!isPoster(a) || !isFilm(b)) && (!isPoster(b) || !isFilm(a))
}

func gather(entries []*entry) (found []*Set) {
	members := map[*entry][]*entry{}
	for _, e := range entries {
		members[e.head()] = append(members[e.head()], e)
	}
	for _, head := range entries {
		all := members[head]
		if len(all) < 2 {
			continue
		}
		if i := slices.IndexFunc(all, func(e *entry) bool { return e.name == e.whole }); i > 0 { // a.zip comes before a.z01.
			all = slices.Concat(all[i:i+1], all[:i], all[i+1:])
		}
		slices.SortStableFunc(all, func(a, b *entry) int { return cmp.Compare(a.Role, b.Role) })
		set := &Set{Stem: all[0].stem}
		if all[0].Role == Volume {
			set.Whole = all[0].whole
		}
		for i, e := range all {
			if e.index = i; !e.afterName {
				e.suffix = strings.TrimPrefix(e.name, set.Stem)
			}
			for _, described := range e.describes {
				e.Describes = append(e.Describes, described.index)
			}
			set.Members = append(set.Members, e.Member)
		}
		found = append(found, set)
	}
	return found
}
