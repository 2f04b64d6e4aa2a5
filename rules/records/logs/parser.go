package logs

import (
	"slices"
	"strings"

	"filemill/rules/value"
)

// Parser reads the entries of one layout. It serves one goroutine.
type Parser struct {
	layout  *Layout
	record  value.Record
	date    bool  // the date is wanted
	message bool  // the message is wanted
	fields  []int // the other columns that are wanted
	last    int   // how many parts of the commonest form must be read for them
	muted   muting
	headers [2]header // of the open entry and of the line in hand, in turns
	pairs   pairReader
	aside   *Parser // see levelOf
}

// Parser returns a parser that fills the columns named in wants, or with nil, all.
func (l *Layout) Parser(wants []string) *Parser {
	p := &Parser{layout: l}
	if l.forms == nil {
		return p
	}
	p.record = value.Record{Schema: l.schema, Values: make([]value.Value, len(l.schema.Names))}
	if !l.options.Loose && l.origin == 0 { // The header alone gives the level.
		p.record.Mute = p.mute
	}
	wanted := func(column int) bool {
		return wants == nil || slices.ContainsFunc(wants, func(name string) bool { return l.schema.Find(name) == column })
	}
	p.date, p.message = wanted(dateColumn), wanted(messageColumn) || l.options.Loose
	for column := messageColumn + 1; column < len(l.schema.Names)-len(l.keys); column++ {
		if wanted(column) {
			p.fields = append(p.fields, column)
		}
	}
	f := l.forms[0]
	p.last = len(f.parts)
	if !p.message && p.fields == nil && !f.access {
		for p.last > f.needed && !f.parts[p.last-1].isLevel() && f.tag == 0 {
			p.last--
		}
	}
	return p
}

func (p *Parser) mute(column int) {
	if level := p.record.Values[levelColumn]; column == levelColumn && !level.IsMissing() {
		p.muted.add(level.Clone().String())
	}
}

// Parse calls emit for each entry of chunk, whose first line has the number
// firstLine. A line that starts no entry joins the entry above it, unless it begins a crash. Lines above
// the first entry make one record with only a message, and are counted as unfit.
//
// The record is reused, and its values share memory with chunk.
func (p *Parser) Parse(chunk string, firstLine int, emit func(*value.Record) error) (unfit int, err error) {
	chunk = WithoutColor(chunk)
	var open entry
	for at, number := 0, firstLine; at < len(chunk); number++ {
		end := len(chunk)
		if n := strings.IndexByte(chunk[at:], '\n'); n >= 0 {
			end = at + n
		}
		known := p.muted.matches(chunk[at:end])
		if known && open.muted {
			open.from, open.bare, at = at, false, end+1
			continue
		}
		line := trimEnd(chunk[at:end])
		next := &p.headers[0]
		if next == open.header {
			next = &p.headers[1]
		}
		starts, bare := known || p.starts(line, next), false
		if !starts && StartsTrace(line) {
			if name := p.traceLevel(chunk, at, &open); name != "" {
				*next, starts, bare = header{form: next.form, level: name, stray: true}, true, true
			}
		}
		switch {
		case starts:
			if !open.muted {
				if err := p.flush(chunk, &open, emit); err != nil {
					return unfit, err
				}
			}
			open.header, open.line, open.bare = next, number, bare
			open.muted = known || p.muted.levels != nil && p.muted.covers(line, next, p.layout.forms[0])
			open.from, open.first, open.to = at, at+len(line), at+len(line)
		case line != "":
			if open.to == 0 {
				open = entry{line: number, from: at, first: at}
			}
			if open.to = at + len(line); open.header == nil {
				unfit++
			}
		}
		at = end + 1
	}
	return unfit, p.flush(chunk, &open, emit)
}

// entry is a stretch of a chunk.
type entry struct {
	header          *header // nil for the lines above the first entry
	muted           bool
	bare            bool // it is a trace with no header
	traced          int  // where the last trace ends that traceLevel has read
	line            int
	from, first, to int // first is where its first line ends
}

func (p *Parser) starts(line string, h *header) bool {
	if p.layout.forms == nil {
		h.level = "" // Pairs are read later, and must not seem to have the level of an earlier line.
		return startsPairs(line) || scanStray(line, h)
	}
	return p.layout.scan(line, h, p.last)
}

func (p *Parser) flush(chunk string, e *entry, emit func(*value.Record) error) error {
	if e.to == 0 || e.muted {
		return nil
	}
	text, first := chunk[e.from:e.to], e.first-e.from
	if first < len(text) && strings.IndexByte(text[first:], '\r') >= 0 {
		text = text[:first] + strings.ReplaceAll(text[first:], "\r\n", "\n")
	}
	p.record.Line, p.record.Text = e.line, text
	switch {
	case p.layout.forms != nil && e.header != nil:
		p.fill(e.header, text)
	case p.layout.forms != nil:
		p.fill(&header{form: p.layout.forms[0]}, text)
	case e.header != nil && !startsPairs(text[:first]):
		p.pairs.readStray(&p.record, e.header, p.layout)
	default:
		p.pairs.read(&p.record, first, p.layout)
	}
	return emit(&p.record)
}

func (p *Parser) fill(h *header, text string) {
	values := p.record.Values
	if p.layout.origin > 0 {
		h.takeLevelBelow(text, p.layout.origin)
	} else if p.layout.blocks && !h.stray && h.fields[dateColumn].to == 0 {
		h.takeBlock(text, p.record.Schema.Names)
	}
	message := text[h.message:]
	if message != "" && message[0] <= ' ' && h.message > 0 {
		message = strings.TrimLeft(message, " \t\n")
	}
	if f := h.form; f.pid > 0 && p.fields != nil {
		if program, pid := splitTag(text, h.fields[f.tag]); pid.to > 0 {
			h.fields[f.tag], h.fields[f.pid] = program, pid
		}
	}
	if h.level == "" && !h.form.access {
		h.level = ownLevel(text, message, h)
	}
	if h.form.whole {
		message = wholeMessage(text, message, h.fields[dateColumn])
	}
	extra := ""
	if request := h.fields[messageColumn]; request.to > 0 {
		splitRequest(text, h, p.layout.request)
		h.fields[p.layout.request+3] = span{len(text) - len(message), len(text)}
		extra, message = message, request.of(text)
	}
	if p.layout.keys != nil {
		p.fillKeys(extra)
	}
	if p.layout.options.Loose {
		h.level = looseLevel(h.level, message)
	}
	values[levelColumn] = levelOrMissing(h.level)
	if p.message {
		values[messageColumn] = value.OfText(message)
	}
	if stamp := h.fields[dateColumn]; p.date && stamp.to > 0 {
		values[dateColumn] = value.OfStamp(stamp.of(text), h.form.order, p.layout.options.NotAfter)
	} else {
		values[dateColumn] = value.Value{}
	}
	for _, column := range p.fields {
		values[column] = textOrMissing(withoutKey(h.fields[column].of(text), p.record.Schema.Names[column]))
	}
}

// withoutKey leaves 42 of pid=42 and of [pid 42].
func withoutKey(field, name string) string {
	if c := peek(field, len(name)); (c == '=' || c == ' ') && strings.HasPrefix(field, name) && keyOf(field) == name {
		return field[len(name)+1:]
	}
	return field
}

func levelOrMissing(level string) value.Value {
	if level == "" || level == "-" {
		return value.Value{}
	}
	return value.OfLevel(level)
}

// textOrMissing takes a lone dash for what logs mean by it.
func textOrMissing(s string) value.Value {
	if s == "" || s == "-" {
		return value.Value{}
	}
	return value.OfText(s)
}
