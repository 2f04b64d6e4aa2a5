package prose

import (
	"strings"
	"testing"
)

func TestWithoutCode(t *testing.T) {
	for markdown, want := range map[string]string{
		"a\n```go\nx\n```\nb":                   "a b",
		"````\n```\nx\n```\n````\nb":            "b",
		"~~~\nx\n```\ny":                        "",
		"```a``` b\nc":                          "```a``` b c",
		"a\n    b\n\n    x\n\ty\nc":             "a b c",
		"- a\n\n    b\n\n      x\n\nc":          "- a b c",
		"> ```\n> x\n> ```\n- ~~~\n  x\n~~~\nb": "b",
	} {
		if got := strings.Join(strings.Fields(WithoutCode(markdown)), " "); got != want {
			t.Errorf("%q: got %q, want %q", markdown, got, want)
		}
	}
}
