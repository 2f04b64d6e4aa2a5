package media

import (
	"io"
	"strings"
	"sync"

	"github.com/gabriel-vasile/mimetype"

	"filemill/rules/ascii"
)

const rawEndings = "3fr arw cr2 cr3 crw dcr dng erf fff gpr iiq k25 kdc mef mos mrw nef nrw orf pef raf raw rw2 rwl sr2 srf srw x3f"

// kinds lists each type with its extensions.
func kinds() [][2]string {
	return [][2]string{
		{"images", rawEndings + ` jpg jpeg jpe jfif png apng gif bmp dib tif tiff webp heic heif hif avif jxl jp2 mpo jps insp svg svgz ico icns
			psd psb xcf ai eps kra tga exr hdr ppm pgm pbm pcx emf wmf afphoto afdesign sketch fig odg cdr`},
		{"documents", `pdf doc docx docm dot dotx odt ott fodt rtf txt text md markdown rst adoc org tex pages wpd wps xps oxps ps djvu
			epub mobi azw azw3 fb2 cbz cbr chm ppt pptx pptm pps ppsx potx odp key html htm xhtml mht mhtml eml msg mbox
			one pub vsd vsdx ics vcf`},
		{"spreadsheets", "xls xlsx xlsm xlsb xlt xltx xltm ods ots fods numbers gnumeric csv tsv"},
		{"audio", "mp3 mp2 m4a m4b m4p aac ac3 flac alac wav aif aiff aifc ogg oga opus wma ape wv mka mid midi amr au caf dsf dff m3u m3u8 pls"},
		{"video", "mp4 mp m4v mov qt avi mkv webm wmv flv f4v mpg mpeg mpe m2v mts m2ts m2t tod dv braw r3d 3gp 3g2 ogv vob mxf asf rm rmvb divx insv srt vtt ass ssa"},
		{"archives", "zip zipx 7z rar tar tgz taz tbz tbz2 txz tzst gz bz2 xz zst lz lz4 lzma br z cab cpio ar arj lha lzh sit sitx"},
		{"installers", `exe msi msix msixbundle appx appxbundle msu dmg pkg mpkg deb rpm apk aab xapk ipa appimage flatpak flatpakref snap
			run iso img jar whl vsix xpi crx`},
		{"code", `c h cc cpp cxx hpp cs go rs py pyw ipynb rb php pl pm lua r jl java kt kts scala groovy gradle swift m mm dart
			js mjs cjs jsx ts tsx vue svelte css scss sass less sh bash zsh fish bat cmd ps1 psm1 vb vbs sql hs ml ex exs erl clj lisp el
			zig nim asm s f90 pas ino mk cmake tf proto patch diff`},
		{"data", `json jsonl ndjson geojson xml yaml yml toml ini cfg conf plist log db sqlite sqlite3 mdb accdb dbf parquet avro orc arrow feather
			h5 hdf5 nc npy npz mat pkl rds rdata sav dta dat gpx kml kmz fit shp ofx qfx qif har pcap`},
	}
}

var typeOf = sync.OnceValue(func() map[string]string {
	types := make(map[string]string, 512)
	for _, kind := range kinds() {
		for ext := range strings.FieldsSeq(kind[1]) {
			types[ext] = kind[0]
		}
	}
	return types
})

// Types returns every answer that Type can give.
func Types() []string {
	var names []string
	for _, kind := range kinds() {
		names = append(names, kind[0])
	}
	return append(names, "other")
}

// Type returns the kind of file that ext, in lower case and with no leading dot,
// stands for. Of a compound ending the last part that is no number decides:
// tar.gz, log.2.gz and 7z.001 are archives, and log.2 is data.
func Type(ext string) string {
	for {
		dot := strings.LastIndexByte(ext, '.')
		if kind, ok := typeOf()[ext[dot+1:]]; ok {
			return kind
		}
		if dot < 0 || !ascii.AllDigits(ext[dot+1:]) {
			return "other"
		}
		ext = ext[:dot]
	}
}

// IsRaw reports whether ext is that of a camera's RAW file.
func IsRaw(ext string) bool { return raws()[ext] }

var raws = sync.OnceValue(func() map[string]bool {
	raws := map[string]bool{}
	for ext := range strings.FieldsSeq(rawEndings) {
		raws[ext] = true
	}
	return raws
})

// SameFormat reports whether two extensions, in any case, are spellings of one format, as jpg and jpeg are.
func SameFormat(a, b string) bool {
	const spellings = "jpg jpeg jpe jfif|tif tiff|heic heif hif|htm html|mpg mpeg mpe|aif aiff|mid midi|yml yaml|md markdown|tgz tar.gz"
	a, b = strings.ToLower(a), strings.ToLower(b)
	for format := range strings.SplitSeq(spellings, "|") {
		if listed(format, a) {
			return listed(format, b)
		}
	}
	return a == b
}

// MIME returns the media type that r's first bytes show, without a charset.
func MIME(r io.Reader) (string, error) {
	m, err := mimetype.DetectReader(r)
	if err != nil {
		return "", err
	}
	name, _, _ := strings.Cut(m.String(), ";")
	return name, nil
}

// listed reports whether word is among the space-separated words.
func listed(words, word string) bool {
	for w := range strings.SplitSeq(words, " ") {
		if w == word {
			return true
		}
	}
	return false
}

// IsCompressed reports whether ext is that of a compressed file or archive.
func IsCompressed(ext string) bool {
	last := ext[strings.LastIndexByte(ext, '.')+1:]
	return Type(ext) == "archives" && !listed("tar cpio ar", last)
}
