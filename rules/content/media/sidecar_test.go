package media

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func xmpOf(attributes, elements string) string {
	return `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:e="http://ns.adobe.com/exif/1.0/" xmlns:p="http://ns.adobe.com/photoshop/1.0/" xmlns:xap="http://ns.adobe.com/xap/1.0/" ` +
		attributes + ">\n" + elements + "</rdf:Description></rdf:RDF></x:xmpmeta>"
}

func TestSidecarsDate(t *testing.T) {
	xmp, json := Sidecar{Name: "a.xmp"}, Sidecar{Name: "a.json"}
	const takeout = `{"title": "long name.jpg", "creationTime": {"timestamp": "1"}, "photoTakenTime": {"timestamp": "1714779000"}}`
	for _, c := range []struct {
		Sidecar
		text, want string
	}{
		{xmp, xmpOf(`e:DateTimeOriginal="2024-05-03T10:20:30.25-07:00"`, ""), "2024-05-03T10:20:30-07:00"},
		{xmp, "\ufeff" + xmpOf(`xap:CreateDate="2020-01-01"`, "<p:DateCreated>\r\n 2024-05-03 </p:DateCreated>"), "2024-05-03T00:00:00+01:00"},
		{xmp, xmpOf(`xap:CreateDate="2024-05-03T10:20+02:00"`, ""), "2024-05-03T10:20:00+02:00"},
		{xmp, xmpOf(`p:DateCreated="1975" xap:CreateDate="2024-05-03"`, ""), ""},
		{xmp, xmpOf(`xap:ModifyDate="2024-05-03"`, `<xap:From><rdf:Description xap:CreateDate="2001-01-01"/></xap:From>`), ""},
		{xmp, xmpOf(`xap:CreateDate="2024-13-03"`, ""), `the XMP tag CreateDate is "2024-13-03", which is no date`},
		{json, takeout, "2024-05-04T00:30:00+01:00"},
		{Sidecar{"l.json", "long name"}, takeout, "2024-05-04T00:30:00+01:00"},
		{Sidecar{"l.json", "long other"}, takeout, ""},
		{json, takeout[:len(takeout)-6], "the JSON is damaged, or over 1 MB"},
		{xmp, "<a>", "the XMP is damaged: XML syntax error on line 1: unexpected EOF"},
		{json, `{"photoTakenTime": {"timestamp": "0"}}`, ""},
		{json, `[1]`, ""},
	} {
		got := ""
		if at, err := c.Taken(strings.NewReader(c.text), time.FixedZone("", 3600)); err != nil {
			got = err.Error()
		} else if !at.IsZero() {
			got = at.Format(time.RFC3339)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestSidecarsOf(t *testing.T) {
	has := func(photo, name string) bool {
		return slices.ContainsFunc(SidecarsOf(photo, nil), func(s Sidecar) bool { return s.Name == name })
	}
	long := strings.Repeat("é", 46)
	for _, pair := range [][2]string{
		{"a.jpg", "a.xmp"}, {"a.jpg", "a.jpg.xmp"}, {"a.jpg", "a.jpg.json"}, {"a.jpg", "a.json"},
		{"a.jpg", "a.jpg.supplemental-metadata.json"}, {"a.jpg", "a.jpg.suppl.json"}, {"a.jpg", "a.jpg..json"},
		{"a(1).jpg", "a.jpg(1).json"}, {"a(1).jpg", "a(1).jpg.json"}, {"a(12).jpg", "a.jpg.supplemental-metadata(12).json"},
		{"a-edited.jpg", "a.jpg.json"}, {"a-bearbeitet(1).jpg", "a.jpg(1).json"}, {long + "x.jpg", long + ".json"}, {long + "x(1).jpg", long + "(1).json"},
	} {
		if !has(pair[0], pair[1]) {
			t.Errorf("%s lacks %s", pair[0], pair[1])
		}
	}
	if has("a(1).jpg", "a.jpg.json") || has("a.jpg", "a.jpg(1).json") || has("a.jpg", "a.png.json") {
		t.Error("a photo has another's JSON")
	}
}

func TestTakenFromEmbeddedXMP(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.jpg", "a.png", "a.webp", "a.tiff"} {
		tool(t, dir, "ffmpeg -v error -f lavfi -i color=s=16x16 -frames:v 1", name)
		tool(t, dir, "exiftool -q -XMP-photoshop:DateCreated=2024-05-03T10:20:30+02:00", name)
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		if at, err := Taken("", section(data), time.UTC); err != nil || at.Format(time.RFC3339) != "2024-05-03T10:20:30+02:00" {
			t.Errorf("%s: %v, %v", name, at, err)
		}
	}
}

func FuzzSidecar(f *testing.F) {
	f.Add("a(1).jpg", xmpOf(`xap:CreateDate="2024-05-03T10:20Z"`, ""))
	f.Fuzz(func(_ *testing.T, name, text string) {
		all := SidecarsOf(name, nil)
		_, _ = all[0].Taken(strings.NewReader(text), time.UTC)
		_, _ = all[len(all)-1].Taken(strings.NewReader(text), time.UTC)
		new(xmpValues).readPNG(section([]byte(text)))
	})
}
