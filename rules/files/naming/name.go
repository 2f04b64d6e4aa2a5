// Package naming makes and recognises file names: extensions, safe parts,
// conflict numbers, and names that a pattern has made already.
package naming

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"filemill/rules/ascii"
)

// MaxBytes is the longest name that common filesystems take.
const MaxBytes = 255

// Split returns a file name's stem and its extension as spelled, without the
// dot. tar.gz, csv.gz, log.2 and log.2.gz each count as one extension.
func Split(filename string) (stem, ext string) {
	stem, last := cutExt(filename)
	if last == "" {
		return filename, ""
	}
	if isPacking(last) {
		if inner, middle := cutExt(stem); isPackable(middle) {
			stem = inner
		} else if log, ok := cutRotation(inner, middle); ok {
			stem = log
		}
	} else if log, ok := cutRotation(stem, last); ok {
		stem = log
	}
	return stem, filename[len(stem)+1:]
}

// cutExt cuts at the last dot, if what follows it can be an extension.
func cutExt(name string) (stem, ext string) {
	const longest = 16
	for i := len(name) - 1; i > 0 && i >= len(name)-1-longest; i-- {
		switch c := name[i]; {
		case c == '.' && i < len(name)-1:
			return name[:i], name[i+1:]
		case !ascii.IsDigit(c) && (c|0x20 < 'a' || c|0x20 > 'z'):
			return name, ""
		}
	}
	return name, ""
}

// cutRotation takes "app.log" and "2" to "app".
func cutRotation(stem, count string) (string, bool) {
	if count == "" || !ascii.AllDigits(count) {
		return "", false
	}
	inner, ext := cutExt(stem)
	return inner, strings.EqualFold(ext, "log")
}

func isPacking(ext string) bool {
	switch strings.ToLower(ext) {
	case "gz", "zst", "bz2", "xz", "lz4", "lz", "br":
		return true
	}
	return false
}

func isPackable(ext string) bool {
	switch strings.ToLower(ext) {
	case "tar", "log", "txt", "md", "csv", "tsv", "json", "jsonl", "ndjson", "yaml", "yml", "xml", "html",
		"sql", "mbox", "eml", "pdf", "svg", "img", "iso", "out", "dat", "bin":
		return true
	}
	return false
}

// Name is a name to be given. If it is too long, the end of Head gives way.
type Name struct {
	Head, Tail string
	Ext        string // without the dot
}

// Of returns the Name that spells filename.
func Of(filename string) Name {
	stem, ext := Split(filename)
	return Name{Head: stem, Ext: ext}
}

// Numbered spells the nth file that wants the name: site.tar.gz, site_2.tar.gz.
func (n Name) Numbered(nth int) string {
	number, dot := "", ""
	if nth > 1 {
		number = "_" + strconv.Itoa(nth)
	}
	if n.Ext != "" {
		dot = "."
	}
	room := MaxBytes - len(number) - len(dot) - len(n.Ext)
	tail := clip(n.Tail, room)
	return clip(n.Head, room-len(tail)) + tail + number + dot + n.Ext
}

// clip cuts s to at most n bytes, on a character.
func clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	n = max(n, 0)
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// Unnumbered returns the stem without its conflict number, and that number, or 0.
func Unnumbered(stem string) (string, int) {
	i := strings.LastIndexByte(stem, '_')
	if i <= 0 {
		return stem, 0
	}
	if n := conflictNumber(stem[i:]); n > 0 {
		return stem[:i], n
	}
	return stem, 0
}

// conflictNumber reads "_2" as 2, and anything that Numbered does not add as 0.
func conflictNumber(s string) int {
	if len(s) < 2 || s[0] != '_' || s[1] == '0' || !ascii.AllDigits(s[1:]) {
		return 0
	}
	if n, err := strconv.Atoi(s[1:]); err == nil && n > 1 {
		return n
	}
	return 0
}

// IsUnfinished reports whether ending, in lower case, is what a download has until it is complete.
func IsUnfinished(ending string) bool {
	switch ending {
	case "crdownload", "part", "partial", "download", "opdownload", "aria2", "!qb":
		return true
	}
	return false
}
