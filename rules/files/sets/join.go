package sets

import (
	"cmp"
	"slices"
	"strings"

	"filemill/rules/files/naming"
)

// entry is a file or a folder that may be in a set.
type entry struct {
	Member
	name      string // that it has, or as a download will have; see also Member.isOriginal
	stem      string
	whole     string // of a volume: the name that its archive would have in one piece
	kind      kind
	describes []*entry
	names     []*entry // of a cue sheet: the files that it names
	joined    *entry   // another of its set; following these ends at the same one for all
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

func (t Table) entry(name string, isDir bool) *entry {
	e := &entry{Member: Member{Name: name}, name: name}
	if isDir {
		e.stem, _ = t.PageOf(name)
		e.Role = Assets
		return e
	}
	base, ext := cut(name)
	if e.kind = t.kindOf(ext).named(base); e.kind == unfinished {
		e = t.entry(base, false)
		e.Name, e.Unfinished = name, true
		return e
	}
	if e.kind&original != 0 {
		number, rest, _ := strings.Cut(name[len(originalStart):], ".")
		e.name, e.isOriginal = phoneStart+number+originalTag+"."+rest, true
	}
	e.stem, _ = naming.Split(e.name)
	if whole, ok := t.volume(base, ext, e.kind); ok {
		if e.whole = whole; isPiece(ext) { // Such as a.img.ai, which is no drawing.
			e.kind = 0
		}
	}
	return e
}

// setsAmong applies the table to one family.
func setsAmong(entries []*entry) []*Set {
	// What a sidecar describes has the shorter name, or is no sidecar.
	slices.SortFunc(entries, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(len(a.name), len(b.name)), strings.Compare(a.Name, b.Name))
	})
	f := family{byName: joinVolumes(entries), byStem: map[string][]*entry{}, byCut: map[string][]*entry{}}
	for _, e := range entries {
		if e.Role == Assets || e.kind&sidecar != 0 {
			e.describe(f.described(e))
		}
		if e.Role == Assets {
			continue
		}
		if e.Role == Main {
			e.kind &^= part // It is part of nothing, so it may have sidecars itself.
			e.joinShot(f.byStem[e.stem])
		}
		f.add(e)
	}
	return gather(entries)
}

// rank orders the members of a set. The first one gives the set its stem.
func (e *entry) rank() int {
	switch {
	case e.Role == Assets:
		return 4
	case e.kind&sidecar != 0:
		return 3
	case e.kind&raw != 0:
		return 1
	case e.kind&picture != 0:
		return 0
	}
	return 2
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
			volumes[i].Role, volumes[i].stem, volumes[i].kind = Volume, stem, 0
			firsts[first.whole] = first
			volumes[i].join(first)
		}
	}
	return firsts
}

// joinShot joins e to those of its stem that are of the same shot. A video is half of only one
// Live Photo, so of a JPEG and a HEIC it takes the HEIC, which few but phones make.
func (e *entry) joinShot(ofStem []*entry) {
	isHEIC := func(e *entry) bool { return e.kind&still != 0 && !e.isJPEG() }
	for _, other := range ofStem {
		if areOneShot(e, other) && (e.kind&motion == 0 || isHEIC(other) || !slices.ContainsFunc(ofStem, isHEIC)) {
			e.join(other)
		}
	}
}

func (e *entry) isJPEG() bool { return strings.HasPrefix(strings.ToLower(e.name[len(e.stem):]), ".jp") }

// areOneShot reports whether two files of one stem are a RAW and its picture, or the halves of a Live Photo.
func areOneShot(a, b *entry) bool {
	if both := a.kind | b.kind; both&still == 0 || both&motion == 0 {
		return a.kind&b.kind&picture != 0 && both&raw != 0
	}
	// A JPEG beside an MP4 is more often a film's poster, unless a phone has named them.
	isFilm := func(e *entry) bool { return strings.EqualFold(e.name[len(e.stem):], ".mp4") }
	isPosterAndFilm := a.isJPEG() && isFilm(b) || b.isJPEG() && isFilm(a)
	return !isPosterAndFilm || strings.Contains(strings.ToUpper(a.stem), "IMG")
}

// gather makes a Set of each group of entries that have been joined.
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
			if len(e.names) > 0 || e.Role == Assets {
				set.binder = i
			}
			set.Members = append(set.Members, e.Member)
		}
		found = append(found, set)
	}
	return found
}
