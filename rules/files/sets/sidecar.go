package sets

import (
	"slices"
	"strings"
	"unicode"

	"filemill/rules/content/media"
)

// described returns the entries that e is there for. If it is named after all of
// the name of one, suffix is what follows that.
func (t Table) described(e *entry, byName map[string]*entry, byStem map[string][]*entry) (described []*entry, suffix string) {
	having := func(stem string, k kind) []*entry {
		return slices.DeleteFunc(slices.Clone(byStem[stem]), func(other *entry) bool { return k != 0 && other.kind&k == 0 })
	}
	if e.Role == Assets {
		return having(e.stem, page), ""
	}
	base, ext := cut(e.name)
	if name, ok := t.takenOut(base); ok && e.kind&takeout != 0 && byName[name] != nil {
		if suffix, ok = strings.CutPrefix(e.name, name); !ok {
			suffix = "." + ext
		}
		return []*entry{byName[name]}, suffix
	}
	for _, row := range []struct {
		sidecar, of kind // of is 0 for any file
		byStem      bool
		tags        int // how many may stand between the stem and the extension, as in film.en.forced.srt
	}{{edits, picture | video, true, 0}, {subtitles, video, true, 3}, {checksum, 0, true, 0}, {signature, 0, false, 0}, {added, 0, true, 1}} {
		if e.kind&row.sidecar == 0 {
			continue
		}
		if named := byName[base]; named != nil && (row.of == 0 || named.kind&row.of != 0) {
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
