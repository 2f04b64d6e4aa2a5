package slip_test

import (
	"testing"

	"filemill/rules/slip"
)

func TestNearest(t *testing.T) {
	known := []string{"name", "ext", "size", "modified", "on_conflict", "filename"}
	for word, want := range map[string]string{
		"naem": "name", "NAME": "name", "extension": "ext", "modifed": "modified", "on-conflict": "on_conflict", "file_name": "filename", "x": "", "colour": "", "": "",
	} {
		if got := slip.Nearest(word, known); got != want {
			t.Errorf("slip.Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
