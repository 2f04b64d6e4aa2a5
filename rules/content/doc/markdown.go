package doc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxSpan bounds the cells that one cell may stand for, each of which is written.
const maxSpan = 100

func markdown(tree *html.Node) (string, error) {
	prepare(tree, false)
	conv := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false)),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(
			table.WithHeaderPromotion(true),
			table.WithPresentationTables(true),
			table.WithSkipEmptyRows(true),
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
		),
	))
	out, err := conv.ConvertNode(tree)
	if err != nil {
		return "", fmt.Errorf("the document cannot be written as Markdown: %w", err)
	}
	if text := strings.TrimSpace(string(out)); text != "" {
		return text + "\n", nil
	}
	return "", nil
}

// prepare reduces a tree to what Markdown can hold.
func prepare(n *html.Node, inTable bool) {
	if has(n, laidOut) {
		expand(n)
	}
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool {
		span, _ := strconv.Atoi(a.Val)
		return (a.Key == "href" || a.Key == "src") && mayRunCode(a.Val) || strings.HasSuffix(a.Key, "span") && span > maxSpan
	})
	switch a := n.DataAtom; {
	case a == atom.A && !has(n, "href"), a == atom.Noscript:
		retag(n, atom.Span)
	case isCell(a) && !inTable, inTable && isBlock(a) && a != atom.Tr && a != atom.Caption:
		inline(n)
	}
	for child := range n.ChildNodes() {
		prepare(child, inTable || n.DataAtom == atom.Table)
	}
}

// inline makes a block part of its line, with a space after it.
func inline(n *html.Node) {
	retag(n, atom.Span)
	addText(n, " ")
}
