package prose

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
)

// FindFrontMatter returns where the line that closes the front matter starts and ends, or zeros
// if there is no such line. keyed says that a line after the opening --- looks like "key:".
func FindFrontMatter(text string) (end, body int, keyed bool) {
	opened := false
	for line := range strings.Lines(text) {
		switch bare := strings.TrimRight(line, " \t\r\n"); {
		case opened && (bare == "---" || bare == "..."):
			return end, end + len(line), keyed
		case opened:
			key, _, ok := strings.Cut(line, ":")
			keyed = keyed || ok && !strings.ContainsAny(key, " *[<")
		case bare == "---":
			opened = true
		case strings.TrimSpace(line) != "":
			return 0, 0, false
		}
		end += len(line)
	}
	return 0, 0, keyed
}

// Heading returns a Markdown page's title as plain text: that of its front matter, or else the heading that it starts with, or "".
func Heading(page string) (string, error) {
	end, body, keyed := FindFrontMatter(page)
	var front struct{ Title string }
	if err := yaml.Unmarshal([]byte(page[:end]), &front); err != nil && keyed {
		return "", fmt.Errorf("the front matter gives no title: %w", err)
	} else if err == nil {
		page = page[body:]
	}
	if found := firstHeading().FindStringSubmatch(page); front.Title == "" && found != nil {
		front.Title = withoutMarkup(cmp.Or(found[1], found[2]))
	}
	return strings.Join(strings.Fields(front.Title), " "), nil
}

// firstHeading matches `# Title ##`, or a line that is underlined and starts no other block. Comments may come before it.
var firstHeading = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A(?:[ \t\r]*\n|<!--(?:[^-]|-[^-])*-->)* {0,3}` +
		`(?:#{1,6}[ \t]+(.*?)(?:[ \t]+#+)?|((?:[^-*+>|<~#\s\x60]|[*\x60][^\s\x60]).*)\n {0,3}(?:=+|-+))[ \t\r]*(?:\n|\z)`)
})

// markup matches a piece of inline Markdown. What it shows is in group 1 or 2 as it is, or in a later group with markup of its own.
var markup = sync.OnceValue(func() *regexp.Regexp {
	const link, inner = `\[((?:[^\[\]]|\[[^\[\]]*\])*)\](?:\([^)]*\)|\[[^\]]*\])`, `([^\s*_](?:.*?\S)??)`
	return regexp.MustCompile(strings.Join([]string{`\\([[:punct:]])`, "`+([^`]+)`+", `!\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])`, link,
		`\*\*\*` + inner + `\*\*\*`, `\*\*` + inner + `\*\*`, `\*` + inner + `\*`, `\b__` + inner + `__\b`, `\b_` + inner + `_\b`,
		`</?(?:a|b|i|br|img|em|code|span|small|strong|sub|sup)\b[^>]*>`, `<!--.*?-->`, `\{#[\w-]+\}\s*$`}, "|"))
})

// withoutMarkup returns the words that a line of Markdown shows.
func withoutMarkup(line string) string {
	var out strings.Builder
	last := 0
	for _, at := range markup().FindAllStringSubmatchIndex(line, -1) {
		out.WriteString(html.UnescapeString(line[last:at[0]]))
		for group := 1; 2*group < len(at); group++ {
			if start, end := at[2*group], at[2*group+1]; start >= 0 && group <= 2 {
				out.WriteString(line[start:end])
			} else if start >= 0 {
				out.WriteString(withoutMarkup(line[start:end]))
			}
		}
		last = at[1]
	}
	return out.String() + html.UnescapeString(line[last:])
}
