package codec

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"filemill/rules/records/stream"
	"filemill/rules/records/xmlscan"
	"filemill/rules/value"
)

// textKey names the text of an element that also has attributes or children.
const textKey = "text"

// usualParts is how many attributes and children there is room for at first.
const usualParts = 16

func isXMLExtension(ext string) bool { return ext == "xml" || ext == "rss" || ext == "atom" }

// isXML reports whether a file whose extension names no other format is XML.
func (f *file) isXML() bool {
	text := strings.TrimSpace(f.head.text)
	switch {
	case isXMLExtension(f.ext):
		return true
	case f.documentKind() != "" || len(text) < 2 || text[0] != '<':
		return false
	}
	return xmlDeclaration(text) != "" ||
		f.ext == "" && unicode.IsLetter(rune(text[1])) && (strings.Contains(text, "</") || strings.Contains(text, "/>"))
}

// openXML reads the file twice: for its Outline, unless that is given, and then for its records.
func (f *file) openXML() stream.Source {
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		outline := f.Outline
		if outline == nil {
			outline = f.survey(ctx)
		}
		if outline.fault != nil {
			return outline.fault
		}
		if outline.doubt != "" && f.Each == "" {
			f.warn("each_guessed", "%s", outline.doubt)
		}
		return stream.Serial(ctx, sink, stream.Header{}, func(emit stream.Emit) error {
			r := &xmlReader{each: outline.each, names: f.Paths, promised: outline.promised(f.Paths)}
			r.open = []*node{{part: &part{element: outline.top}}}
			json := newJSONReader(f)
			err := stream.Ahead(func(put stream.Put[xmlRecord]) error {
				r.put = put
				return f.scanXML(ctx, r.take)
			}, func(x *xmlRecord) error {
				if json.spare = nil; !json.readLine(x.json, x.line) {
					return json.err()
				}
				json.record.Text = x.source
				return emit(&json.record)
			})
			if err == nil && r.records == 0 && f.Each != "" {
				f.warn("field_not_found", "%s", outline.doubt)
			}
			return err
		})
	})
}

// xmlRecord is a record written as JSON, with the XML that it was made from.
type xmlRecord struct {
	json, source string
	line         int
}

// node is one element of the file.
type node struct {
	*part
	members  []member // its attributes and its children; outside a record, only those that a record may get
	from, to int      // where its text, with that of its children, lies in xmlReader.text
	isMixed  bool     // some of that text is its own
}

// member is an attribute's value, or a child.
type member struct {
	*part
	text  string
	child *node
}

// xmlReader makes records of elements. It goes through JSON, so that both formats give the same records.
type xmlReader struct {
	each, names []string
	promised    []string // columns that are null in a record that lacks them
	put         stream.Put[xmlRecord]
	records     int

	open   []*node // the file, and the elements that have not ended
	record *node   // nil between records
	nodes  []*node // made for earlier records, to serve again
	used   int     // of nodes, by this record
	ready  xmlRecord
	line   int
	text   []byte
	out    []byte
}

func (r *xmlReader) take(s *xmlScanner) error {
	switch in := r.open[len(r.open)-1]; s.Kind {
	case xmlscan.Start:
		p := in.element.byName[partName{Name: s.spaces.ofElement(s.Name)}]
		if p == nil {
			return ErrChanged
		}
		n := r.newNode(p)
		for _, a := range s.Attr {
			if p := n.element.byName[partName{s.spaces.ofAttribute(a.Name), true}]; p != nil {
				n.members = append(n.members, member{part: p, text: string(a.Value)})
			}
		}
		r.open = append(r.open, n)
		if r.record != nil {
			in.members = append(in.members, member{part: n.part, child: n})
		} else {
			r.text = r.text[:0]
			if r.isRecord() {
				r.record, r.line = n, s.line
			}
		}
		n.from = len(r.text)
	case xmlscan.Text:
		if r.record != nil || !in.nested {
			r.text, in.isMixed = append(r.text, s.Text...), in.isMixed || len(bytes.TrimSpace(s.Text)) > 0
		}
	case xmlscan.End:
		r.open, in.to = r.open[:len(r.open)-1], len(r.text)
		if in == r.record {
			return r.emitRecord(s.release())
		}
		// A plain element outside the records, such as channel.title, is kept for them if the job names it.
		if parent := r.open[len(r.open)-1]; r.record == nil && !in.nested && !in.repeats && r.isAsked(parent.Local+"."+in.key) {
			parent.members = append(parent.members, member{part: &part{key: in.key}, text: string(r.textOf(in))})
		}
	}
	if r.record == nil {
		s.release()
	}
	return nil
}

