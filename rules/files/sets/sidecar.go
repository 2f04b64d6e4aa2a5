package sets

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"filemill/rules/ascii"
	"filemill/rules/content/media"
	"filemill/rules/files/naming"
)

// family is the entries of one family that a sidecar may describe.
type family struct {
	byName map[string]*entry
	byStem map[string][]*entry
	byCut  map[string][]*entry // by the name of their JSON file, where Takeout cuts that short
}

func (f family) add(e *entry) {
	if f.byName[e.name] = e; e.kind&sidecar != 0 {
		return
	}
	f.byStem[e.stem] = append(f.byStem[e.stem], e)
	if name := media.CutTakeoutName(e.name); name != "" && e.kind&(picture|video) != 0 {
		f.byCut[name] = append(f.byCut[name], e)
	}
}

// Version returns the name of the nth sidecar that a file has of one kind: a.xmp, a.2.xmp, a.3.xmp.
// The a_2.xmp of a name that is taken would belong to a_2.jpg.
func Version(name string, nth int) string {
	base, ext := cut(name)
	if nth < 2 {
		return name
	}
	return base + "." + strconv.Itoa(nth) + "." + ext
}

// unversioned takes the number that Version adds off a name that has lost its extension.
func unversioned(base string) string {
	if plain, nth := cut(base); nth != "" && len(nth) <= 2 && nth[0] != '0' && ascii.AllDigits(nth) {
		return plain
	}
	return base
}

// unnumbered is unversioned for Takeout's JSON, which may also have the number of a name that was taken:
// unpacked beside an earlier export's, it is a.jpg_2.json. Its name holds all of the photo's, so that is no other's.
func unnumbered(base string) string {
	if plain, nth := naming.Unnumbered(base); nth > 0 && nth < 100 {
		return plain
	}
	return unversioned(base)
}

// described returns the entries that e is there for. If it is named after all of
// the name of one, suffix is what follows that.
func (f family) described(e *entry) (described []*entry, suffix string) {
	if len(e.names) > 0 {
		return e.names, ""
	}
	base, ext := cut(e.name)
	described, suffix = f.describedAs(e, base, ext)
	plain := unversioned(base)
	if e.kind == takeout {
		plain = unnumbered(base)
	}
	if len(described) == 0 && plain != base && e.kind&(edits|takeout) != 0 {
		return f.describedAs(e, plain, e.name[len(plain)+1:])
	}
	return described, suffix
}

// takenOut returns the picture or video that a JSON file named base is Takeout's record of, or nil.
func (f family) takenOut(base string) *entry {
	if name, ok := media.TakenOut(base); ok && f.byName[name] != nil {
		return f.byName[name]
	}
	// A name that is cut short must fit one photo alone, apart from its edits and its video.
	fitting := f.byCut[base+".json"]
	if len(fitting) == 0 || slices.ContainsFunc(fitting, func(other *entry) bool { return !strings.HasPrefix(other.stem+"-", fitting[0].stem+"-") }) {
		return nil
	}
	return fitting[0]
}

// describedAs is described for an entry whose name is read as base and ext.
func (f family) describedAs(e *entry, base, ext string) (described []*entry, suffix string) {
	having := func(stem string, k kind) []*entry {
		return slices.DeleteFunc(slices.Clone(f.byStem[stem]), func(other *entry) bool { return k != 0 && other.kind&k == 0 })
	}
	switch ending := journalEnding(e.name); {
	case e.Role == Assets:
		return having(e.stem, page), ""
	case e.kind&journal != 0 && f.byName[strings.TrimSuffix(e.name, ending)] != nil:
		return []*entry{f.byName[strings.TrimSuffix(e.name, ending)]}, ending
	case e.kind&slice != 0 && len(having(installerOf(base), program)) > 0:
		return having(installerOf(base), program), ""
	case e.kind&edits != 0 && len(f.byStem[base]) == 0:
		base = strings.TrimSuffix(base, originalTag)
	}
	if photo := f.takenOut(base); photo != nil && e.kind&takeout != 0 {
		suffix, ok := strings.CutPrefix(e.name, photo.name)
		if e.IsRecord = true; !ok {
			suffix = "." + ext
		}
		return []*entry{photo}, suffix
	}
	for _, row := range []struct {
		sidecar, of kind // of is 0 for any file
		byStem      bool
		tags        int // how many may stand between the stem and the extension, as in film.en.forced.srt
	}{{edits, picture | video, true, 0}, {subtitles, video, true, 3}, {lyrics, audio, true, 1}, {memo, picture, true, 0}, {layer | shapeXML, shape, true, 0},
		{checksum, 0, true, 0}, {signature, 0, false, 0}, {added, 0, true, 1}} {
		if e.kind&row.sidecar == 0 {
			continue
		}
		if named := f.byName[base]; named != nil && (row.of == 0 || named.kind&row.of != 0) {
			if named.name != base { // It is named after an archive that is in volumes.
				return []*entry{named}, ""
			}
			return []*entry{named}, "." + ext
		}
		for stem, tags := base, 0; row.byStem && tags <= row.tags; tags++ {
			if described = having(stem, row.of); row.sidecar == checksum {
				described = summed(described)
			}
			if len(described) > 0 {
				return described, ""
			}
			shorter, tag := cut(stem)
			if stem = shorter; !isTag(tag, row.sidecar) {
				break
			}
		}
	}
	return nil, ""
}

// summed returns what a checksum that is named by a stem alone is of: the one file of that stem, or else the
// one archive or installer. Where it could be of several, it is of none, so that it ties no strangers together.
func summed(ofStem []*entry) []*entry {
	isSeveral := func() bool {
		return slices.ContainsFunc(ofStem, func(e *entry) bool { return e.head() != ofStem[0].head() })
	}
	if isSeveral() {
		ofStem = slices.DeleteFunc(ofStem, func(e *entry) bool {
			_, ext := cut(e.name)
			typed := media.Type(strings.ToLower(ext))
			return e.Role != Volume && typed != "archives" && typed != "installers"
		})
	}
	if isSeveral() {
		return nil
	}
	return ofStem
}

// isTag reports whether a part of a sidecar's name is a language, or for subtitles any other word, such as "forced".
func isTag(part string, of kind) bool {
	word, _, _ := strings.Cut(strings.ReplaceAll(part, "_", "-"), "-")
	return len(word) >= 2 && (of == subtitles || len(word) <= 3) && !strings.ContainsFunc(word, func(c rune) bool { return !unicode.IsLetter(c) })
}

func (e *entry) describe(described []*entry, suffix string) {
	if len(described) > 0 && e.Role != Assets {
		e.Role = Sidecar
	}
	e.describes, e.suffix, e.afterName = described, suffix, suffix != ""
	for _, other := range described {
		e.join(other)
	}
}
