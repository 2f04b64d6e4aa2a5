package doc

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// listLevels is how deep Word's lists go.
const listLevels = 9

// maxBasedOn ends the search through styles that are based on each other in a circle.
const maxBasedOn = 16

// wordStyles knows which paragraphs are headings or list items, and counts the items.
type wordStyles struct {
	styles map[string]*xmlNode
	lists  map[string]*xmlNode // a list's levels, by its number
	counts map[string]*[listLevels]int
}

func newWordStyles(styles, numbering *xmlNode) *wordStyles {
	s := &wordStyles{map[string]*xmlNode{}, map[string]*xmlNode{}, map[string]*[listLevels]int{}}
	for _, n := range styles.all() {
		if n.name == "style" {
			s.styles[n.attr("styleId")] = n
		}
	}
	abstract := make(map[string]*xmlNode)
	for _, n := range numbering.all() {
		switch n.name {
		case "abstractNum":
			abstract[n.attr("abstractNumId")] = n
		case "num":
			s.lists[n.attr("numId")] = abstract[n.val("abstractNumId")]
		}
	}
	return s
}

// setting returns a paragraph's own value along path, or else its style's.
func (s *wordStyles) setting(properties *xmlNode, path ...string) string {
	v, style := properties.val(path...), s.styles[properties.val("pStyle")]
	for range maxBasedOn {
		if v != "" || style == nil {
			break
		}
		v, style = style.find("pPr").val(path...), s.styles[style.val("basedOn")]
	}
	return v
}

// look returns a run's own property of that name, or else its style's, or else that of its paragraph's style.
func (s *wordStyles) look(run, paragraph *xmlNode, name string) *xmlNode {
	found := run.find("rPr", name)
	for _, id := range [...]string{run.val("rPr", "rStyle"), paragraph.val("pStyle")} {
		style := s.styles[id]
		for hops := 0; found == nil && style != nil && hops < maxBasedOn; hops++ {
			found, style = style.find("rPr", name), s.styles[style.val("basedOn")]
		}
	}
	return found
}

// heading returns a paragraph's level from 1, or 0 for body text.
func (s *wordStyles) heading(properties *xmlNode) int {
	id := properties.val("pStyle")
	name := strings.ToLower(cmp.Or(s.styles[id].val("name"), id)) // A built-in style's name is English in every language.
	if name == "title" {
		return 1
	}
	if rest, ok := strings.CutPrefix(name, "heading"); ok {
		if level, err := strconv.Atoi(strings.TrimSpace(rest)); err == nil && level > 0 {
			return level
		}
	}
	if level, err := strconv.Atoi(s.setting(properties, "outlineLvl")); err == nil && level >= 0 && level < listLevels {
		return level + 1
	}
	return 0
}

// place puts the paragraph p into parent as a heading, a list item or itself.
func (s *wordStyles) place(parent, p *html.Node, properties *xmlNode) {
	if level := s.heading(properties); level > 0 {
		retag(p, [...]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}[min(level, 6)-1])
	} else if list := s.list(parent, properties); list != nil {
		retag(p, atom.Li)
		parent = list
	}
	parent.AppendChild(p)
}

// list returns the list in parent that a paragraph goes on or starts, or nil if it is no item.
func (s *wordStyles) list(parent *html.Node, properties *xmlNode) *html.Node {
	id := s.setting(properties, "numPr", "numId")
	depth, _ := strconv.Atoi(s.setting(properties, "numPr", "ilvl"))
	depth = min(max(depth, 0), listLevels-1)
	level := s.level(id, depth)
	kind := atom.Ol
	switch level.val("numFmt") {
	case "", "none":
		return nil
	case "bullet":
		kind = atom.Ul
	}
	start, _ := strconv.Atoi(cmp.Or(level.val("start"), "1"))
	number := start + s.count(id, depth)
	for ; depth > 0 && isList(parent.LastChild); depth-- {
		parent = parent.LastChild.LastChild
	}
	if last := parent.LastChild; isList(last) && last.DataAtom == kind && (kind == atom.Ul || number > start) {
		return last
	}
	return add(parent, kind, "start", strconv.Itoa(number))
}

func (s *wordStyles) level(id string, depth int) *xmlNode {
	for _, n := range s.lists[id].all() {
		if n.name == "lvl" && n.attr("ilvl") == strconv.Itoa(depth) {
			return n
		}
	}
	return nil
}

// count notes one more item, and returns how many came before it on its level.
func (s *wordStyles) count(id string, depth int) int {
	if s.counts[id] == nil {
		s.counts[id] = new([listLevels]int)
	}
	counts := s.counts[id]
	clear(counts[depth+1:])
	counts[depth]++
	return counts[depth] - 1
}

func isList(n *html.Node) bool { return n != nil && (n.DataAtom == atom.Ul || n.DataAtom == atom.Ol) }

// label puts text at the start of a paragraph, in place of any indent.
func label(p *html.Node, text string) {
	for n := range p.Descendants() {
		if n.Type == html.TextNode {
			if n.Data = strings.TrimLeft(n.Data, " \t"); n.Data != "" {
				break
			}
		}
	}
	p.InsertBefore(&html.Node{Type: html.TextNode, Data: text}, p.FirstChild)
}
