package media

import (
	"path"
	"strings"
	"unicode/utf8"

	"filemill/rules/ascii"
)

// This file knows how Google Takeout names the JSON file of a photo.

const supplement = ".supplemental-metadata"

// TakeoutLength is how many characters Takeout keeps of a JSON file's name, before its number and ".json".
const TakeoutLength = 46

// editedEndings are what Takeout adds to the stem of an edited photo, in the account's language.
const editedEndings = "-edited|-bearbeitet|-bewerkt|-modifié|-modifie\u0301|-modificato|-editado|-ha editado|-editat|-edytowane|-編集済み" //nolint:misspell // Italian

// cutNumber parts "a(1)" into "a" and "(1)". The second a.jpg of an album is a(1).jpg, with a.jpg(1).json.
func cutNumber(stem string) (plain, number string) {
	if open := strings.LastIndexByte(stem, '('); open > 0 && stem[len(stem)-1] == ')' && ascii.AllDigits(stem[open+1:len(stem)-1]) {
		return stem[:open], stem[open:]
	}
	return stem, ""
}

// takeoutSidecars returns the JSON files that a photo may have. An edit shares that of its original.
func takeoutSidecars(stem, ext string, records map[string][]string) []Sidecar {
	plain, number := cutNumber(stem)
	for ending := range strings.SplitSeq(editedEndings, "|") {
		plain = strings.TrimSuffix(plain, ending)
	}
	if plain == stem {
		return takeoutNames(stem, ext, "", records)
	}
	return append(takeoutNames(stem, ext, "", records), takeoutNames(plain, ext, number, records)...)
}

// takeoutNames returns a photo's records. One that is in no set, as in an archive or beside
// a namesake, may have any of the names that Takeout gives, and there the title must agree.
func takeoutNames(stem, ext, number string, records map[string][]string) (all []Sidecar) {
	for _, name := range records[stem+number+ext] {
		all = append(all, Sidecar{Name: name})
	}
	if len(all) > 0 {
		return all
	}
	for n := len(supplement); n >= 0; n-- {
		all = append(all, Sidecar{Name: stem + ext + supplement[:n] + number + ".json"})
	}
	if name := CutTakeoutName(stem + number + ext); name != "" {
		all = append(all, Sidecar{Name: name, title: stem})
	}
	return all
}

// CutTakeoutName returns the name of a photo's JSON file, if that has too little room for the photo's name, and otherwise "".
func CutTakeoutName(filename string) string {
	ext := path.Ext(filename)
	plain, number := cutNumber(strings.TrimSuffix(filename, ext))
	if utf8.RuneCountInString(plain)+len(ext) <= TakeoutLength {
		return ""
	}
	return string([]rune(plain + ext)[:TakeoutLength]) + number + ".json"
}

// MayBeCut reports whether base.json has the length of a name from CutTakeoutName.
func MayBeCut(base string) bool {
	plain, _ := cutNumber(base)
	return utf8.RuneCountInString(plain) == TakeoutLength
}

// TakenOut returns the name of the picture or video that base.json would describe:
// a.jpg for a.jpg.json and a.jpg.supplemental-metadata.json, however that is cut short, and a(1).jpg for a.jpg(1).json.
// Where the ending is plainly Takeout's, the name may have any extension or none.
func TakenOut(base string) (name string, ok bool) {
	base, number := cutNumber(base)
	if ext := path.Ext(base); ext != "" && strings.HasPrefix(supplement, ext) {
		base, ok = strings.TrimSuffix(base, ext), ext == supplement || MayBeCut(base)
	}
	ext := path.Ext(base)
	kind := Type(strings.ToLower(strings.TrimPrefix(ext, ".")))
	if ext == base || !ok && kind != "images" && kind != "video" {
		return "", false
	}
	return strings.TrimSuffix(base, ext) + number + ext, true
}
