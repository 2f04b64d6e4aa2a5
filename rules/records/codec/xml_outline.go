package codec

import (
	"bytes"
	"context"
	"encoding/xml"
	"slices"
	"strings"

	"filemill/rules/records/xmlscan"
	"filemill/rules/value"
)

// maxXMLNames bounds the memory of an Outline.
const maxXMLNames = 100_000

// maxSpread bounds the attributes that become columns of every record, whether or not it has them.
const maxSpread = 100

// Outline is what a first reading shows of an XML file: which elements hold which, and which are its records.
// With it, a child has the same shape in every record, however few of it one record has.
type Outline struct {
	top      *element // stands for the file, and holds its root
	elements []*element
	each     []string // the name of the records, after those of any parents that they must have
	doubt    string   // a warning about the choice of each, or ""
	fault    error
}

// element stands for all the elements of one name.
type element struct {
	name     xml.Name
	parts    []*part // its attributes and children, as they first appear
	byName   map[partName]*part
	children []*part
}

type partName struct {
	xml.Name
	isAttribute bool
}

// part is an attribute or a child of an element.
type part struct {
	partName
	key     string   // its name in a record
	element *element // nil for an attribute
	count   int
	parent  int // the number of the last element that had it

	repeats  bool // some element has it twice
	nested   bool // some have attributes or children
	hasText  bool
	isList   bool
	isObject bool
	isSpread bool // it is its text, and its attributes stand beside it, as price and price.in
}

// IsXML reports whether a file of that name is read as XML, whatever it holds.
func (o Options) IsXML(name string) bool {
	return o.From == XML || o.From == "" && o.Elements && isXMLExtension(extension(name))
}

// Survey returns the Outline of an XML file, or nil if it cannot be opened. A fault is left to whoever reads the records.
func Survey(ctx context.Context, in Input, o Options) *Outline {
	f, err := newFile(in, o)
	if err != nil {
		return nil
	}
	return f.survey(ctx)
}

func (f *file) survey(ctx context.Context) *Outline {
	type opened struct {
		*part
		number int // counts the file's elements in order
	}
	o := &Outline{top: &element{byName: map[partName]*part{}}}
	elements, prefixes := map[xml.Name]*element{}, map[string]string{}
	open, number, names := []opened{{&part{element: o.top}, 1}}, 1, 0
	// meet notes that the open element has an attribute or a child.
	meet := func(in opened, name partName) *part {
		p := in.element.byName[name]
		if p == nil {
			p = &part{partName: name}
			in.element.byName[name], in.element.parts = p, append(in.element.parts, p)
			names++
		}
		in.nested = true
		p.repeats = p.repeats || p.parent == in.number
		p.parent = in.number
		p.count++
		return p
	}
	o.fault = f.scanXML(ctx, func(s *xmlScanner) error {
		s.release()
		switch in := open[len(open)-1]; s.Kind {
		case xmlscan.Start:
			name := s.spaces.ofElement(s.Name)
			p := meet(in, partName{Name: name})
			if p.element == nil {
				if elements[name] == nil {
					elements[name] = &element{name: name, byName: map[partName]*part{}}
					o.elements = append(o.elements, elements[name])
				}
				p.element, in.element.children = elements[name], append(in.element.children, p)
			}
			number++
			open = append(open, opened{p, number})
			for _, a := range s.Attr {
				if name := s.spaces.ofAttribute(a.Name); holdsData(name) {
					meet(opened{p, number}, partName{name, true})
				} else if a.Name.Space == "xmlns" && prefixes[string(a.Value)] == "" {
					prefixes[string(a.Value)], names = a.Name.Local, names+1
				}
			}
			if names > maxXMLNames {
				return atLine(s.line, "it has more than the limit of %d different names", maxXMLNames)
			}
		case xmlscan.End:
			open = open[:len(open)-1]
		case xmlscan.Text:
			in.hasText = in.hasText || len(bytes.TrimSpace(s.Text)) > 0
		}
		return nil
	})
	if o.fault == nil && len(o.top.children) == 0 {
		o.fault = atLine(1, "the file has no element, which is not valid XML")
	}
	if o.fault == nil {
		for _, e := range o.elements {
			e.nameParts(prefixes)
		}
		o.settleShapes(f.Options)
		o.fault = o.chooseRecords(f.Options)
	}
	return o
}

