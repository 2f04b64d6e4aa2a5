package logs

import (
	"slices"
	"strings"

	"filemill/rules/value"
)

// The columns that every layout has, and the most that one may have.
const (
	dateColumn = iota
	levelColumn
	messageColumn
	maxColumns = 24
)

// mainColumns names the columns that every layout has.
var mainColumns = [...]string{"date", "level", "message"}

// NewSchema returns the columns date, level and message, and then the further ones.
func NewSchema(further ...string) *value.Schema {
	return &value.Schema{Names: slices.Concat(mainColumns[:], further)}
}

// form is one way in which a log's headers are written.
type form struct {
	parts    []part
	needed   int // a line starts an entry if it has this many of the parts
	indent   int // the blanks that may come before a header
	order    value.Order
	tag, pid int  // the columns into which a tag is parted, if the form has one
	access   bool // the message is a request
	whole    bool // the message is the whole line: free text comes before the time, or a field has no column
}

func (f *form) hasLevel() bool { return levelIndex(f.parts) >= 0 }

// hasWordsBeforeLevel reports whether bare words, of which a line may have more, stand between the time and the level.
func (f *form) hasWordsBeforeLevel() bool {
	level := levelIndex(f.parts)
	return level > f.needed && slices.ContainsFunc(f.parts[f.needed:level], func(p part) bool { return p.kind == aWord && p.refuses == 0 && p.name != "pid" })
}

// header is what was found at the start of a line.
type header struct {
	fields  [maxColumns]span
	level   string
	levelAt span // of a level that is one of the known ones
	message int  // where it starts
	form    *form
	stray   bool // it fits no form, and does not begin with its time
	indent  int  // blanks that are allowed before it, beyond the form's own
}

// fit says how much of a form a line has.
type fit uint8

const (
	noFit   fit = iota
	oddFit      // the time, but not the rest up to the level
	partFit     // not all the fields, and no level so far
	goodFit     // an entry, perhaps without some fields
)

// scan fills h, which must be empty, by matching line against f.parts[:last].
func (f *form) scan(line string, h *header, last int) fit {
	at := blanksEnd(line, 0)
	if at > f.indent+h.indent {
		return noFit
	}
	h.form = f
	for i := range f.parts[:last] {
		p := &f.parts[i]
		var end int
		switch {
		case p.kind == aStamp && p.text == "": // the commonest part, spared a call
			if end = p.shape.stampEnd(line, at); end >= 0 {
				h.fields[dateColumn] = span{at, end}
			}
		case p.isLevel():
			end = f.takeLevel(i, line, at, h)
		default:
			var found span
			if found, end = p.scan(line, at); end >= 0 && p.column >= 0 {
				h.fields[p.column] = found
				if p.refuses != 0 && p.refuses.fit(found.of(line)) {
					h.fields[p.column], end = span{}, -1
				}
			}
		}
		switch {
		case end >= 0:
			if at = blanksEnd(line, end); !p.unproven {
				h.message = at
			}
		case p.optional:
		case i < f.needed:
			return noFit
		default:
			return f.stopAt(i, h)
		}
	}
	return goodFit
}

func (f *form) takeLevel(i int, line string, at int, h *header) int {
	level, end := f.parts[i].level(line, at)
	if end < 0 {
		level, end = f.customLevel(i, line, at)
	} else {
		h.levelAt = span{at, end}
	}
	if end >= 0 {
		h.level = level
	}
	return end
}

// customLevel takes a word in capitals that a program has for a level of its own,
// if it stands in the place of part i and the next part of the header follows it.
func (f *form) customLevel(i int, line string, at int) (string, int) {
	if f.parts[i].kind != aLevel || i < f.needed || i+1 == len(f.parts) || f.parts[i+1].kind == aWord {
		return "", -1
	}
	end := wordEnd(line, at)
	if _, after := f.parts[i+1].scan(line, blanksEnd(line, end)); after < 0 || end-at < 3 || !isCapitals(line[at:end]) {
		return "", -1
	}
	return line[at:end], end
}

// stopAt ends a header that lacks part i. Unproven fields just before that part
// go back to the message.
func (f *form) stopAt(i int, h *header) fit {
	for c, field := range h.fields {
		if field.from >= h.message {
			h.fields[c] = span{}
		}
	}
	for _, p := range f.parts[i:] {
		if p.isRequiredLevel() || f.access && p.column == messageColumn {
			return oddFit
		}
	}
	if h.level == "" && !f.access {
		return partFit
	}
	return goodFit
}

// splitRequest fills the three columns after column with the method, path and
// protocol of an access log's request.
func splitRequest(line string, h *header, column int) {
	request := h.fields[messageColumn]
	text := request.of(line)
	first, last := strings.IndexByte(text, ' '), strings.LastIndexByte(text, ' ')
	if first < last && isCapitals(text[:first]) {
		h.fields[column] = span{request.from, request.from + first}
		h.fields[column+1] = span{request.from + first + 1, request.from + last}
		h.fields[column+2] = span{request.from + last + 1, request.to}
	}
}
