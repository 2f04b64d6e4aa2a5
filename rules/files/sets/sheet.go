package sets

import (
	"slices"
	"strings"
	"unicode/utf8"

	"filemill/rules/files/naming"
)

// MaxSheet is how many bytes of a cue sheet are worth reading.
const MaxSheet = 1 << 20

// setsAcrossFamilies is Find for a folder with a file that ties others outside its family, so that none can
// be sieved out: a cue sheet, which may name any file there, an installer's setup-1.bin, or IMG_O0002.AAE.
func (t Table) setsAcrossFamilies(entries Entries, read func(name string) string) []*Set {
	var all []*entry
	tracks := map[string][]*entry{} // by their folded stems
	for name, isDir := range entries {
		if t.Family(name, isDir) == "" {
			continue
		}
		e := t.entry(name, isDir)
		all = append(all, e)
		if stem, ext := cut(naming.Fold(e.name)); !isDir && (e.kind&audio != 0 || slices.Contains([]string{"bin", "img", "iso", "tta", "tak"}, ext)) {
			tracks[stem] = append(tracks[stem], e)
		}
	}
	for _, e := range all {
		if e.kind&sheet == 0 {
			continue
		}
		if read != nil && !e.Unfinished {
			for _, name := range namedIn(read(e.Name)) {
				e.names = append(e.names, tracksCalled(name, tracks)...)
			}
		}
		for _, name := range []string{e.name, strings.TrimSuffix(naming.Fold(e.name), ".cue")} { // a.cue, or a.flac.cue
			if len(e.names) == 0 {
				e.names = tracksCalled(name, tracks)
			}
		}
		for _, track := range e.names {
			track.kind &^= sidecar
		}
	}
	return setsAmong(all)
}

// namedIn returns the names in a sheet's lines such as `FILE "a.wav" WAVE`, without their folders.
func namedIn(text string) (names []string) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\x00", "")) { // That leaves the ASCII of UTF-16, after a mark that reads as U+FFFD.
		word, rest, _ := strings.Cut(strings.TrimLeft(line, " \t\ufeff\ufffd"), " ")
		if !strings.EqualFold(word, "FILE") {
			continue
		}
		name := strings.TrimSpace(rest)
		if quoted, ok := strings.CutPrefix(name, `"`); ok {
			name, _, _ = strings.Cut(quoted, `"`)
		} else if format := strings.LastIndexByte(name, ' '); format > 0 {
			name = name[:format]
		}
		names = append(names, name[strings.LastIndexAny(name, `/\`)+1:])
	}
	return names
}

// tracksCalled returns the files that a sheet may mean by a name. The extension does not count, since a rip is often
// compressed after its sheet is written. A name in an unknown encoding counts up to its first letter outside ASCII.
func tracksCalled(name string, tracks map[string][]*entry) (called []*entry) {
	stem, _ := cut(naming.Fold(name))
	if utf8.ValidString(stem) {
		return slices.Clone(tracks[stem])
	}
	start := func(s string) string {
		return s[:strings.IndexFunc(s+"\x80", func(c rune) bool { return c >= utf8.RuneSelf })]
	}
	for other, files := range tracks {
		if start(other) == start(stem) && start(other) != other {
			called = append(called, files...)
		}
	}
	return called
}