func (r *xmlReader) newNode(p *part) *node {
	if r.record == nil {
		return &node{part: p, members: make([]member, 0, min(len(p.element.parts), usualParts))}
	}
	if r.used == len(r.nodes) {
		r.nodes = append(r.nodes, &node{})
	}
	n := r.nodes[r.used]
	*n, r.used = node{part: p}, r.used+1
	return n
}

// isRecord reports whether the open elements end in each. The file itself has the empty name.
func (r *xmlReader) isRecord() bool {
	return len(r.open) >= len(r.each) &&
		slices.EqualFunc(r.open[len(r.open)-len(r.each):], r.each, func(n *node, name string) bool { return isOneOf(n.Local, name) })
}

func (r *xmlReader) isAsked(name string) bool {
	return slices.ContainsFunc(r.names, func(asked string) bool { return strings.EqualFold(asked, name) })
}

func (r *xmlReader) textOf(n *node) []byte { return bytes.TrimSpace(r.text[n.from:n.to]) }

// emitRecord adds to the record an object for each element around it. Of two with one name, the nearer counts.
func (r *xmlReader) emitRecord(source []byte) error {
	for _, key := range r.promised {
		if !slices.ContainsFunc(r.record.members, func(m member) bool { return m.key == key }) {
			r.record.members = append(r.record.members, member{part: &part{key: key, isObject: true}})
		}
	}
	around := len(r.record.members)
	for _, n := range slices.Backward(r.open) {
		if len(n.members) > 0 && !slices.ContainsFunc(r.record.members[around:], func(m member) bool { return m.key == n.Local }) {
			r.record.members = append(r.record.members, member{part: &part{key: n.Local, isObject: true}, child: &node{part: &part{}, members: n.members}})
		}
	}
	r.out = make([]byte, 0, len(r.out)) // The values are views into it.
	if r.object(r.record); len(r.out) > 4*xmlLimit {
		return atLine(r.line, "the record's text, with that of each child, is over the limit of %d MB", 4*xmlLimit>>20)
	}
	r.record, r.records, r.used = nil, r.records+1, 0
	r.ready = xmlRecord{stream.View(r.out), stream.View(source), r.line}
	return r.put(&r.ready, len(r.out)+len(source))
}

func (r *xmlReader) object(n *node) {
	if len(r.out) > 4*xmlLimit { // Mixed text is written once for each level.
		return
	}
	keys, groups := make([]string, 0, usualParts), make([][]member, 0, usualParts)
	var lists map[*part]int // by their index in groups
	for i, m := range n.members {
		if at, ok := lists[m.part]; ok {
			groups[at] = append(groups[at], m)
			continue
		}
		if m.isList {
			if lists == nil {
				lists = map[*part]int{}
			}
			lists[m.part] = len(groups)
		}
		keys, groups = append(keys, m.key), append(groups, n.members[i:i+1:i+1])
	}
	for _, group := range groups {
		if p := group[0].part; p.isSpread {
			for _, attribute := range p.element.parts {
				keys, groups = append(keys, p.key+"."+attribute.key), append(groups, attributeOf(group, attribute))
			}
		}
	}
	if n.isMixed || n.element != nil && len(n.element.children) == 0 && (n.hasText || len(keys) == 0) {
		keys, groups = append(keys, textKey), append(groups, []member{{part: &part{}, child: n}})
	}
	value.NumberRepeats(keys)
	r.out = append(r.out, '{')
	for i, group := range groups {
		if i > 0 {
			r.out = append(r.out, ',')
		}
		r.out, _ = jsontext.AppendQuote(r.out, keys[i]) // It fails only for invalid UTF-8, which was refused.
		r.out = append(r.out, ':')
		r.values(group)
	}
	r.out = append(r.out, '}')
}

// attributeOf returns one attribute of each child, empty where it has none.
func attributeOf(children []member, attribute *part) []member {
	values, shape := make([]member, len(children)), &part{isList: children[0].isList}
	for i, m := range children {
		values[i].part = shape
		if at := slices.IndexFunc(m.child.members, func(a member) bool { return a.part == attribute }); at >= 0 {
			values[i].text = m.child.members[at].text
		}
	}
	return values
}

func (r *xmlReader) values(group []member) {
	if group[0].isList {
		r.out = append(r.out, '[')
	}
	for i, m := range group {
		if i > 0 {
			r.out = append(r.out, ',')
		}
		switch {
		case m.child == nil && m.isObject:
			r.out = append(r.out, "null"...)
		case m.child == nil:
			r.out, _ = jsontext.AppendQuote(r.out, m.text)
		case m.isObject:
			r.object(m.child)
		default:
			r.out, _ = jsontext.AppendQuote(r.out, r.textOf(m.child))
		}
	}
	if group[0].isList {
		r.out = append(r.out, ']')
	}
}
