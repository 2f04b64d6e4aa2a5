package doc

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// textWriter lays out a tree as plain text.
type textWriter struct {
	out    strings.Builder
	breaks int    // line ends owed before the next text
	gap    string // what is owed before it on its line
	exact  bool   // white space is kept
	inCell bool   // a line end would break the row
	depth  int    // of lists
}

func plainText(tree *html.Node) string {
	w := textWriter{exact: has(tree, spacesCount)}
	w.node(tree)
	text := strings.TrimRight(w.out.String(), " \t\n")
	if text == "" {
		return ""
	}
	return text + "\n"
}

func (w *textWriter) node(n *html.Node) {
	switch a := n.DataAtom; {
	case n.Type == html.TextNode:
		w.text(n.Data)
	case a == atom.Del: // Plain text cannot show that it no longer holds.
		if text := n.FirstChild; text != nil && strings.TrimSpace(text.Data) != text.Data {
			w.space()
		}
	case a == atom.Br:
		w.endLine(min(w.breaks+1, 2))
	case a == atom.Tr && !w.inCell:
		w.row(n)
	case a == atom.Ul || a == atom.Ol:
		w.list(n)
	case isParagraph(a) && w.depth == 0 || has(n, laidOut):
		w.block(n, 2)
	case isBlock(a) || isCell(a):
		w.block(n, 1)
	default:
		w.children(n)
	}
}

func (w *textWriter) children(n *html.Node) {
	for child := range n.ChildNodes() {
		w.node(child)
	}
}

func (w *textWriter) block(n *html.Node, breaks int) {
	exact := w.exact
	w.exact = exact || n.DataAtom == atom.Pre || has(n, laidOut)
	w.endLine(breaks)
	w.children(n)
	w.endLine(breaks)
	w.exact = exact
}

// row writes a table's row on one line, unless its only cell is a box around other text.
func (w *textWriter) row(tr *html.Node) {
	var cells []string
	var last *html.Node
	for n := range tr.ChildNodes() {
		if isCell(n.DataAtom) {
			cell := textWriter{inCell: true}
			cell.children(n)
			cells, last = append(cells, cell.out.String()), n
		}
	}
	if len(cells) == 1 {
		w.block(last, 1)
		return
	}
	w.endLine(1)
	w.put(strings.TrimRight(strings.Join(cells, "\t"), "\t"))
	w.endLine(1)
}

func (w *textWriter) list(list *html.Node) {
	number := 1
	if start, ok := attribute(list, "start"); ok {
		number, _ = strconv.Atoi(start)
	}
	w.depth++
	for item := range list.ChildNodes() {
		if item.DataAtom != atom.Li {
			w.node(item)
			continue
		}
		w.endLine(1)
		marker := "- "
		if list.DataAtom == atom.Ol {
			marker = strconv.Itoa(number) + ". "
		}
		if !w.inCell {
			w.gap = strings.Repeat("  ", w.depth-1) + marker
		}
		if w.children(item); strings.HasSuffix(w.gap, marker) {
			w.gap = "" // The item has no text.
		}
		number++
	}
	if w.depth--; w.depth == 0 {
		w.endLine(2)
	}
	w.endLine(1)
}

func (w *textWriter) endLine(breaks int) {
	if w.inCell {
		w.space()
		return
	}
	w.breaks = max(w.breaks, breaks)
	if w.gap == " " {
		w.gap = ""
	}
}

func (w *textWriter) space() {
	if w.breaks == 0 && w.gap == "" && w.out.Len() > 0 {
		w.gap = " "
	}
}

func (w *textWriter) text(s string) {
	s = strings.ReplaceAll(s, "\u00a0", " ")
	if w.exact {
		w.put(s)
		return
	}
	for s != "" {
		end := strings.IndexAny(s, " \t\r\n\f")
		if end < 0 {
			w.put(s)
			return
		}
		w.put(s[:end])
		w.space()
		s = s[end+1:]
	}
}

func (w *textWriter) put(s string) {
	if s == "" {
		return
	}
	if w.out.Len() > 0 {
		w.out.WriteString("\n\n"[:w.breaks])
	}
	w.out.WriteString(w.gap)
	w.out.WriteString(s)
	w.breaks, w.gap = 0, ""
}
