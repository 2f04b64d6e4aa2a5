package edit

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// edited returns what the pairs of key and value make of text, or the error.
func edited(text, encoding string, pairs ...string) (string, error) {
	e := Editor{Encoding: encoding}
	for pair := range slices.Chunk(pairs, 2) {
		rule, err := NewRule(pair[0], pair[1])
		if err != nil {
			return "", err
		}
		e.Rules = append(e.Rules, rule)
	}
	out, err := e.Edit(io.NewSectionReader(strings.NewReader(text), 0, int64(len(text))))
	if out == nil {
		return text, err
	}
	return string(out), err
}

func TestEdit(t *testing.T) {
	long := strings.Repeat("filler\n", headSize)
	for _, c := range []struct{ name, text, encoding, key, with, want, refusal string }{
		{name: "mixed line ends stay", text: "a \r\nb \nc ", key: `/\s+$/`, want: "a\r\nb\nc"},
		{name: "so do an old Mac's", text: "a\rb\r", key: "/^./", with: "x", want: "x\rx\r"},
		{name: "a new line ends as the file's do", text: "a,b\r\n", key: "/,/", with: `\n`, want: "a\r\nb\r\n"},
		{name: "a mark is no part of the first line", text: "\ufeffa\n", key: "/^/", with: "> ", want: "\ufeff> a\n"},
		{name: "text is only text", text: "a.b axb", key: "a.b", with: `$1\n`, want: `$1\n axb`},
		{name: "groups and escapes", text: "Ab", key: "/(a)(?P<x>b)/i", with: `${x}\1_$$\\1\t`, want: "bA_$\\1\t"},
		{name: "a letter of any script goes on with a word", text: "éid idß (id)", key: `/\bid\b/`, with: "x", want: "éid idß (x)"},
		{name: "all of a file", text: "a", key: "a", want: ""},
		{name: "past the first read", text: long + "a", key: "a", with: "b", want: long + "b"},
		{name: "binary", text: "a\x00", key: "a", with: "b", want: "a\x00"},
		{name: "binary far in", text: "a" + long + "\x00", key: "a", with: "b", want: "a" + long + "\x00"},
		{name: "a PDF", text: "%PDF-1.4 a", key: "a", with: "b", want: "%PDF-1.4 a"},
		{name: "UTF-16", text: "\xff\xfea\x00\r\x00\n\x00", key: "/a$/", with: "é", want: "\xff\xfe\xe9\x00\r\x00\n\x00"},
		{name: "big-endian", text: "\xfe\xff\x00a", key: "a", want: "\xfe\xff"},
		{name: "with no mark", text: "a\x00b\x00", encoding: "utf-16le", key: "a", with: "c", want: "c\x00b\x00"},
		{name: "broken UTF-16", text: "\xff\xfea\x00\x00\xd8", key: "a", with: "b", refusal: "bytes that would change"},
		{name: "ASCII in any encoding", text: "caf\xe9 old", key: "old", with: "new", want: "caf\xe9 new"},
		{name: "but nothing else is written", text: "caf\xe9 old", key: "old", with: "né", refusal: "set `encoding`"},
		{name: "or looked for", text: "caf\xe9", key: "café", with: "bar", refusal: "set `encoding`"},
		{name: "or what may be half a character", text: "\x95\\", key: `\`, with: "/", refusal: "set `encoding`"},
		{name: "which a named encoding settles", text: "\x95\\\\", encoding: "shift_jis", key: `\`, with: "/", want: "\x95\\/"},
		{name: "a named encoding is written", text: "caf\xe9", encoding: "latin1", key: "café", with: "thé", want: "th\xe9"},
		{name: "but not to UTF-8", text: "café", encoding: "latin1", key: "caf", with: "ü", want: "üé"},
		{name: "what it lacks", text: "caf\xe9", encoding: "latin1", key: "caf", with: "北", refusal: "latin1 lacks"},
		{name: "two lines", key: `/a\nb/`, refusal: "within a line"},
		{name: "a line's end", key: `/\r$/`, refusal: "within a line"},
		{name: "a folder", text: "/usr/local/bin", key: "/usr/local/", with: "$HOME/", want: "$HOME/bin"},
		{name: "one at the top", text: "/tmp/a tmp", key: "/tmp/", with: "/var/tmp/", want: "/var/tmp/a tmp"},
		{name: "one that is taken out", text: "/usr/local/bin", key: "/usr/local/", want: "bin"},
		{name: "a folder as a regex", text: "/usr/local/bin", key: `/\/usr\/local\//`, with: "/opt/", want: "/opt/bin"},
		{name: "no such group", key: "/a/", with: "$HOME", refusal: "no group HOME"},
	} {
		got, err := edited(c.text, c.encoding, c.key, c.with)
		if c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal)) || c.refusal == "" && (err != nil || got != c.want) {
			t.Errorf("%s: got %.80q, %v", c.name, got, err)
		}
	}
}

