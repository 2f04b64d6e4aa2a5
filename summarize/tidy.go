package summarize

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"filemill/summarize/excerpt"
)

// structure matches the start of a line that Markdown reads as a heading or a
// code fence, also within a list or a quotation.
var structure = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^((?:[ \t>]|[-*+] |\\d+[.)] )*)(#{1,6}(?:[ \t]+|$)|```+|~~~+)(.*)$")
})

// tidy makes untrusted words safe to print, and unable to start or swallow a
// section of a digest. Tidy text stays as it is.
func tidy(text string) string {
	var lines []string
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\r\n", "\n"), "\n") {
		line = flatten(visible(strings.TrimRight(line, " \t")))
		if strings.Trim(line, " \t>-=*_") == "" { // A rule would make a heading of the line above it.
			line = ""
		}
		if line != "" || len(lines) > 0 && lines[len(lines)-1] != "" {
			lines = append(lines, line)
		}
	}
	return strings.Trim(strings.Join(lines, "\n"), " \t\n")
}

// flatten turns a heading into bold text, and drops a fence.
func flatten(line string) string {
	m := structure().FindStringSubmatch(line)
	if m == nil {
		return line
	}
	if title := strings.Trim(m[3], "#* \t"); m[2][0] == '#' && title != "" {
		return m[1] + "**" + title + "**"
	}
	if !strings.ContainsAny(m[3], " \t") {
		return "" // What follows a fence is the name of a language.
	}
	return flatten(m[1] + strings.TrimLeft(m[3], "#`~ \t"))
}

// visible shows control characters, and those that reorder text, as escapes.
func visible(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r != '\t' && unicode.IsControl(r):
			fmt.Fprintf(&b, `\x%02x`, r)
		case 0x2028 <= r && r <= 0x202E || 0x2066 <= r && r <= 0x2069:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// withoutUnfinished drops the last sentence of prose that ran into max_output, unless it had ended.
// Half a sentence may say the opposite of the whole, and "4." may be the start of "4.50".
func withoutUnfinished(text string) string {
	if ended().MatchString(text) {
		return text
	}
	sentences := excerpt.Sentences(text[strings.LastIndexByte(text, '\n')+1:])
	if len(sentences) > 0 {
		text = strings.TrimSuffix(text, sentences[len(sentences)-1])
	}
	return strings.TrimSpace(text)
}

var ended = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:[^\d.]\.|[!?。！？])["'”’」)）*]*$`) })
