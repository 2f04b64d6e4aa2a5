package codec

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"

	"filemill/rules/records/stream"
)

// zipHolding stores pairs of a name and its content.
func zipHolding(pairs ...string) string {
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	for i := 0; i < len(pairs); i += 2 {
		w, _ := z.CreateHeader(&zip.FileHeader{Name: pairs[i]})
		_, _ = io.WriteString(w, pairs[i+1])
	}
	_ = z.Close()
	return b.String()
}

func TestOtherFormatsAreNamed(t *testing.T) {
	nuls := strings.Repeat("\x00", 600)
	for _, c := range [][3]string{
		{"a.epub", zipHolding("mimetype", "application/epub+zip"), "EPUB book"},
		{"a.ods", zipHolding("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), "save it as XLSX"},
		{"a.pptx", zipHolding("[Content_Types].xml", nuls, "ppt/slides/slide1.xml", ""), "PowerPoint"},
		{"a.zip", zipHolding("a.txt", "a"), "zip archive; unpack"},
		{"a.msg", oleMagic + "\xa1\xb1\x1a\xe1" + nuls, "Outlook"},
		{"a.csv", "7z\xbc\xaf\x27\x1c" + nuls, "format 7Z"},
		{"a.db", "SQLite format 3" + nuls, "format SQLITE"},
	} {
		if _, err := records(input(c[0], c[1]), Options{}, stream.Sink{}); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %q", c[0], err, c[2])
		}
	}
}

func TestBzip2AndXZAreReadThrough(t *testing.T) {
	var packed bytes.Buffer
	w, _ := xz.NewWriter(&packed)
	_, _ = io.WriteString(w, "town\nOslo\n")
	_ = w.Close()
	const bzip2 = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\xaa\xf4\xc9\xf7\x00\x00\x04\x45\x80\x00\x10\x00\x00\x80\x05\x8c\x80\x20\x00\x22\x03\x1a\x84\x30\x23\x96\xb2\x03\x9e\x2e\xe4\x8a\x70\xa1\x21\x55\xe9\x93\xee"
	for name, content := range map[string]string{"a.csv.xz": packed.String(), "a.csv.bz2": bzip2} {
		if all, err := records(input(name, content), Options{}, stream.Sink{}); err != nil || show(all) != `2:town="Oslo"` {
			t.Errorf("%s: got %s, %v", name, show(all), err)
		}
		if _, err := records(input(name, content[:len(content)-9]), Options{}, stream.Sink{}); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("%s, cut: got %v", name, err)
		}
	}
}
