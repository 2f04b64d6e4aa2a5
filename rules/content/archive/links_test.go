package archive

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestLinks(t *testing.T) {
	framework := tarOf("V/A/x", "V/Current -> A", "x -> V/Current/x", "h = V/A/x")
	for name, c := range map[string]struct {
		data  []byte
		links bool
		want  map[string]string
	}{
		"through a linked folder": {framework, true, map[string]string{"V/A/x": "1", "V/Current": "-> A", "x": "-> V/Current/x", "h": "1"}},
		"as copies":               {framework, false, map[string]string{"V/A/x": "1", "x": "1", "h": "1"}},
		"to nothing":              {tarOf("l -> gone", "loop -> loop"), true, map[string]string{"l": "-> gone"}},
		"down and up":             {tarOf("a/b/c", "d -> a/b", "a/l -> ../d/../b/c"), true, map[string]string{"a/b/c": "1", "d": "-> a/b", "a/l": "-> b/c"}},
		"not written through":     {tarOf("l -> d", "l/x"), true, map[string]string{"l_2": "-> d", "l/x": "2"}},
		"the Finder's notes":      {tarOf("a", "__MACOSX/._a"), true, map[string]string{"a": "1"}},
	} {
		if got, err := unpackAll(t, volumesOf("", c.data), Options{Links: c.links}); err != nil || !maps.Equal(got, c.want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	if _, err := unpack(t, tarOf("here -> .", "out -> here/.."), false); err == nil || !strings.Contains(err.Error(), "points outside") {
		t.Errorf("a way out through another link: %v", err)
	}
}

func TestTop(t *testing.T) {
	for members, want := range map[string]string{
		"k/a,k/d/b": "k", "k/a,__MACOSX/k/._a": "k", "k/a,k/d/l -> ../a": "k",
		"k/a,b": "", "k": "", "k/a,kk/a": "", "k/a,k/l -> ../k/a": "",
	} {
		if a, err := List(t.Context(), volumesOf("", tarOf(strings.Split(members, ",")...)), Options{Links: true}); err != nil || a.Top != want {
			t.Errorf("%s: %+v, %v", members, a, err)
		}
	}
}

// The system itself follows the links here.
func TestNoLinkLeadsOutside(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symlinks")
	}
	paths := func(parts ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 3), func(p []string) string { return strings.Join(p, "/") })
	}
	rapid.Check(t, func(r *rapid.T) {
		var members []string
		for range rapid.IntRange(1, 4).Draw(r, "count") {
			members = append(members, paths("a", "b").Draw(r, "name")+" -> "+paths("a", "b", "a_2", ".", "..").Draw(r, "target"))
		}
		a, err := List(t.Context(), volumesOf("", tarOf(members...)), Options{Links: true})
		if err != nil {
			return
		}
		top, _ := filepath.EvalSymlinks(t.TempDir())
		for _, f := range a.Files {
			if path := filepath.Join(top, f.Path); os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.Symlink(f.Link, path) != nil {
				r.Fatalf("%s cannot be made", f.Path)
			}
		}
		for _, f := range a.Files {
			path := filepath.Join(top, f.Path)
			if dir, _ := filepath.EvalSymlinks(filepath.Dir(path)); dir != filepath.Dir(path) {
				r.Fatalf("%s is written through a link", f.Path)
			}
			if end, err := filepath.EvalSymlinks(path); err == nil && !strings.HasPrefix(end, top) {
				r.Fatalf("%s leads to %s", f.Path, end)
			}
		}
	})
}
