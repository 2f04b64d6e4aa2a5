package doc

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// wordTree turns Word's paragraphs, runs and tables into those of HTML.
type wordTree struct {
	*wordStyles
	links   []relation
	cited   map[string]int // each note's number, by its kind and id
	within  *xmlNode       // the properties of the paragraph being read
	inCode  []bool         // for each open field, whether its code is being read, and not yet its result
	pending []*xmlNode     // text boxes, which follow the paragraph that holds them
}

func newWordTree(styles, numbering *xmlNode) *wordTree {
	return &wordTree{wordStyles: newWordStyles(styles, numbering), cited: make(map[string]int)}
}

// isGone reports whether an element's text is no part of the document: a
// tracked deletion, a second copy for older programs, or the prompt of a field that nobody filled in.
func isGone(n *xmlNode) bool {
	return n.name == "del" || n.name == "moveFrom" || n.name == "Fallback" || n.name == "rt" ||
		n.name == "tr" && n.find("trPr", "del") != nil || n.name == "sdt" && isPrompt(n)
}

// isPrompt reports whether a control shows only its prompt. One around rows or cells does not count, since the table needs those.
func isPrompt(control *xmlNode) bool {
	return control.on("sdtPr", "showingPlcHdr") && control.find("sdtContent", "tr") == nil && control.find("sdtContent", "tc") == nil
}

func (w *wordTree) blocks(parent *html.Node, from *xmlNode) {
	for _, n := range from.all() {
		switch {
		case isGone(n):
		case n.name == "p":
			w.paragraph(parent, n)
		case n.name == "sdt" && n.on("sdtPr", "showingPlcHdr") && n.find("sdtContent", "tc") != nil:
			add(parent, atom.Td)
		case n.name == "oMath" || n.name == "oMathPara":
			addText(add(parent, atom.P), officeMath(n))
		case n.name == "tbl":
			w.blocks(add(parent, atom.Table), n)
		case n.name == "tr":
			w.blocks(add(parent, atom.Tr), n)
		case n.name == "tc":
			w.blocks(add(parent, atom.Td, "colspan", n.val("tcPr", "gridSpan")), n)
		default:
			w.blocks(parent, n)
		}
	}
}

func (w *wordTree) paragraph(parent *html.Node, from *xmlNode) {
	p := element(atom.P)
	w.within, w.inCode = from.find("pPr"), nil
	w.runs(p, from)
	if p.FirstChild != nil {
		w.place(parent, p, from.find("pPr"))
	}
	boxes := w.pending
	w.pending = nil
	for _, box := range boxes {
		w.blocks(parent, box)
	}
}

func (w *wordTree) runs(parent *html.Node, from *xmlNode) {
	for _, n := range from.all() {
		switch {
		case isGone(n) || n.name == "pPr" || n.name == "r" && w.isHidden(n):
		case n.name == "fldChar":
			w.field(parent, n)
		case slices.Contains(w.inCode, true):
			if n.name != "t" {
				w.runs(parent, n)
			}
		case n.name == "t" && (w.look(from, w.within, "strike").on() || w.look(from, w.within, "dstrike").on()):
			addText(add(parent, atom.Del), w.shown(from, n.text))
		case n.name == "t":
			addText(styled(parent, from), w.shown(from, n.text))
		case n.name == "sym":
			addText(parent, symbol(n))
		case n.name == "oMath" || n.name == "oMathPara":
			addText(parent, afterText(parent, officeMath(n)))
		case n.name == "tab" || n.name == "ptab":
			addText(parent, "\t")
		case n.name == "br" || n.name == "cr":
			add(parent, atom.Br)
		case n.name == "noBreakHyphen":
			addText(parent, "-")
		case n.name == "footnoteReference" || n.name == "endnoteReference":
			number := len(w.cited) + 1
			w.cited[n.name+n.attr("id")] = number
			addText(parent, "["+strconv.Itoa(number)+"]")
		case n.name == "txbxContent":
			w.pending = append(w.pending, n)
		case n.name == "hyperlink":
			w.runs(w.link(parent, n.attr("id")), n)
		default:
			w.runs(parent, n)
		}
	}
}

// field follows the marks around a field. What a field inside another's code comes to is not shown.
func (w *wordTree) field(parent *html.Node, mark *xmlNode) {
	switch last := len(w.inCode) - 1; {
	case mark.attr("fldCharType") == "begin":
		if text := formField(mark.find("ffData")); text != "" {
			addText(parent, text)
		}
		w.inCode = append(w.inCode, true)
	case last < 0:
	case mark.attr("fldCharType") == "separate":
		w.inCode[last] = false
	default:
		w.inCode = w.inCode[:last]
	}
}

func (w *wordTree) isHidden(run *xmlNode) bool { return w.look(run, w.within, "vanish").on() }

// shown returns a run's text as its font and its height on the line make it.
func (w *wordTree) shown(run *xmlNode, text string) string {
	if font := strings.ToLower(run.find("rPr", "rFonts").attr("ascii")); font == "symbol" || strings.Contains(font, "dings") {
		text = strings.Map(func(c rune) rune { return inFont(font, c) }, text)
	}
	switch w.look(run, w.within, "vertAlign").val() {
	case "superscript":
		return raised.spell(text)
	case "subscript":
		return lowered.spell(text)
	}
	return text
}

// afterText returns a formula with the space that keeps it from joining a number at the end of parent.
func afterText(parent *html.Node, formula string) string {
	last := parent
	for last.LastChild != nil {
		last = last.LastChild
	}
	if last.Type != html.TextNode {
		return formula
	}
	return beside(last.Data, formula, true)[len(last.Data):]
}

// styled returns the element in parent that takes a run's text.
func styled(parent *html.Node, run *xmlNode) *html.Node {
	if run.on("rPr", "b") {
		parent = extend(parent, atom.Strong)
	}
	if run.on("rPr", "i") {
		parent = extend(parent, atom.Em)
	}
	return parent
}

// extend returns parent's last element if it is an a, else a new one.
func extend(parent *html.Node, a atom.Atom) *html.Node {
	if last := parent.LastChild; last != nil && last.DataAtom == a {
		return last
	}
	return add(parent, a)
}

func (w *wordTree) link(parent *html.Node, id string) *html.Node {
	for _, r := range w.links {
		if r.id == id {
			return add(parent, atom.A, "href", r.target)
		}
	}
	return parent
}

// margins adds page headers or footers, each text once.
func (w *wordTree) margins(root *html.Node, d *docxFile, parts []string) {
	seen := make(map[string]bool)
	for _, name := range parts {
		margin := element(atom.Div)
		w.blocks(margin, d.part(name))
		if text := plainText(margin); !seen[text] {
			seen[text] = true
			root.AppendChild(margin)
		}
	}
}

// notes adds the footnotes and endnotes that the body refers to, under their numbers.
func (w *wordTree) notes(root *html.Node, parts ...*xmlNode) {
	for _, part := range parts {
		for _, n := range part.all() {
			number, ok := w.cited[n.name+"Reference"+n.attr("id")]
			if !ok {
				continue
			}
			note := add(root, atom.Div)
			w.blocks(note, n)
			if p := note.FirstChild; p != nil {
				label(p, "["+strconv.Itoa(number)+"] ")
			}
		}
	}
}
