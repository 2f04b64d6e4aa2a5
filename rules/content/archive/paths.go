package archive

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"filemill/rules/content/charset"
	"filemill/rules/files/naming"
)

const maxPath = 2048

// decodeName returns a name that is not UTF-8 as text, or refuses the archive. It
// comes before any look at the name, since half a character can be a backslash.
func decodeName(name, encoding string) (string, error) {
	const advice = "set encoding, of the unpack step or the job, to that of the system that made the archive: " +
		"cp437 or cp850 for a zip from Windows in the West, or such as gbk, shift_jis or windows-1252"
	if encoding == "" {
		return "", fmt.Errorf("the name %q is not UTF-8; %s", name, advice)
	}
	text, err := charset.Decode([]byte(name), encoding)
	if err != nil || charset.IsUTF16(encoding) { // A name cannot hold the NULs of UTF-16.
		return "", fmt.Errorf("the name %q is not valid %s; %s", name, encoding, advice)
	}
	return text, nil
}

// textOf returns a name as it is if it is UTF-8, and else decoded.
func textOf(name, encoding string) (string, error) {
	if utf8.ValidString(name) {
		return name, nil
	}
	return decodeName(name, encoding)
}

// inside returns name as a clean relative path, or refuses it. The archive's own top is ".".
func inside(name string) (string, error) {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '\\' })
	switch {
	case isAbsolute(name) || slices.Contains(parts, ".."):
		return "", fmt.Errorf("the archive is refused: its entry %q would land outside the folder", name)
	case strings.ContainsRune(name, 0):
		return "", fmt.Errorf("the archive is refused: the name %q holds a NUL", name)
	case len(name) > maxPath || slices.ContainsFunc(parts, func(part string) bool { return len(part) > naming.MaxBytes }):
		return "", fmt.Errorf("the archive is refused: the name that starts %.60q is too long for a disk", name)
	}
	return path.Clean(name), nil
}

func isAbsolute(name string) bool {
	hasDrive := len(name) > 2 && name[1] == ':' && (name[2] == '/' || name[2] == '\\')
	return hasDrive || strings.HasPrefix(name, "/") || strings.HasPrefix(name, `\`)
}

// addEntries turns the entries into files and folders.
func (a *Archive) addEntries(entries []entry, o Options) error {
	// The Finder keeps its own notes on the files there.
	entries = slices.DeleteFunc(entries, func(e entry) bool { return strings.Contains("/"+e.Path+"/", "/__MACOSX/") })
	latest := make(byPath, len(entries))
	for i := range entries {
		latest[entries[i].Path] = &entries[i]
	}
	for _, e := range entries {
		switch {
		case e.kind == regular:
			a.Files = append(a.Files, e.File)
		case e.kind == special:
			a.leaveOut(e.Path, "a device or a pipe")
		case e.isLink():
			if err := a.addLink(&e, latest, o.Links); err != nil {
				return err
			}
		case e.Path != ".":
			a.Folders = append(a.Folders, e.Path)
		}
	}
	a.numberClashes(o.FoldsCase)
	a.Top = a.top()
	return nil
}

func (a *Archive) addLink(e *entry, all byPath, asLink bool) error {
	end, err := all.resolve(e)
	if err != nil {
		return err
	}
	file := File{Content: NoContent}
	if target := all[end]; target != nil && target.kind == regular {
		file = target.File
	}
	if file.Path = e.Path; asLink && e.kind == symlink && end != "" {
		file.Link = e.spelled(end)
	}
	if file.Link == "" && file.Content == NoContent {
		a.leaveOut(e.Path, fmt.Sprintf("a link to %q, which is no file in the archive", e.target))
	} else {
		a.Files = append(a.Files, file)
	}
	return nil
}

func (a *Archive) top() string {
	if len(a.Files) == 0 {
		return ""
	}
	top, _, _ := strings.Cut(a.Files[0].Path, "/")
	if slices.ContainsFunc(a.Files, func(f File) bool { return !strings.HasPrefix(f.Path, top+"/") || f.climbsToTop() }) ||
		slices.ContainsFunc(a.Folders, func(dir string) bool { return !strings.HasPrefix(dir+"/", top+"/") }) {
		return ""
	}
	return top
}

func (a *Archive) leaveOut(name, what string) {
	a.LeftOut++
	a.Notes = append(a.Notes, fmt.Sprintf("%q is %s, and is left out", name, what))
}

// numberClashes numbers the files whose path is that of a folder or of a later
// file. The last of a name keeps it, as it would with tar or unzip. So nothing lies below a link.
func (a *Archive) numberClashes(foldsCase bool) {
	key := func(p string) string {
		if foldsCase {
			return naming.Fold(p)
		}
		return p
	}
	next := map[string]int{".": 2} // for each path that is taken, the number to try
	takeFolder := func(dir string) {
		for ; next[key(dir)] == 0; dir = path.Dir(dir) {
			next[key(dir)] = 2
		}
	}
	for _, dir := range a.Folders {
		takeFolder(dir)
	}
	for _, f := range a.Files {
		takeFolder(path.Dir(f.Path))
	}
	var clashing []*File
	for i, f := range slices.Backward(a.Files) {
		if next[key(f.Path)] > 0 {
			clashing = append(clashing, &a.Files[i])
		}
		next[key(f.Path)] = 2
	}
	for _, f := range slices.Backward(clashing) {
		was, ext := f.Path, path.Ext(f.Path)
		for ; next[key(f.Path)] > 0; next[key(was)]++ {
			f.Path = strings.TrimSuffix(was, ext) + "_" + strconv.Itoa(next[key(was)]) + ext
		}
		next[key(f.Path)] = 2
		a.Notes = append(a.Notes, fmt.Sprintf("the name %q is in the archive more than once: one is unpacked as %q", was, f.Path))
	}
}
