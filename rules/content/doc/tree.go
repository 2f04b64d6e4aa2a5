package doc

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The marks on a tree's root that tell how its text nodes were written.
const (
	spacesCount = "data-spaces-count" // white space is as the author typed it
	laidOut     = "data-laid-out"     // the root holds one text, already in lines
)

func element(a atom.Atom, attributes ...string) *html.Node {
	n := &html.Node{Type: html.ElementNode, DataAtom: a, Data: a.String()}
	for pair := range slices.Chunk(attributes, 2) {
		n.Attr = append(n.Attr, html.Attribute{Key: pair[0], Val: pair[1]})
	}
	return n
}

// add puts a new element at the end of parent, and returns it.
func add(parent *html.Node, a atom.Atom, attributes ...string) *html.Node {
	n := element(a, attributes...)
	parent.AppendChild(n)
	return n
}

// retag makes n another element, with the same attributes and children.
func retag(n *html.Node, a atom.Atom) { n.DataAtom, n.Data = a, a.String() }

func addText(parent *html.Node, text string) {
	parent.AppendChild(&html.Node{Type: html.TextNode, Data: text})
}

func attribute(n *html.Node, key string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val, true
		}
	}
	return "", false
}

func has(n *html.Node, key string) bool {
	_, ok := attribute(n, key)
	return ok
}

func hasText(n *html.Node) bool {
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode && strings.TrimSpace(inner.Data) != "" {
			return true
		}
	}
	return false
}

// lines returns a tree of text that is already laid out.
func lines(text string) *html.Node {
	n := element(atom.Div, laidOut, "")
	addText(n, text)
	return n
}

// expand gives laid-out text the structure that it shows: paragraphs, their
// lines, and tables where lines in a row have the same number of cells.
func expand(n *html.Node) {
	text := n.FirstChild.Data
	n.RemoveChild(n.FirstChild)
	var paragraph *html.Node
	for rest := strings.Split(text, "\n"); len(rest) > 0; {
		rows := tableRows(rest)
		switch {
		case rows > 1:
			addTable(n, rest[:rows])
			paragraph = nil
		case strings.TrimSpace(rest[0]) == "":
			paragraph = nil
		case paragraph == nil:
			paragraph = add(n, atom.P)
			addText(paragraph, rest[0])
		default:
			add(paragraph, atom.Br)
			addText(paragraph, rest[0])
		}
		rest = rest[max(rows, 1):]
	}
}

// tableRows counts the first lines that have the same number of cells, more than one.
func tableRows(lines []string) int {
	tabs := func(line string) int { return strings.Count(strings.TrimSpace(line), "\t") }
	n := 0
	for first := tabs(lines[0]); first > 0 && n < len(lines) && tabs(lines[n]) == first; {
		n++
	}
	return n
}

func addTable(parent *html.Node, rows []string) {
	table := add(parent, atom.Table)
	for _, row := range rows {
		tr := add(table, atom.Tr)
		for cell := range strings.SplitSeq(strings.TrimSpace(row), "\t") {
			addText(add(tr, atom.Td), cell)
		}
	}
}

// isLayout reports whether a table only arranges the page, as those of emails do.
func isLayout(table *html.Node) bool {
	for n := range table.Descendants() {
		if n.DataAtom == atom.Table || isHeading(n.DataAtom) {
			return true
		}
	}
	return false
}

func isHeading(a atom.Atom) bool {
	return a == atom.H1 || a == atom.H2 || a == atom.H3 || a == atom.H4 || a == atom.H5 || a == atom.H6
}

func isCell(a atom.Atom) bool { return a == atom.Td || a == atom.Th }

// isParagraph reports whether an empty line stands around the element.
func isParagraph(a atom.Atom) bool {
	return isHeading(a) || a == atom.P || a == atom.Table || a == atom.Pre || a == atom.Blockquote || a == atom.Hr
}

// isBlock reports whether the element has lines of its own.
func isBlock(a atom.Atom) bool {
	switch a {
	case atom.Div, atom.Li, atom.Ul, atom.Ol, atom.Dl, atom.Dt, atom.Dd, atom.Tr, atom.Caption, atom.Section,
		atom.Article, atom.Header, atom.Footer, atom.Nav, atom.Aside, atom.Main, atom.Address, atom.Figure,
		atom.Figcaption, atom.Form, atom.Fieldset, atom.Legend, atom.Details, atom.Summary, atom.Center, atom.Option:
		return true
	}
	return isParagraph(a)
}
