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
}

// Layout is how one log is written. It is safe for goroutines.
type Layout struct {
	options Options
	forms   []*form // the commonest first; none for logfmt
	schema  *value.Schema
	order   value.Order // of logfmt's dates
	// origin, if not 0, is the column for the rest of the first line, in a log
	// whose entries have their level and message on the second.
	origin int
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
	for _, learn := range []func([]string) []*form{standardForms, timedForms, roughlyTimedForms, untimedForms} {
		if l := newLayout(learn(lines), lines, o); l != nil && (l.findLevelsBelow(lines) || l.explains(lines)) {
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
	for line := range strings.Lines(withoutColor(sample)) {
		// Indented lines are mostly those of traces, and say nothing of headers.
		if line = trimEnd(line); line != "" && blanksEnd(line, 0) <= maxIndent && line[0] != '\t' {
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
	l := &Layout{options: o, forms: forms, schema: &value.Schema{Names: []string{"date", "level", "message"}}}
	for _, f := range forms {
		for i := range f.parts {
			p := &f.parts[i]
			if p.column = l.column(p.name); p.kind == aTag {
				f.tag, f.pid = p.column, l.column("pid")
			}
		}
		if f.access {
			l.schema.Names = append(l.schema.Names, "method", "path", "protocol", "extra")
		}
		f.order = settleOrder(f.stamps(lines), o.NotAfter)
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
	entries, full, flush := 0, 0, 0
	for _, line := range lines {
		var h header
		if l.scan(line, &h, len(l.forms[0].parts)) {
			entries++
			if h.level != "" && h.fields[dateColumn].to > 0 {
				full++
			}
		} else if isBlank(line[0]) {
			continue
		}
		flush++
	}
	return entries*2 > flush || entries >= 20 && l.Starts(lines[0]) ||
		full > 0 && l.Starts(lines[0]) || full*4 >= flush || full >= 10
}

// Schema returns the columns of every record: date, level, message, and then
// the header's other fields. It is nil for logfmt, whose records differ.
func (l *Layout) Schema() *value.Schema { return l.schema }

// Starts reports whether line begins an entry.
func (l *Layout) Starts(line string) bool {
	line = trimEnd(withoutColor(line))
	if l.forms == nil {
		return startsPairs(line)
	}
	var h header
	return l.scan(line, &h, len(l.forms[0].parts))
}

// scan reads the header of line into h, and reports whether it has one. Of the
// commonest form it reads only the first last parts.
func (l *Layout) scan(line string, h *header, last int) bool {
	clear(h.fields[:len(l.schema.Names)])
	h.level, h.levelAt, h.message = "", span{}, 0
	if line == "" {
		return false
	}
	first := l.forms[0].scan(line, h, last)
	return first == goodFit || l.scanOther(line, h, first)
}

func (l *Layout) scanOther(line string, h *header, best fit) bool {
	stamp, owner := h.fields[dateColumn], l.forms[0]
	for _, f := range l.forms[1:] {
		*h = header{}
		switch found := f.scan(line, h, len(f.parts)); {
		case found == goodFit:
			return true
		case found > best:
			best, stamp, owner = found, h.fields[dateColumn], f
		}
	}
	if best == noFit {
		stamp.from = skip(line, 0, '[')
		// Without a date, a time is too little: 12:30:45 may begin any line.
		if day, _ := dateEnd(line, stamp.from); day < 0 {
			return false
		}
		if stamp.to = stampEnd(line, stamp.from); stamp.to < 0 {
			return false
		}
	}
	h.form = owner
	scanOdd(line, stamp, h)
	return true
}
