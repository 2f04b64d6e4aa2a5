package prose

import (
	"strings"
	"testing"
)

const opens, closes = "<!-- x -->\n", "<!-- /x -->\n"

func sectionCases() []struct{ page, text, want string } {
	const example = "```\n" + opens + closes + "```\n\n    " + opens + "\nUse `<!-- x -->`.\n"
	return []struct{ page, text, want string }{
		{"a \n" + opens + "old\n" + closes + "b", "new", "a \n" + opens + "new\n" + closes + "b"},
		{opens + "old\n" + closes, "", opens + closes},
		{"\ufeff<!--X-->  \r\n  <!-- / x -->", "1\n2\r\n", "\ufeff<!--X-->  \r\n1\r\n2\r\n  <!-- / x -->"},
		{example + opens + closes + example, "```\n" + closes + "```\n", example + opens + "```\n" + closes + "```\n" + closes + example},
		{"<!-- xy -->\n" + opens + closes, "a <!-- /x -->\n", "<!-- xy -->\n" + opens + "a <!-- /x -->\n" + closes},
		{example, "", "it has no line <!-- x -->"},
		{"\ufeff", "", "it has no line <!-- x -->"},
		{"\n" + opens, "", "it has <!-- x --> in line 2, but no line <!-- /x -->"},
		{opens + closes + opens + closes, "", "it has <!-- x --> in lines 1 and 3"},
		{opens + closes + closes, "", "it has <!-- /x --> in lines 2 and 3"},
		{closes + opens, "", "it has <!-- /x --> in line 1, before"},
		{"<!-- x -->\r<!-- /x -->\r", "", "its lines end in a bare CR"},
		{"\xff\xfe<\x00", "", "it is not UTF-8"},
		{opens + closes, closes, "the text for the section x is not written"},
		{opens + closes, closes + "```\n", "the text for the section x is not written"},
		{opens + closes, "```\n", "the text for the section x is not written"},
	}
}

func withSection(page, text string) (string, error) {
	s, err := FindSection(page, "x", true)
	if err != nil {
		return "", err
	}
	return s.With(text)
}

func TestSection(t *testing.T) {
	for _, c := range sectionCases() {
		if got, err := withSection(c.page, c.text); got != c.want && (err == nil || !strings.HasPrefix(err.Error(), c.want)) {
			t.Errorf("%q with %q: got %q, %v; want %q", c.page, c.text, got, err, c.want)
		}
	}
}

func FuzzSection(f *testing.F) {
	for _, c := range sectionCases() {
		f.Add(c.page, c.text)
	}
	f.Fuzz(func(t *testing.T, page, text string) {
		once, err := withSection(page, text)
		if twice, _ := withSection(once, text); err == nil && twice != once {
			t.Errorf("%q becomes %q", once, twice)
		}
	})
}
