package doc

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// fromXHTML gives an end tag to each element that XHTML writes as <title/>, and makes CDATA
// text. An HTML parser would take the rest of the page for that element's content.
func fromXHTML(page string) string {
	start := page[:min(len(page), 4<<10)]
	isXHTML := strings.Contains(start, "<?xml ") || strings.Contains(start, "www.w3.org/1999/xhtml")
	if !isXHTML && !strings.Contains(page, "/>") {
		return page
	}
	var out strings.Builder
	out.Grow(len(page))
	tokens := html.NewTokenizer(strings.NewReader(page))
	tokens.AllowCDATA(isXHTML)
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if raw := tokens.Raw(); kind == html.TextToken && isXHTML && strings.HasPrefix(string(raw[:min(len(raw), 9)]), "<![CDATA[") {
			out.WriteString(html.EscapeString(strings.TrimSuffix(string(raw[9:]), "]]>")))
		} else {
			out.Write(raw)
		}
		if kind != html.SelfClosingTagToken {
			continue
		}
		// The end tag of an element that never has content is ignored, but for </br>.
		name, _ := tokens.TagName()
		a := atom.Lookup(name)
		holdsRawText := a == atom.Title || a == atom.Script || a == atom.Style || a == atom.Iframe || a == atom.Textarea
		if holdsRawText || isXHTML && a != atom.Br {
			tokens.NextIsNotRawText()
			out.WriteString("</" + string(name) + ">")
		}
	}
	return out.String()
}
