package prose

import "testing"

func TestHeading(t *testing.T) {
	for page, want := range map[string]string{
		"---\ntitle: A\n---\nIntro\n\n---\n\n# Appendix\n":        "A",
		"---\nowner: Ann\n---\nIntro\n\n---\n\n# Appendix\n":      "",
		"---\ntitle: \"B: *b*\"\n---\n# Real\n":                   "B: *b*",
		"---\r\n# a comment\r\ntitle:\r\n---\r\n\r\n## C# ##\r\n": "C#",
		"---\ntitle: 1.10\n---\n":                                 "1.10",
		"---\nJust a rule\n---\n# Later\n":                        "",
		"Setext\n======\n":                                        "Setext",
		"<!-- a\nlicence -->\n\n`go` tools\n---":                  "go tools",
		"<!-- a -->\nIntro\n<!-- b -->\n# Later\n":                "",
		"- item\n---\n":             "",
		"```sh\n# a comment\n```\n": "",
		"    # code\n":              "",
		"#hashtag\n":                "",
		"# Use `a_*b*` ##\n":        "Use a_*b*",
		"# **Bold** and _thin_ snake_case_name, 2 * 3 * 4\n": "Bold and thin snake_case_name, 2 * 3 * 4",
		"# [Mill](a.md) [![CI](b.svg)](c) [beta] {#top}\n":   "Mill [beta]",
		"# <img src=x> Q&amp;A \\*List<T>\\*\n":              "Q&A *List<T>*",
	} {
		if got, err := Heading(page); got != want || err != nil {
			t.Errorf("%q: got %q, %v, want %q", page, got, err, want)
		}
	}
	if got, err := Heading("---\ntitle: a: b\n---\n# C\n"); err == nil {
		t.Errorf("broken front matter gives %q", got)
	}
}
