package doc

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxDepth bounds the nesting of a DOCX's XML.
const maxDepth = 200

// xmlNode is an element of a DOCX, by its name without the namespace. A nil one is empty.
type xmlNode struct {
	name     string
	attrs    []xml.Attr
	text     string
	children []*xmlNode
}

// find returns the first element along path.
func (n *xmlNode) find(path ...string) *xmlNode {
	for _, name := range path {
		i := slices.IndexFunc(n.all(), func(c *xmlNode) bool { return c.name == name })
		if i < 0 {
			return nil
		}
		n = n.children[i]
	}
	return n
}

func (n *xmlNode) all() []*xmlNode {
	if n == nil {
		return nil
	}
	return n.children
}

func (n *xmlNode) attr(name string) string {
	if n != nil {
		for _, a := range n.attrs {
			if a.Name.Local == name {
				return a.Value
			}
		}
	}
	return ""
}

// val returns the value of the element along path.
func (n *xmlNode) val(path ...string) string { return n.find(path...).attr("val") }

// on reports whether the switch along path is there and not turned off.
func (n *xmlNode) on(path ...string) bool {
	v := n.val(path...)
	return n.find(path...) != nil && v != "0" && v != "false" && v != "off"
}

// parseXML returns the root element of r.
func parseXML(r io.Reader) (*xmlNode, error) {
	top := &xmlNode{}
	stack := []*xmlNode{top}
	for dec := xml.NewDecoder(r); ; {
		token, err := dec.Token()
		if errors.Is(err, io.EOF) && len(top.children) > 0 {
			return top.children[0], nil
		}
		if err != nil {
			return nil, err
		}
		switch n := stack[len(stack)-1]; token := token.(type) {
		case xml.StartElement:
			if len(stack) > maxDepth {
				return nil, fmt.Errorf("it is nested more than %d deep", maxDepth)
			}
			child := &xmlNode{name: token.Name.Local, attrs: token.Attr}
			n.children, stack = append(n.children, child), append(stack, child)
		case xml.EndElement:
			stack = stack[:len(stack)-1]
		case xml.CharData:
			if n.name == "t" {
				n.text += string(token)
			}
		}
	}
}

// docxFile reads the parts of one DOCX. The first fault stays in err.
type docxFile struct {
	parts map[string]*zip.File
	room  uint64
	err   error
}

// part returns the root of the named part, or nil if there is none.
func (d *docxFile) part(name string) *xmlNode {
	f := d.parts[strings.ToLower(name)]
	if f == nil || d.err != nil {
		return nil
	}
	if f.UncompressedSize64 > d.room { // archive/zip refuses to unpack more than an entry declares.
		d.err = tooLarge("the DOCX's text, once unpacked,", maxMarkup)
		return nil
	}
	d.room -= f.UncompressedSize64
	var root *xmlNode
	r, err := f.Open()
	if err == nil {
		root, err = parseXML(r)
		_ = r.Close() // It was only read.
	}
	if err != nil {
		d.err = fmt.Errorf("the DOCX is damaged in %s: %w", name, err)
	}
	return root
}

// relation is a link from one part to another, or to a web address.
type relation struct{ id, kind, target string }

func (d *docxFile) relations(of string) []relation {
	var found []relation
	dir, name := path.Split(of)
	for _, n := range d.part(dir + "_rels/" + name + ".rels").all() {
		target := n.attr("Target")
		if n.attr("TargetMode") != "External" {
			if !path.IsAbs(target) {
				target = path.Join("/", dir, target)
			}
			target = target[1:]
		}
		found = append(found, relation{n.attr("Id"), path.Base(n.attr("Type")), target})
	}
	return found
}

// targets returns where the relations of one kind lead, in the order of their names.
func targets(relations []relation, kind string) []string {
	var names []string
	for _, r := range relations {
		if r.kind == kind {
			names = append(names, r.target)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func openDOCX(f *io.SectionReader) (*docxFile, error) {
	archive, err := zip.NewReader(f, f.Size())
	if err != nil {
		var head [4]byte
		if _, _ = f.ReadAt(head[:], 0); string(head[:]) == "\xd0\xcf\x11\xe0" {
			return nil, errors.New("the DOCX has a password, or is an old .doc file: save it again as .docx, without one")
		}
		return nil, fmt.Errorf("the file is not a DOCX, or is cut short: %w", err)
	}
	d := &docxFile{parts: make(map[string]*zip.File), room: maxMarkup}
	for _, part := range archive.File {
		d.parts[strings.ToLower(part.Name)] = part
	}
	return d, nil
}

// readDOCX returns the headers, the body, the notes and the footers, in that order.
func readDOCX(f *io.SectionReader) (*html.Node, error) {
	d, err := openDOCX(f)
	if err != nil {
		return nil, err
	}
	main := append(targets(d.relations(""), "officeDocument"), "word/document.xml")[0]
	body := d.part(main).find("body")
	if body == nil && d.err == nil {
		return nil, errors.New("the file is a zip archive with no Word document in it")
	}
	relations := d.relations(main)
	related := func(kind string) *xmlNode { return d.part(append(targets(relations, kind), "")[0]) }
	w := newWordTree(related("styles"), related("numbering"))
	root := element(atom.Div, spacesCount, "")
	w.margins(root, d, targets(relations, "header"))
	w.links = relations
	w.blocks(root, body)
	w.links = nil
	w.notes(root, related("footnotes"), related("endnotes"))
	w.margins(root, d, targets(relations, "footer"))
	return root, d.err
}
