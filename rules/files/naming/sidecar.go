package naming

import (
	"slices"
	"strings"
)

// Sidecars pairs the files of one folder that have one of exts with the files
// they describe. It maps each sidecar's name to its possible owners: a.cr2.xmp
// belongs to a.cr2, and a.xmp and a.en.srt to whichever files have the stem a.
func Sidecars(filenames, exts []string) map[string][]string {
	byName, byStem := map[string][]string{}, map[string][]string{}
	var sidecars []string
	for _, filename := range filenames {
		if _, ext := cutExt(filename); slices.Contains(exts, strings.ToLower(ext)) {
			sidecars = append(sidecars, filename)
			continue
		}
		stem, _ := Split(filename)
		byName[filename] = []string{filename}
		byStem[stem] = append(byStem[stem], filename)
	}
	owners := map[string][]string{}
	for _, sidecar := range sidecars {
		base, _ := cutExt(sidecar)
		for _, candidates := range [][]string{byName[base], byStem[base], byStem[withoutLanguage(base)]} {
			if len(candidates) > 0 {
				owners[sidecar] = candidates
				break
			}
		}
	}
	return owners
}

// withoutLanguage takes "film.en" and "film.pt-BR" to "film".
func withoutLanguage(base string) string {
	if i := strings.LastIndexByte(base, '.'); i > 0 {
		if language, _, _ := strings.Cut(base[i+1:], "-"); len(language) == 2 || len(language) == 3 {
			return base[:i]
		}
	}
	return base
}

// Follow returns a sidecar's name once its owner, named was, is named now.
func Follow(sidecar, was, now string) string {
	if rest, ok := strings.CutPrefix(sidecar, was+"."); ok {
		return now + "." + rest
	}
	oldStem, _ := Split(was)
	newStem, _ := Split(now)
	return newStem + sidecar[len(oldStem):]
}
