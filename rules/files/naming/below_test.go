package naming_test

import (
	"path/filepath"
	"testing"

	"filemill/rules/files/naming"
)

func TestBelow(t *testing.T) {
	for _, c := range []struct{ path, dir, want string }{
		{"/a/b/c", "/a", "b/c"},
		{"/a", "/a", "."},
		{"/a", "/", "a"},
		{"/ab", "/a", ""},
		{"/a", "/a/b", ""},
		{"/a", "", ""},
	} {
		got, ok := naming.Below(filepath.FromSlash(c.path), filepath.FromSlash(c.dir))
		if ok != (c.want != "") || ok && filepath.ToSlash(got) != c.want {
			t.Errorf("%q in %q: got %q and %t, want %q", c.path, c.dir, got, ok, c.want)
		}
	}
}