// nameParts leaves out a namespace's prefix, unless it tells two parts apart, as in link and atom_link.
func (e *element) nameParts(prefixes map[string]string) {
	uses := map[string]int{}
	for _, p := range e.parts {
		uses[p.Local]++
	}
	keys := make([]string, len(e.parts))
	for i, p := range e.parts {
		if keys[i] = p.Local; uses[p.Local] > 1 && p.Space != e.name.Space && prefixes[p.Space] != "" {
			keys[i] = prefixes[p.Space] + "_" + p.Local
		}
	}
	value.NumberRepeats(keys)
	for i, p := range e.parts {
		p.key = keys[i]
	}
}

// settleShapes makes a list of each child that repeats, and an object of each that has parts.
// The job and the kind of file may ask for those shapes where this file alone would not.
func (o *Outline) settleShapes(options Options) {
	kind := o.kind()
	for _, e := range o.elements {
		for _, p := range e.children {
			isKey := func(name string) bool { return strings.EqualFold(name, p.key) }
			inRecord := e.name.Local == kind.each
			single := inRecord && slices.ContainsFunc(kind.objects, isKey)
			p.isList = p.repeats && !single || inRecord && slices.ContainsFunc(kind.lists, isKey) || slices.ContainsFunc(options.Lists, isKey)
			bare, text, inside := askedOf(options.Paths, p.key)
			isTextWithAttributes := p.nested && p.hasText && len(p.element.children) == 0
			p.isSpread = isTextWithAttributes && len(p.element.parts) <= maxSpread && !single && bare && !text && !inside
			p.isObject = (p.nested || single || text) && !p.isSpread
		}
	}
}

// askedOf reports how the job names a child: by itself, for its text, or by a path that only an object has.
func askedOf(paths []string, key string) (bare, text, inside bool) {
	for _, path := range paths {
		steps := strings.Split(path, ".")
		at := slices.IndexFunc(steps, func(step string) bool { return strings.EqualFold(step, key) })
		switch rest := steps[at+1:]; {
		case at < 0:
		case len(rest) == 0:
			bare = true
		case strings.EqualFold(rest[len(rest)-1], textKey):
			text = true
		case at > 0 || len(rest) > 1:
			inside = true
		}
	}
	return bare, text, inside
}

// Unlike says how the records of o lack the shape that those of other have, or returns "".
// It compares only files with the same root. name is that of the other file.
func (o *Outline) Unlike(other *Outline, name string) string {
	if o.fault != nil || other.fault != nil || o.root().Name != other.root().Name {
		return ""
	}
	if mine, theirs := o.recordName(), other.recordName(); mine != theirs {
		if len(o.records()) == 0 || len(other.records()) == 0 {
			return ""
		}
		return "its records are its <" + mine + ">, but those of " + name + " are <" + theirs + ">: set each"
	}
	theirs := map[xml.Name]*element{}
	for _, e := range other.elements {
		theirs[e.name] = e
	}
	for _, e := range below(o.records()) {
		for _, p := range e.children {
			if theirs[e.name] == nil {
				break
			}
			switch q := theirs[e.name].byName[p.partName]; {
			case q == nil:
			case p.isList != q.isList:
				return p.key + " repeats in only one of this file and " + name + ", so it is a list in only one: set lists: [" + p.key + "]"
			case p.isObject != q.isObject && p.hasText && q.hasText:
				return p.key + " has attributes or children in only one of this file and " + name + ": name " + p.key + "." + textKey + " in fields, which both have"
			}
		}
	}
	return ""
}

func (o *Outline) root() *part        { return o.top.children[0] }
func (o *Outline) recordName() string { return o.each[len(o.each)-1] }

// records returns the elements that have the records' name.
func (o *Outline) records() []*element {
	return slices.DeleteFunc(slices.Clone(o.elements), func(e *element) bool { return !isOneOf(e.name.Local, o.recordName()) })
}

// below returns the elements and all that they hold, each once and the nearest first.
func below(elements []*element) []*element {
	seen := map[*element]bool{}
	for _, e := range elements {
		seen[e] = true
	}
	for i := 0; i < len(elements); i++ {
		for _, p := range elements[i].children {
			if !seen[p.element] {
				seen[p.element], elements = true, append(elements, p.element)
			}
		}
	}
	return elements
}
