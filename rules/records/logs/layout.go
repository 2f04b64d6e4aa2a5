// Package logs recognises how a log's lines are laid out, from what their
// headers have in common, and reads its entries as records.
package logs

import (
	"slices"
	"strings"
	"time"

	"filemill/rules/value"
)

// Options say how a log is read.
type Options struct {
	// Loose lets a level count in the message too.
	Loose bool
	// NotAfter is when the log was last written. It settles a missing year.
	NotAfter time.Time
	// DateOrder settles the stamps that read as well with the day first as with the month.
	DateOrder value.Order
	// Named says that the file is called a log, so a few lines with a time prove its layout.
	Named bool
	// Keys are names that the caller asks for. In an access log, one that ends the lines as key=value is a column.
	Keys []string
}

// Layout is how one log is written. It is safe for goroutines.
type Layout struct {
	options Options
	forms   []*form // the commonest first; none for logfmt
	schema  *value.Schema
	order   value.Order // of logfmt's dates
	// origin, if not 0, is the column for the rest of the first line, in a log
	// whose entries have their level and message on the second.
	origin  int
	request int      // in an access log, the first of the columns method, path, protocol and extra
	blocks  bool     // see block.go
	keys    []string // the last columns; see extra.go
}

const (
	maxSample  = 600      // lines that a layout is learned from
	longSample = 16 << 10 // bytes past which a sample's last line was probably cut
)

// Detect learns the layout from the start of a file, of which 64 KB is plenty.
// It reports false for text that is not a log.
func Detect(sample string, o Options) (*Layout, bool) {
	lines := sampleLines(sample)
	if order, ok := detectPairs(lines, o); ok {
		return &Layout{options: o, order: order}, true
	}
	if l := blockLayout(lines, o); l != nil {
		return l, true
	}
	for _, learn := range []func([]string) []*form{o.standardForms, o.timedForms, o.roughlyTimedForms, untimedForms} {
		if l := newLayout(learn(lines), lines, o); l != nil && (l.findLevelsBelow(lines) || l.explains(lines)) {
			l.addKeys(lines)
			return l, true
		}
	}
	if o.Loose && slices.ContainsFunc(lines, func(line string) bool { return looseLevel("", line) != "" }) {
		return newLayout([]*form{{}}, lines, o), true
	}
	return nil, false
}

func sampleLines(sample string) []string {
	if end := strings.LastIndexByte(sample, '\n'); end > 0 && len(sample) > longSample {
		sample = sample[:end]
	}
	var lines []string
	for line := range strings.Lines(WithoutColor(sample)) {
		// Indented lines are mostly those of traces, and say nothing of headers.
		if line = trimEnd(withPlainSpaces(trimEnd(line))); line != "" && blanksEnd(line, 0) <= maxIndent && line[0] != '\t' {
			lines = append(lines, line)
		}
		if len(lines) == maxSample {
			break
		}
	}
	return lines
}

// newLayout gives the parts of the forms their columns.
func newLayout(forms []*form, lines []string, o Options) *Layout {
	if len(forms) == 0 {
		return nil
	}
	l := &Layout{options: o, forms: forms, schema: NewSchema()}
	for _, f := range forms {
		for i := range f.parts {
			p := &f.parts[i]
			if p.column = l.column(p.name); p.kind == aTag && p.column >= 0 {
				f.tag, f.pid = p.column, l.column("pid")
			}
			f.whole = f.whole || p.name != "" && p.column < 0 || f.pid < 0
		}
		if f.access && l.request == 0 {
			l.request = len(l.schema.Names)
			for _, name := range []string{"method", "path", "protocol", "extra"} {
				l.schema.Names = append(l.schema.Names, FreeName(name, l.schema.Names))
			}
		}
		if len(l.schema.Names) > maxColumns { // With no room for their columns, requests stay whole in the message.
			return newLayout(slices.DeleteFunc(forms, func(f *form) bool { return f.access }), lines, o)
		}
		stamps := f.stamps(lines)
		f.order = settleOrder(stamps, o)
		if i := slices.IndexFunc(f.parts, func(p part) bool { return p.kind == aStamp && p.shape.size == 0 }); f.access && i >= 0 && stamps != nil {
			f.parts[i].shape = shapeOf(stamps[0], 0)
		}
	}
	return l
}

func (l *Layout) column(name string) int {
	if i := slices.Index(l.schema.Names, name); i >= 0 || name == "" || len(l.schema.Names) == maxColumns {
		return i
	}
	l.schema.Names = append(l.schema.Names, name)
	return len(l.schema.Names) - 1
}

func (f *form) stamps(lines []string) []string {
	var stamps []string
	for _, line := range lines {
		var h header
		if f.scan(line, &h, len(f.parts)) != noFit && h.fields[dateColumn].to > 0 {
			stamps = append(stamps, h.fields[dateColumn].of(line))
		}
	}
	return stamps
}

// explains tells a log from a document that quotes a few lines of one, or has
// some lines that start with a time.
func (l *Layout) explains(lines []string) bool {
	counted := 0 // all lines but the indented ones of traces
	entries := 0
	dated := 0 // entries with both a day and a time
	full := 0  // entries with both a time and a level
	for _, line := range lines {
		var h header
		if l.scan(line, &h, len(l.forms[0].parts)) && !h.stray {
			entries++
			if stamp := h.fields[dateColumn].of(line); len(stamp) > len("15:04:05.000") && hasClock(stamp) && !LacksDay(stamp) {
				dated++
			}
			if h.level != "" && h.fields[dateColumn].to > 0 {
				full++
			}
		} else if isBlank(line[0]) {
			continue
		}
		counted++
	}
	named := l.options.Named
	if entries*2 > counted || full*4 >= counted || full >= 10 || named && dated > 1 {
		return true
	}
	// Fewer will do if the text opens with an entry.
	return l.Starts(lines[0]) && (entries >= 20 || full > 0 || named && (entries > 1 || dated > 0) || dated > 1 && dated*2 == counted)
}

// Schema returns the columns of every record: date, level, message, and then
// the header's other fields. It is nil for logfmt, whose records differ.
func (l *Layout) Schema() *value.Schema { return l.schema }

// Plain returns the layout of a log that has none: it knows only the lines
// that would be entries in any log.
func Plain(o Options) *Layout {
	return newLayout([]*form{{parts: []part{mark("\n")}, needed: 1}}, nil, o)
}

// IsKnown reports whether the layout has a place for the level, or is that of an
// access log or syslog, which have none. In any other, a level may have been missed.
func (l *Layout) IsKnown() bool {
	return l.forms == nil || l.origin > 0 || l.blocks || slices.ContainsFunc(l.forms, func(f *form) bool { return f.hasLevel() || f.access }) || l.IsSyslog()
}

// IsTimed reports whether most entries have a time.
func (l *Layout) IsTimed() bool {
	return l.forms == nil || slices.ContainsFunc(l.forms[0].parts, func(p part) bool { return p.isStamp() })
}

// MayBeSyslog is a quick test that some line of any log passes for which IsSyslog holds: it has a colon that may end a program's tag.
func MayBeSyslog(line string) bool {
	for i := range len(line) {
		if next := peek(line, i+1); line[i] == ':' && (next <= ' ' || next > '~') {
			return true
		}
	}
	return false
}

// IsSyslog reports whether most lines have a host and a program before their message.
func (l *Layout) IsSyslog() bool {
	return l.forms != nil && slices.ContainsFunc(l.forms[0].parts, func(p part) bool { return p.kind == aTag && p.name == "program" })
}
