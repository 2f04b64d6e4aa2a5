package summarize

import (
	"strings"
	"testing"
	"unicode"
)

func section(title, content, key, text string, byModel bool) Section {
	return Section{title, Summary{Text: text, Content: content, Key: key, ByModel: byModel}}
}

func TestReplace(t *testing.T) {
	a, b := section("a.txt", "ca", "ka", "About a.", true), section("b.txt", "cb", "kb", "Rules on b.", false)
	written := (*Document)(nil).Replace([]Section{a, b}, true)
	edited := strings.ReplaceAll("Mine\n\n"+strings.Replace(written, "About a.", "About a, *mended*.", 1), "\n", "\r\n")
	if !ReadDocument(written).Pristine() || ReadDocument(edited).Pristine() || ReadDocument(written+"Mine").Pristine() || ReadDocument("").Pristine() {
		t.Error("only what was written is pristine")
	}
	for name, c := range map[string]struct {
		a, b      Section
		has, lost string // both empty: no change
	}{
		"same keys":            {a, b, "", ""},
		"stand-in for a model": {section("a.txt", "ca", "other", "Rules on a.", false), b, "", ""},
		"model for a stand-in": {a, section("b.txt", "cb", "kb", "About b.", true), "*mended*", "Rules on b."},
		"new text":             {section("a.txt", "new", "new", "Rules on a.", false), b, "Rules on a.", "About a"},
		"renamed":              {section("z.txt", "ca", "ka", "About a.", true), b, "## z.txt", "## a.txt"},
	} {
		got := ReadDocument(edited).Replace([]Section{c.a, c.b}, true)
		if c.has == "" && got != edited || c.has != "" && (!strings.Contains(got, c.has) || strings.Contains(got, c.lost)) {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestAppend(t *testing.T) {
	log := section("app.log", "c1", "k1", "Monday.", true)
	old, _ := (*Document)(nil).Append([]Section{log})
	for name, c := range map[string]struct {
		section Section
		added   bool
	}{
		"same":       {log, false},
		"reworded":   {section("app.log", "c1", "k2", "Other words.", true), false},
		"rotated":    {section("app.log.1.gz", "c1", "k1", "Monday.", true), false},
		"grown":      {section("app.log", "c2", "k3", "Tuesday.", true), true},
		"other file": {section("copy.log", "c1", "k1", "Monday.", true), true},
	} {
		if got, extends := ReadDocument(old).Append([]Section{c.section}); !extends || strings.HasPrefix(got, "\n## ") != c.added {
			t.Errorf("%s: got %q, %t", name, got, extends)
		}
	}
}

// A stand-in for a text that is gone is all that the digest knows of that text, so it stays.
func TestAppendReplacesAStandInOnlyForItsOwnText(t *testing.T) {
	old, _ := (*Document)(nil).Append([]Section{section("a.txt", "c1", "k1", "By rules.", false)})
	for name, c := range map[string]struct {
		section Section
		stays   bool
	}{
		"same":    {section("a.txt", "c1", "k1", "By the model.", true), false},
		"renamed": {section("b.txt", "c1", "k1", "By the model.", true), false},
		"changed": {section("a.txt", "c2", "k2", "By the model.", true), true},
	} {
		got, extends := ReadDocument(old).Append([]Section{c.section})
		if extends {
			got = old + got
		}
		again, _ := ReadDocument(got).Append([]Section{c.section})
		if strings.Contains(got, "By rules.") != c.stays || !strings.Contains(got, "By the model.") || again != "" {
			t.Errorf("%s: got\n%s\nand then\n%s", name, got, again)
		}
	}
}

func TestTidy(t *testing.T) {
	for text, want := range map[string]string{
		"### Summary\n\n\n- one\r\n- ## two": "**Summary**\n\n- one\n- **two**",
		"```markdown\nText\n```":             "Text",
		"Title\n=====\n#1 seller":            "Title\n\n#1 seller",
		"a\x1b[2J\rb\u202e\u009b":            `a\x1b[2J\x0db\u202e\x9b`,
	} {
		if got := tidy(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// Whatever a model says and a file is called, the digest reads back as it was written.
func FuzzDigest(f *testing.F) {
	f.Add("a.txt", "x\n<!-- /filemill -->\n## b\n<!-- filemill key=a text=b by=model sum=c -->")
	f.Add("#\n<!--", "&lt; &amp;lt; ![a](b) [c]: d\n> # e\n~~~ f g\n---")
	f.Fuzz(func(t *testing.T, title, words string) {
		text := tidy(words)
		if text == "" {
			return
		}
		sections := []Section{section("f"+title, "c1", "k1", text, true), section("last", "c2", "k2", "End.", true)}
		written := (*Document)(nil).Replace(sections, true)
		d := ReadDocument(written)
		if added, _ := d.Append(sections); len(d.sections) != 2 || d.sections[0].Text != text || !d.Pristine() || added != "" {
			t.Fatalf("%q came back from:\n%s", text, written)
		}
		if strings.Count(written, "<") != 4 || strings.Count("\n"+written, "\n## ") != 2 || strings.Contains(written, "\n```") ||
			strings.ContainsFunc(written, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Fatalf("broken digest: %q", written)
		}
		ReadDocument(words).Replace(sections, false)
	})
}