type spaces struct{}

func (spaces) ReadAt(p []byte, _ int64) (int, error) {
	return copy(p, bytes.Repeat([]byte(" "), len(p))), nil
}

func TestTooLarge(t *testing.T) {
	if _, err := new(Editor).Edit(io.NewSectionReader(spaces{}, 0, Limit+1)); err == nil {
		t.Error("it is not refused")
	}
}

// TestAgreesWithSed draws only regexes that mean the same in both: where sed takes the longest match, Go takes the first.
func TestAgreesWithSed(t *testing.T) {
	if version, _ := exec.Command("sed", "--version").Output(); !bytes.Contains(version, []byte("GNU")) {
		t.Skip("GNU sed is not installed")
	}
	changed := 0
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		some := func(most int, choices ...string) (text string) {
			for range 1 + r.IntN(most) {
				text += choices[r.IntN(len(choices))]
			}
			return text
		}
		text := some(120, "a", "b", "ab", "A", "1", "22", " ", " ", "\t", ".", "$", "é", "北", "\n", "\n")
		var pairs []string
		args := []string{"-E"}
		for range 1 + r.IntN(3) {
			if key, with := some(2, "a", "b", " ", ".", "$", "é"), some(2, "", "a", "$1", "北"); r.IntN(2) == 0 {
				pairs, args = append(pairs, key, with), append(args, "-e", "s/"+regexp.QuoteMeta(key)+"/"+with+"/g")
				continue
			}
			source := some(1, "", "", "^") + "(" + some(1, "a", "[ab]+", "[0-9]+", ".", "a|b", "[^ ]+", "é") + ")" + some(1, "", "", " *", "1?", `\.`) + some(1, "", "", "$")
			with, flag := some(3, "", "x", `\1`, `\t`, `\\`, "é"), some(1, "", "", "i")
			pairs, args = append(pairs, "/"+source+"/"+flag, with), append(args, "-e", "s/"+source+"/"+with+"/g"+flag)
		}
		sed := exec.Command("sed", args...)
		sed.Stdin, sed.Env = strings.NewReader(text), []string{"LC_ALL=C.UTF-8"}
		out, err := sed.Output()
		if err != nil {
			t.Fatal(args, err)
		}
		if string(out) != text {
			changed++
		}
		for _, end := range []string{"\n", "\r\n"} { // sed knows only the first.
			text, want := strings.ReplaceAll(text, "\n", end), strings.ReplaceAll(string(out), "\n", end)
			if got, err := edited(text, "", pairs...); got != want || err != nil {
				t.Fatalf("seed %d: %q on %q gives\n%q, %v, and sed\n%q", seed, pairs, text, got, err, want)
			}
		}
	}
	if changed < 200 {
		t.Errorf("only %d texts were changed", changed)
	}
}

func FuzzEdit(f *testing.F) {
	f.Add("\ufeffa b\r\nc\n", `/(\w) /i`, `\1\n`)
	f.Add("\xff\xfea\x00", "a", "é")
	f.Add("caf\xe9\r", "/$/", "x")
	f.Fuzz(func(t *testing.T, text, key, with string) {
		got, err := edited(text, "", key, with)
		if err == nil && utf8.ValidString(text) && utf8.ValidString(key) && utf8.ValidString(with) && !utf8.ValidString(got) {
			t.Errorf("it is no longer UTF-8: %q", got)
		}
		if strings.HasPrefix(key, "/") && strings.HasSuffix(key, "/") && len(key) > 2 {
			if same, err := edited(text, "", key, "$0"); err == nil && same != text {
				t.Errorf("to put back each match gives %q", same)
			}
		}
	})
}

func TestIndexByAgreesWithIndex(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	random := func(most int) (text []byte) {
		for range r.IntN(most) {
			text = append(text, "eoN"[r.IntN(3)])
		}
		return text
	}
	for range 20_000 {
		text, needle := random(20), random(5)
		if got, want := indexBy(text, needle, rarest(needle)), bytes.Index(text, needle); got != want {
			t.Fatalf("%q is at %d in %q, not at %d", needle, want, text, got)
		}
	}
}
