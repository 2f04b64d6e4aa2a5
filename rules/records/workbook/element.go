package workbook

import (
	"bytes"
	"slices"
	"strconv"

	"filemill/rules/records/stream"
	"filemill/rules/records/xmlscan"
)

// elements reads the XML of the parts that are large. It keeps its first fault, and reads nothing after that.
type elements struct {
	*xmlscan.Scanner
	err   error
	width int    // the cells of the last row
	texts []byte // what keep has returned is a view into this, or into an earlier one
}

// nextIn moves to the next token of the element at that depth, and reports whether there is one.
func (e *elements) nextIn(depth int) bool {
	if e.err == nil {
		e.err = e.Next()
	}
	return e.err == nil && e.Depth() >= depth
}

// child moves to the start of the next child of the element at that depth, and reports whether there is one.
func (e *elements) child(depth int) bool {
	for e.nextIn(depth) {
		if e.Kind == xmlscan.Start && e.Depth() == depth+1 {
			return true
		}
	}
	return false
}

// text reads the element that has just started, and returns its own text.
func (e *elements) text() string {
	start := e.begin()
	for depth := e.Depth(); e.nextIn(depth); {
		if e.Kind == xmlscan.Text && e.Depth() == depth {
			e.texts = append(e.texts, e.Text...)
		}
	}
	return stream.View(e.texts[start:])
}

// keep returns a copy of text that lasts.
func (e *elements) keep(text []byte) string {
	start := e.begin()
	e.texts = append(e.texts, text...)
	return stream.View(e.texts[start:])
}

// begin returns where the next text will start. Texts share blocks, which saves an allocation for each.
func (e *elements) begin() int {
	const block = 4 << 10
	if len(e.texts) > block-256 || e.texts == nil {
		e.texts = make([]byte, 0, block)
	}
	return len(e.texts)
}

// number reads an attribute's value, which is 0 if it is empty.
func (e *elements) number(text []byte) int {
	if len(text) == 0 || e.err != nil {
		return 0
	}
	var n int
	n, e.err = strconv.Atoi(string(bytes.TrimSpace(text)))
	return n
}

func (e *elements) row(x *rowXML) {
	x.Number, x.Cells = 0, slices.Grow(x.Cells[:0], e.width)
	for _, a := range e.Attr {
		if a.Name.Local == "r" && a.Name.Space != "xmlns" {
			x.Number = e.number(a.Value)
		}
	}
	for depth := e.Depth(); e.child(depth); {
		if e.Name.Local == "c" {
			x.Cells = append(x.Cells, cellXML{})
			e.cell(&x.Cells[len(x.Cells)-1])
		}
	}
	e.width = len(x.Cells)
}

func (e *elements) cell(c *cellXML) {
	for _, a := range e.Attr {
		switch {
		case a.Name.Space == "xmlns":
		case a.Name.Local == "r":
			c.Ref = e.keep(a.Value)
		case a.Name.Local == "t":
			c.Type = e.keep(a.Value)
		case a.Name.Local == "s":
			c.Style = e.number(a.Value)
		}
	}
	for depth := e.Depth(); e.child(depth); {
		switch e.Name.Local {
		case "v":
			c.Value = e.text()
		case "f":
			c.Formula = &formulaXML{Type: e.attribute("t"), Ref: e.attribute("ref")}
		case "is":
			c.IsInline = true
			e.richText(&c.Inline)
		}
	}
}

func (e *elements) attribute(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return e.keep(a.Value)
		}
	}
	return ""
}

// richText leaves out the phonetic guides of Japanese text.
func (e *elements) richText(into *string) {
	var plain string
	var runs []byte
	for depth := e.Depth(); e.child(depth); {
		switch e.Name.Local {
		case "t":
			plain = unescape(e.text())
		case "r":
			for e.child(depth + 1) {
				if e.Name.Local == "t" {
					runs = append(runs, unescape(e.text())...)
				}
			}
		}
	}
	*into = plain + stream.View(runs)
}
