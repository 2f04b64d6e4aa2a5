package doc

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"
)

func readHTML(f io.Reader) (*html.Node, error) {
	data, err := readAtMost(f, "the HTML", maxMarkup)
	if err != nil {
		return nil, err
	}
	label := ""
	if utf8.Valid(data) { // The library judges by the first kilobyte, which is often plain ASCII.
		label = "text/html; charset=utf-8"
	}
	encoding, _, _ := charset.DetermineEncoding(data, label)
	if data, err = encoding.NewDecoder().Bytes(data); err != nil {
		return nil, fmt.Errorf("the HTML is not in the encoding that it names: %w", err)
	}
	return parseHTML(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))))
}

func parseHTML(r io.Reader) (*html.Node, error) {
	tree, err := html.ParseWithOptions(r, html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, fmt.Errorf("the HTML cannot be read: %w", err)
	}
	keepContent(tree)
	return tree, nil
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
		}
	}
}

func isUnseen(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Template, atom.Iframe, atom.Svg:
		return true
	}
	return n.Type == html.CommentNode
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
		n.DataAtom, n.Data = atom.Div, "div"
	}
}

// runs reports whether following a link could run something.
func runs(url string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(strings.Join(strings.Fields(url), "")), ":")
	return found && (strings.HasSuffix(scheme, "script") || strings.HasSuffix(scheme, "data"))
}
