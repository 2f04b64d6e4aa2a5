package summarize

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"filemill/rules/files/naming"
)

// Section is one file's part of a Markdown output.
type Section struct {
	Title string
	Summary
}

// Document is a Markdown output as an earlier run wrote it and people edited it.
// The nil Document is one that does not exist.
type Document struct {
	text      string
	sections  []*writtenSection
	byContent map[string][]*writtenSection
}

type writtenSection struct {
	Summary
	heading    string // the line above the comment, without its #
	block      string // from the comment to the end mark
	start, end int    // of block, in the document
	intact     bool
}

const endMark = "<!-- /filemill -->"

// A summary's words cannot hold a <, so they cannot forge either comment.
var blockPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^<!-- filemill key=(\w+) text=(\w+) by=(model|rules) sum=(\w+) -->`)
})

// ReadDocument finds the sections in the text of an output.
func ReadDocument(text string) *Document {
	d := &Document{text: text, byContent: map[string][]*writtenSection{}}
	found := blockPattern().FindAllStringSubmatchIndex(text, -1)
	for i, at := range found {
		rest := text[at[1]:]
		if i+1 < len(found) {
			rest = text[at[1]:found[i+1][0]]
		}
		body, _, closed := strings.Cut(rest, endMark)
		if !closed {
			continue
		}
		above := strings.TrimRight(text[:at[0]], " \r\n")
		s := &writtenSection{start: at[0], end: at[1] + len(body) + len(endMark)}
		s.heading = strings.TrimLeft(above[strings.LastIndexByte(above, '\n')+1:], "\uFEFF# ")
		s.block = text[s.start:s.end]
		s.Summary = Summary{Key: text[at[2]:at[3]], Content: text[at[4]:at[5]], ByModel: text[at[6]:at[7]] == "model", Text: tidy(unescaper().Replace(body))}
		s.intact = block(s.Summary) == strings.ReplaceAll(s.block, "\r\n", "\n")
		d.sections, d.byContent[s.Content] = append(d.sections, s), append(d.byContent[s.Content], s)
	}
	return d
}

func (d *Document) ofText(s Summary) []*writtenSection {
	if d == nil {
		return nil
	}
	return d.byContent[s.Content]
}

// Pristine reports whether d holds only sections, each as it was written.
func (d *Document) Pristine() bool {
	if d == nil || len(d.sections) == 0 {
		return false
	}
	done := 0
	for _, s := range d.sections {
		heading := strings.TrimSpace(d.text[done:s.start])
		if done = s.end; !s.intact || !strings.HasPrefix(heading, "#") || strings.Contains(heading, "\n") {
			return false
		}
	}
	return strings.TrimSpace(d.text[done:]) == ""
}

// Replace returns the output that holds just the given sections. Those that d
// has already stay as they are, and if that is all of them, so does the rest of d.
func (d *Document) Replace(sections []Section, digest bool) string {
	same := d != nil && len(d.sections) == len(sections)
	parts := make([]string, len(sections))
	for i, s := range sections {
		text, old := block(s.Summary), d.standing(s)
		if old != nil {
			text = old.block
		}
		same = same && old == d.sections[i] && (!digest || old.heading == escapeTitle(s.Title))
		parts[i] = heading(s.Title, digest || len(sections) > 1) + text + "\n"
	}
	if same {
		return d.text
	}
	return strings.Join(parts, "\n")
}

// standing returns the written section that s has no reason to replace, or nil.
func (d *Document) standing(s Section) (best *writtenSection) {
	for _, old := range d.ofText(s.Summary) {
		stands := old.Key == s.Key && old.ByModel == s.ByModel || old.ByModel && !s.ByModel
		if stands && (best == nil || old.heading == escapeTitle(s.Title)) {
			best = old
		}
	}
	return best
}

// Append adds the sections that d lacks. An unedited stand-in gives way to a
// model's summary of the same text, under any title, and nothing else is changed.
// If extends, the text goes after d; otherwise it is the whole output.
func (d *Document) Append(sections []Section) (text string, extends bool) {
	var added []string
	better := map[*writtenSection]Summary{}
	for _, s := range sections {
		known := false
		for _, old := range d.ofText(s.Summary) {
			known = known || naming.Unrotated(old.heading) == naming.Unrotated(escapeTitle(s.Title))
			if s.ByModel && !old.ByModel && old.intact {
				better[old] = s.Summary
			}
		}
		if !known {
			added = append(added, heading(s.Title, true)+block(s.Summary)+"\n")
		}
	}
	if text = strings.Join(added, "\n"); d == nil || d.text == "" {
		return text, false
	}
	if text != "" && !strings.HasSuffix(d.text, "\n") {
		text = "\n\n" + text
	} else if text != "" {
		text = "\n" + text
	}
	if len(better) > 0 {
		return d.with(better) + text, false
	}
	return text, true
}

func (d *Document) with(better map[*writtenSection]Summary) string {
	var b strings.Builder
	done := 0
	for _, s := range d.sections {
		if summary, ok := better[s]; ok {
			b.WriteString(d.text[done:s.start] + block(summary))
			done = s.end
		}
	}
	return b.String() + d.text[done:]
}

// Printed returns sections for a reader, not a later run: without comments, and if there is one, without its title.
func Printed(sections []Section) string {
	if len(sections) == 1 {
		return sections[0].Text + "\n"
	}
	parts := make([]string, len(sections))
	for i, s := range sections {
		parts[i] = "## " + visible(s.Title) + "\n\n" + s.Text + "\n"
	}
	return strings.Join(parts, "\n")
}

func heading(title string, digest bool) string {
	if digest {
		return "## " + escapeTitle(title) + "\n\n"
	}
	return "# " + escapeTitle(title) + "\n\n"
}

// block returns a summary between its comments. The sum shows a later edit.
func block(s Summary) string {
	by := "rules"
	if s.ByModel {
		by = "model"
	}
	return fmt.Sprintf("<!-- filemill key=%s text=%s by=%s sum=%s -->\n%s\n\n%s", s.Key, s.Content, by, digest(s.Text)[:8], escaper().Replace(s.Text), endMark)
}

// A summary keeps its lists and emphasis, but HTML, links and images stay text.
var escaper = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("<", "&lt;", "](", "&#93;(", "]:", "&#93;:", "&lt;", "&amp;lt;", "&#93;", "&amp;#93;", "&amp;", "&amp;amp;")
})

var unescaper = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("&lt;", "<", "&#93;", "]", "&amp;", "&")
})

var titleEscaper = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("<", "&lt;", "&", "&amp;", `\`, `\\`, "[", `\[`, "*", `\*`, "`", "\\`", "#", `\#`, "__", `\_\_`)
})

func escapeTitle(title string) string {
	return strings.TrimSpace(titleEscaper().Replace(visible(title)))
}
