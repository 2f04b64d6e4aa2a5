package naming_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"filemill/rules/files/naming"
)

func TestSplit(t *testing.T) {
	for filename, want := range map[string][2]string{
		"Site.TAR.GZ":  {"Site", "TAR.GZ"},
		"notes.v2.txt": {"notes.v2", "txt"},
		"app.log.2.gz": {"app", "log.2.gz"},
		"app.log.2":    {"app", "log.2"},
		"rows.csv.zst": {"rows", "csv.zst"},
		"dump.v2.gz":   {"dump.v2", "gz"},
		"README":       {"README", ""},
		".bashrc":      {".bashrc", ""},
		".tar.gz":      {".tar", "gz"},
		"Dr. No":       {"Dr. No", ""},
		"end.":         {"end.", ""},
		"\xff.txt":     {"\xff", "txt"},
	} {
		if stem, ext := naming.Split(filename); [2]string{stem, ext} != want {
			t.Errorf("Split(%q) = %q, %q; want %q", filename, stem, ext, want)
		}
	}
}

func TestSafePart(t *testing.T) {
	for text, want := range map[string]string{
		"AC/DC": "AC_DC", "Wait..": "Wait", "..": "_", "~": "_", ".git": "git", "nul": "nul_", "COM1.x": "COM1_.x",
		"a\nb\u202e": "a_b_", `C:\x`: "C__x", "caf\xe9": "caf\xe9", "北京": "北京",
	} {
		if got := naming.SafePart(naming.Safe(text)); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestLongNameKeepsItsEnd(t *testing.T) {
	got := naming.Name{Head: strings.Repeat("字", 100), Tail: "_007", Ext: "tar.gz"}.Numbered(12)
	if want := strings.Repeat("字", 80) + "_007_12.tar.gz"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func pieces() []naming.Piece {
	return []naming.Piece{
		{Role: naming.Date, Text: "2026-03-01", Format: "%Y-%m-%d"}, {Text: "_"},
		{Role: naming.Seq, Text: "000"}, {Text: "_"}, {Role: naming.Own, Text: "x"},
	}
}

func TestMatch(t *testing.T) {
	for stem, want := range map[string][]string{
		"2025-12-31_042_a_b":    {"2025-12-31", "_", "042", "_", "a_b"},
		"2025-12-31_1042_a":     {"2025-12-31", "_", "1042", "_", "a"},
		"2025-12-31_42_a":       nil,
		"2025-12-31_0042_a":     nil,
		"2025-12-31_20250101_a": nil,
		"2025-02-31_001_a":      nil,
		"0000-01-01_001_a":      nil,
		"2025-12-31_001_":       nil,
	} {
		found := make([]string, 5)
		if _, ok := naming.Match(pieces(), stem, false, found); ok != (want != nil) || ok && !slices.Equal(found, want) {
			t.Errorf("%s: matched %t as %q, want %q", stem, ok, found, want)
		}
	}
}

func TestFindHighest(t *testing.T) {
	march, april := &naming.Group{Pieces: pieces()}, &naming.Group{Pieces: pieces()}
	april.Pieces[0].Text = "2026-04-01"
	naming.FindHighest([]*naming.Group{march, april}, []string{"2026-03-01_007_a.jpg", "2026-03-01_012_b.png", "2026-03-02_099_c.jpg", "x2026-03-01_500_d"})
	if march.Highest != 12 || april.Highest != -1 {
		t.Errorf("highest are %d and %d, want 12 and -1", march.Highest, april.Highest)
	}
}

func TestReplace(t *testing.T) {
	for _, c := range []struct{ key, with, name, want string }{
		{"a.b", "$1", "a.b axb", "$1 axb"},
		{`/(\d+)/`, "$1_x", "p12", "p12_x"},
		{`/(\d+)/`, `\1$$`, "p12", "p12$"},
		{`/img/i`, "pic", "IMG1", "pic1"},
		{"é", "e", "cafe\u0301", "cafe"},
		{"x", "y", "cafe\u0301", "cafe\u0301"},
	} {
		r, err := naming.NewReplacement(c.key, c.with)
		if got := naming.Replace(c.name, []naming.Replacement{r}); err != nil || got != c.want {
			t.Errorf("%v gave %q, %v", c, got, err)
		}
	}
}

func FuzzNames(f *testing.F) {
	f.Add("2026-03-01_001_a.tar.gz")
	f.Add("../\x00" + strings.Repeat("é", 200))
	f.Fuzz(func(t *testing.T, text string) {
		part := naming.SafePart(naming.Safe(text))
		if part == "" || part[0] == '.' || strings.ContainsAny(part, "/\\\x00") {
			t.Fatalf("%q became the folder %q", text, part)
		}
		if name := naming.Of(part).Numbered(2); len(name) > naming.MaxBytes || utf8.ValidString(text) && !utf8.ValidString(name) {
			t.Fatalf("%q became the name %q", text, name)
		}
		found := make([]string, 5)
		if _, ok := naming.Match(pieces(), text, false, found); ok && strings.Join(found, "") != text {
			t.Fatalf("%q matched as %q", text, found)
		}
	})
}
