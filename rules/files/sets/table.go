// Package sets knows by their names, and by what cue sheets say, which entries of a folder
// belong together, and which folders are wholes.
package sets

import (
	"path"
	"slices"
	"strings"
	"sync"

	"filemill/rules/ascii"
	"filemill/rules/content/media"
	"filemill/rules/files/naming"
)

// Table says what belongs together. Its zero value is the built-in one.
type Table struct {
	off   bool     // the built-in rows do not count
	extra []string // extensions that are sidecars of any file
}

// With returns t as `sidecars` changes it: each word adds an extension, and "none" clears the table.
func (t Table) With(words ...string) Table {
	for _, word := range words {
		if word = strings.ToLower(word); word == "none" {
			t = Table{off: true}
		} else {
			t.extra = append(slices.Clip(t.extra), strings.TrimLeft(word, "*."))
		}
	}
	return t
}

// Adds reports whether t has more than the built-in rows.
func (t Table) Adds() bool { return len(t.extra) > 0 }

// kind is what an extension says of a file's place in a set.
type kind uint32

const (
	picture kind = 1 << iota
	raw
	video
	audio
	still  // may be half of a Live Photo
	motion // may be the other half
	page
	edits     // of a picture or a video
	subtitles // of a video
	lyrics    // of a piece of music
	memo      // spoken into a camera about a picture
	sheet     // a cue sheet, which names its files inside
	checksum  // of any file
	signature // of any file, named after all its name
	takeout
	original // may be an iPhone's IMG_O0002.AAE
	journal  // of a database, as a.db-wal
	shape    // the main file of a shapefile
	layer    // its other files
	shapeXML // may be its a.shp.xml
	program  // may be an installer
	slice    // may be an installer's data, as setup-1.bin
	rar
	added // by `sidecars`
	unfinished

	part    = journal | layer | shapeXML | slice // of a file that does not work without it
	sidecar = edits | subtitles | lyrics | memo | sheet | checksum | signature | takeout | part | added
)

var kinds = sync.OnceValue(func() map[string]kind {
	all := map[string]kind{}
	for k, exts := range map[kind]string{
		still:     "heic heif jpg jpeg",
		motion:    "mov mp4",
		page:      "html htm xhtml",
		edits:     "xmp aae thm pp3 dop",
		subtitles: "srt vtt ass ssa sub idx sup smi nfo",
		lyrics:    "lrc",
		memo:      "wav",
		sheet:     "cue",
		checksum:  "md5 md5sum sha1 sha1sum sha224 sha256 sha256sum sha384 sha512 sha512sum b3 sfv",
		signature: "sig asc minisig sign",
		takeout:   "json",
		original:  "aae",
		shape:     "shp",
		layer:     "shx dbf prj cpg sbn sbx qix qpj qmd",
		shapeXML:  "xml",
		program:   "exe",
		slice:     "bin",
		rar:       "rar",
	} {
		for ext := range strings.FieldsSeq(exts) {
			all[ext] |= k
		}
	}
	return all
})

// pageEndings are what browsers add to a saved page's stem to name its folder, in their languages.
var pageEndings = sync.OnceValue(func() []string {
	return strings.Fields(`_files .files -Dateien _fichiers _archivos _arquivos _ficheiros _bestanden _file _pliki _soubory
		-filer _filer _tiedostot _dosyalar _elemei _fitxers _fitxategiak _datoteke _fajlovi _failid _fails _bylos`)
})

// PageOf returns the stem of the saved page that a folder of this name would belong to.
func (t Table) PageOf(folder string) (stem string, ok bool) {
	for i := 0; !t.off && i < len(pageEndings()); i++ {
		if stem, ok = strings.CutSuffix(folder, pageEndings()[i]); ok && stem != "" {
			return stem, true
		}
	}
	return "", false
}

// cut parts a name at its last dot.
func cut(name string) (base, ext string) {
	if dot := strings.LastIndexByte(name, '.'); dot > 0 {
		return name[:dot], name[dot+1:]
	}
	return name, ""
}

