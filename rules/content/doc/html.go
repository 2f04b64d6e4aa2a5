package doc

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"filemill/rules/content/charset"
)

// maxElements bounds the tree of one page, where an element takes up to a kilobyte whatever its size in the file.
const maxElements = 500_000

var charsetTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?\s*([\w.:-]+)`)
})

// metaCharset returns the encoding that a page's head names, or "". One that could be read here is not UTF-16.
func metaCharset(page []byte) string {
	if bytes.IndexFunc(page, func(r rune) bool { return r > '~' || r == '\x1b' }) < 0 {
		return ""
	}
	m := charsetTag().FindSubmatch(page[:min(len(page), 64<<10)])
	if m == nil || !isCharset(string(m[1])) || charset.IsUTF16(string(m[1])) {
		return ""
	}
	return string(m[1])
}

func readHTML(f io.Reader, encoding string) (*html.Node, error) {
	data, err := readAtMost(f, "the HTML", maxMarkup)
	if err != nil {
		return nil, err
	}
	var page string
	if label := metaCharset(data); label != "" && !charset.ReadsAsUTF8(data, label) {
		page, err = charset.Declared(data, label, encoding)
	} else if page, err = charset.Text(data, cmp.Or(label, encoding)); err != nil {
		err = fmt.Errorf("the HTML names no encoding: %w", err)
	}
	if err != nil {
		return nil, err
	}
	return parseHTML(page)
}

func parseHTML(page string) (*html.Node, error) {
	if strings.Count(page, "<")-strings.Count(page, "</") > maxElements {
		return nil, fmt.Errorf("the HTML is over the limit of %d elements: split it, or save a table as CSV", maxElements)
	}
	document, err := html.ParseWithOptions(strings.NewReader(fromXHTML(page)), html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, fmt.Errorf("the HTML cannot be read: %w", err)
	}
	keepContent(document)
	return document, nil
}

// keepContent removes what a page does not show, and turns the tables that
// only arrange it into plain blocks.
func keepContent(n *html.Node) {
	if n.DataAtom == atom.Table && isLayout(n) {
		dissolve(n)
	}
	for _, child := range slices.Collect(n.ChildNodes()) {
		if isUnseen(child) {
			n.RemoveChild(child)
		} else {
			keepContent(child)
			spellOut(child)
		}
	}
}

func isUnseen(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Template, atom.Iframe, atom.Svg:
		return true
	}
	if n.Type == html.CommentNode || n.Namespace == "math" && strings.HasPrefix(n.Data, "annotation") {
		return true
	}
	hidden, isHidden := attribute(n, "hidden")
	isWholePage := n.DataAtom == atom.Body || n.DataAtom == atom.Html // Some are hidden until a script has run.
	return !isWholePage && (isHidden && hidden != "until-found" || hasStyle(n, "display:none"))
}

// hasStyle reports whether an element's own style attribute holds rule, which has no spaces.
func hasStyle(n *html.Node, rule string) bool {
	style, ok := attribute(n, "style")
	return ok && strings.Contains(";"+strings.ToLower(strings.Join(strings.Fields(style), "")), ";"+rule)
}

// spellOut puts into characters what an element says by its place or its look.
func spellOut(n *html.Node) {
	if isStruck(n) {
		strikeOut(n)
	}
	switch kind, _ := attribute(n, "type"); {
	case n.DataAtom == atom.Sup || hasStyle(n, "vertical-align:super"):
		raised.respell(n)
	case n.DataAtom == atom.Sub || hasStyle(n, "vertical-align:sub"):
		lowered.respell(n)
	case n.DataAtom == atom.Input && (strings.EqualFold(kind, "checkbox") || strings.EqualFold(kind, "radio")):
		replaceByText(n, tickBox(has(n, "checked")))
	case n.Namespace == "math":
		replaceByText(n, mathML(n))
	}
}

func isStrikeTag(a atom.Atom) bool { return a == atom.Del || a == atom.S || a == atom.Strike }

func isStruck(n *html.Node) bool {
	style, _ := attribute(n, "style")
	return isStrikeTag(n.DataAtom) || strings.Contains(strings.ToLower(style), "line-through")
}

// strikeOut puts each text in n into a del of its own, so that a struck cell or row keeps its place.
func strikeOut(n *html.Node) {
	if isStrikeTag(n.DataAtom) {
		retag(n, atom.Span)
	}
	for _, text := range slices.Collect(n.Descendants()) {
		if text.Type == html.TextNode && text.Parent.DataAtom != atom.Del && strings.TrimSpace(text.Data) != "" {
			struck := element(atom.Del)
			text.Parent.InsertBefore(struck, text)
			text.Parent.RemoveChild(text)
			struck.AppendChild(text)
		}
	}
}

func replaceByText(n *html.Node, text string) {
	n.Parent.InsertBefore(&html.Node{Type: html.TextNode, Data: text}, n)
	n.Parent.RemoveChild(n)
}

// dissolve turns a table's own parts into blocks. A row of simple cells stays on one line.
func dissolve(n *html.Node) {
	simple := n.DataAtom == atom.Tr && !isLayout(n)
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode && !simple && !isCell(n.DataAtom) {
			dissolve(child)
		}
	}
	if !simple {
		retag(n, atom.Div)
	}
}

// mayRunCode reports whether following a link could run something.
func mayRunCode(url string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(strings.Join(strings.Fields(url), "")), ":")
	return found && (strings.HasSuffix(scheme, "script") || strings.HasSuffix(scheme, "data"))
}
