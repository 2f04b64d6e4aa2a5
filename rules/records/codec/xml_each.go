package codec

import (
	"fmt"
	"slices"
	"strings"

	"filemill/rules/slip"
)

// xmlKind is a kind of file whose records are known, however few of them one file has.
type xmlKind struct {
	each    string
	lists   []string // children that are always lists
	objects []string // children that are always one object; a second one is numbered
}

func (o *Outline) kind() xmlKind {
	switch root := o.root(); {
	case root.Local == "testsuites" || root.Local == "testsuite":
		return xmlKind{each: "testcase", objects: []string{"failure", "error", "skipped"}}
	case root.Local == "rss" || root.Local == "RDF" && root.element.has("channel"):
		return xmlKind{each: "item", lists: []string{"category"}}
	case root.Local == "feed" && (root.Space == "http://www.w3.org/2005/Atom" || root.element.has("entry")):
		return xmlKind{each: "entry", lists: []string{"category", "link", "author"}}
	case root.Local == "urlset":
		return xmlKind{each: "url"}
	case root.Local == "sitemapindex":
		return xmlKind{each: "sitemap"}
	}
	return xmlKind{}
}

// promised returns those of the kind's objects that the job names. They are columns even
// in a file that has none of them, so a check for failures is not taken for a misspelt one.
func (o *Outline) promised(paths []string) []string {
	kind := o.kind()
	return slices.DeleteFunc(kind.objects, func(key string) bool {
		return !strings.EqualFold(o.recordName(), kind.each) ||
			!slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(strings.ToLower(path)+".", key+".") })
	})
}

// has reports whether a column's name leads into one of e's parts.
func (e *element) has(name string) bool {
	name, _, _ = strings.Cut(name, ".")
	return slices.ContainsFunc(e.parts, func(p *part) bool { return strings.EqualFold(p.key, name) })
}

// chooseRecords settles which elements are the records.
func (o *Outline) chooseRecords(options Options) error {
	switch {
	case options.Each != "":
		return o.takeNamed(options.Each)
	case o.kind().each != "":
		o.each = []string{o.kind().each}
	default:
		o.guessRecords(options.Names)
	}
	return nil
}

// takeNamed takes the elements that the option each names. A file may have none, as a feed may have
// no items, but a name that looks misspelt is a fault.
func (o *Outline) takeNamed(each string) error {
	for _, name := range strings.FieldsFunc(each, func(r rune) bool { return r == '/' }) {
		choices := strings.Split(name, "|")
		for i, choice := range choices {
			choices[i] = strings.TrimSpace(choice[strings.IndexByte(choice, ':')+1:])
		}
		o.each = append(o.each, strings.Join(choices, "|"))
	}
	if len(o.each) == 0 {
		return fmt.Errorf("each: %q names no element", each)
	}
	var names []string
	for _, e := range o.elements {
		names = append(names, e.name.Local)
	}
	name := o.recordName()
	near := slices.IndexFunc(names, func(other string) bool { // Short names are one letter apart by chance, as line and link are.
		return len(name) > 4 && !isListOf(other, name) && slip.Distance([]rune(strings.ToLower(name)), []rune(strings.ToLower(other))) == 1
	})
	if near >= 0 && len(o.records()) == 0 {
		return fmt.Errorf("each: there is no element <%s> (did you mean %q?)", name, names[near])
	}
	o.doubt = fmt.Sprintf("it has no <%s>, and so no records (the elements are %s)", each, shortList(names))
	return nil
}

// isOneOf reports whether an element's name is among choices, such as failure|error.
func isOneOf(name, choices string) bool {
	for choice := range strings.SplitSeq(choices, "|") {
		if strings.EqualFold(name, choice) {
			return true
		}
	}
	return false
}

// guessRecords goes down through the elements that only wrap another. A list that it meets there is the records.
// Any other choice leaves something out, or may differ in the next file, and so comes with a doubt.
func (o *Outline) guessRecords(asked []string) {
	at := o.root()
	o.each = []string{"", at.Local}
	if len(at.element.parts) == 0 && !at.hasText {
		o.each = []string{"", ""} // An empty list.
		return
	}
	for !at.repeats && len(at.element.children) == 1 && len(o.each) < maxDepth {
		child := at.element.children[0]
		isItem := child.repeats || isListOf(at.Local, child.Local)
		if !isItem && !child.nested || child.element == at.element {
			break
		}
		if at, o.each = child, append(o.each, child.Local); isItem {
			return
		}
	}
	if at.repeats {
		return
	}
	parent, list := likeliestList(at.element)
	lacks := func(e *element) bool {
		return slices.ContainsFunc(asked, func(name string) bool { return at.element.has(name) && !e.has(name) })
	}
	serves := func(e *element) bool {
		return slices.ContainsFunc(asked, func(name string) bool { return e.has(name) && !at.element.has(name) })
	}
	switch {
	case list != nil && (!lacks(list.element) || serves(list.element)):
		o.each = []string{parent.name.Local, list.Local}
		o.doubt = fmt.Sprintf("it is read as a record for each <%s>, and what lies beside those is left out; set each: %[1]s to confirm that, or each: %s for one record", list.Local, at.Local)
	case list == nil && (len(at.element.children) == 0 || slices.ContainsFunc(at.element.children, func(p *part) bool { return p.nested })):
		o.doubt = fmt.Sprintf("it has no list, so <%s> is read as one record; set each to confirm that, or to name another element", at.Local)
	}
}

// likeliestList returns the most frequent child with parts that repeats, or is named as an item, below e. It does not look inside those.
func likeliestList(e *element) (parent *element, list *part) {
	queue, seen := []*element{e}, map[*element]bool{e: true}
	for i := 0; i < len(queue); i++ {
		for _, p := range queue[i].children {
			switch {
			case !p.nested:
			case p.repeats || isListOf(queue[i].name.Local, p.Local):
				if list == nil || p.count > list.count {
					parent, list = queue[i], p
				}
			case !seen[p.element]:
				seen[p.element], queue = true, append(queue, p.element)
			}
		}
	}
	return parent, list
}

// isListOf reports whether an element is named as a list of another: orders, OrderList or ArrayOfOrder.
func isListOf(list, item string) bool {
	list, item = strings.ToLower(list), strings.ToLower(item)
	return slices.Contains([]string{item + "s", item + "es", strings.TrimSuffix(item, "y") + "ies", item + "list", item + "_list", item + "set", "arrayof" + item}, list)
}

// shortList joins names for a message, and leaves out all but the first few.
func shortList(names []string) string {
	const shown = 12
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}