// kindOf returns the kind of an extension as it is spelled.
func (t Table) kindOf(ext string) (k kind) {
	ext = strings.ToLower(ext)
	if slices.Contains(t.extra, ext) {
		k = added
	}
	switch typed := media.Type(ext); {
	case t.off:
		return k
	case naming.IsUnfinished(ext):
		return k | unfinished
	case journalEnding(ext) != "":
		k |= journal
	case media.IsRaw(ext):
		k |= picture | raw
	case typed == "images":
		k |= picture
	case typed == "video" && kinds()[ext] != subtitles:
		k |= video
	case typed == "audio":
		k |= audio
	}
	return k | kinds()[ext]
}

// journalEnding returns what SQLite has added to a database's name to make this one, or "".
func journalEnding(name string) string {
	if dash := strings.LastIndexByte(name, '-'); dash > 0 && slices.Contains([]string{"-wal", "-shm", "-journal"}, name[dash:]) {
		return name[dash:]
	}
	return ""
}

// installerOf returns the stem of the installer whose data base.bin would be, or "".
func installerOf(base string) string {
	if dash := strings.LastIndexByte(base, '-'); dash > 0 && dash < len(base)-1 && len(base)-dash <= 3 && ascii.AllDigits(base[dash+1:]) {
		return base[:dash]
	}
	return ""
}

// named returns the kind of a file from that of its extension, less what the rest of its name rules out. A WAV
// is a memo only if a camera has named it, as IMG_0003 or _DSC0003. Beside song.wav, song.jpg is a cover.
func (k kind) named(base string) kind {
	switch {
	case k&memo != 0 && (len(base) != 8 || !ascii.AllDigits(base[4:])):
		return k &^ memo
	case k&original != 0 && (!strings.HasPrefix(base, originalStart) || !startsWithDigit(base[len(originalStart):])):
		return k &^ original
	case k&shapeXML != 0 && !strings.EqualFold(path.Ext(base), ".shp"):
		return k &^ shapeXML
	case k&slice != 0 && installerOf(base) == "":
		return k &^ slice
	}
	return k
}

// volume reads the name of a part of an archive. whole is the name that the archive would have
// in one piece. A .zip or .rar that heads .z01 or .r00 has that name itself, and does not count.
func (t Table) volume(base, ext string, k kind) (whole string, ok bool) {
	switch {
	case t.off:
	case k&rar != 0:
		stem, part := cut(base)
		if len(part) > 4 && strings.EqualFold(part[:4], "part") && ascii.AllDigits(part[4:]) {
			return stem + "." + ext, true
		}
	case isPiece(ext):
		_, inner := cut(base)
		typed := media.Type(strings.ToLower(inner))
		return base, typed == "archives" || typed == "installers" || typed == "video"
	case len(ext) < 3 || len(ext) > 4 || !ascii.AllDigits(ext[1:]):
	case ext[0]|0x20 == 'z':
		return base + ".zip", true
	case ext[0]|0x20 == 'r' || ext[0]|0x20 == 's' && len(ext) == 3:
		return base + ".rar", true
	}
	return "", false
}

// isPiece reports whether ext numbers a piece of a file that was cut up: as 001, or as split's 00 and aa.
// The letters go as far as ez, and so leave out gz and xz.
func isPiece(ext string) bool {
	return len(ext) >= 2 && len(ext) <= 4 && ascii.AllDigits(ext) || len(ext) == 2 && ext[0]-'a' < 5 && ext[1]-'a' < 26
}

// Ties reports whether a file of this name can tie others to it. A folder in which none does has no set.
func (t Table) Ties(name string) bool {
	base, ext := cut(name)
	return t.ties(base, ext, t.kindOf(ext))
}

func (t Table) ties(base, ext string, k kind) bool {
	if k.named(base)&(sidecar|raw|motion|unfinished)&^takeout != 0 {
		return true
	}
	if k&takeout != 0 {
		plain := unnumbered(base)
		_, ok := media.TakenOut(plain)
		return ok || media.MayBeCut(base) || plain != base && media.MayBeCut(plain)
	}
	_, ok := t.volume(base, ext, k)
	return ok
}
