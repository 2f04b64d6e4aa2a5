package codec

import (
	"encoding/xml"

	"filemill/rules/records/xmlscan"
)

// namespaces says what each prefix stands for at the element that started last.
type namespaces struct {
	byPrefix map[string]string
	hidden   []binding // what the open elements' declarations replaced
}

type binding struct {
	depth         int
	prefix, space string
}

// enter drops the declarations of the elements that have ended, and takes those of one that starts.
func (n *namespaces) enter(depth int, attributes []xmlscan.Attr) {
	for last := len(n.hidden) - 1; last >= 0 && n.hidden[last].depth >= depth; last-- {
		b := n.hidden[last]
		if n.byPrefix[b.prefix], n.hidden = b.space, n.hidden[:last]; b.space == b.prefix {
			delete(n.byPrefix, b.prefix)
		}
	}
	for _, a := range attributes {
		prefix := a.Name.Local
		if *a.Name == (xml.Name{Local: "xmlns"}) {
			prefix = ""
		} else if a.Name.Space != "xmlns" {
			continue
		}
		if n.byPrefix == nil {
			n.byPrefix = map[string]string{}
		}
		n.hidden = append(n.hidden, binding{depth, prefix, n.spaceOf(prefix)})
		n.byPrefix[prefix] = string(a.Value)
	}
}

// spaceOf returns the prefix itself if nothing declares it.
func (n *namespaces) spaceOf(prefix string) string {
	if space, ok := n.byPrefix[prefix]; ok {
		return space
	}
	return prefix
}

func (n *namespaces) ofElement(name *xml.Name) xml.Name {
	if name.Space == "xml" {
		return xml.Name{Space: "http://www.w3.org/XML/1998/namespace", Local: name.Local}
	}
	return xml.Name{Space: n.spaceOf(name.Space), Local: name.Local}
}

func (n *namespaces) ofAttribute(name *xml.Name) xml.Name {
	if name.Space == "" || name.Space == "xmlns" {
		return *name
	}
	return n.ofElement(name)
}
