package preview

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
)

func TestTheHunkOfANewFile(t *testing.T) {
	for _, text := range []string{"\n", "a\n", "a\n\n@@ b\r\n", "a\nno end"} {
		_, want, _ := strings.Cut(string(diff.Diff("", nil, "", []byte(text))), "+++ \n")
		if got := hunks(nil, []byte(text), 0); len(got) != 1 || got[0].header()+"\n"+got[0].body != want {
			t.Errorf("%q gives %+v, want %q", text, got, want)
		}
	}
}
