package codec

import (
	"slices"
	"strings"

	"filemill/rules/records/logs"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// wrappedParser gathers the lines of each entry of a wrappedLog, and has its
// program's parser read them. It belongs to one goroutine.
type wrappedParser struct {
	lineReader
	parsers map[*program]*logs.Parser
	joined  map[[2]*value.Schema]*value.Schema
	texts   []byte // of the chunk's entries that have several lines

	first  programLine  // of the entry in hand; by is nil if there is none
	line   int          // on which it starts
	from   int          // where its text starts in texts, or -1 if it is first's
	around value.Record // a copy of first.outer
	record value.Record
	emit   stream.Emit
}

// mostJoined bounds the memory of a log whose keys never repeat.
const mostJoined = 1024

func (l *wrappedLog) newParser(wants []string) *wrappedParser {
	return &wrappedParser{lineReader: l.newLineReader(l.file, slices.Concat(wants, l.file.Names)),
		parsers: map[*program]*logs.Parser{}, joined: map[[2]*value.Schema]*value.Schema{}}
}

func (p *wrappedParser) parse(chunk string, line int, emit stream.Emit) (unfit int, err error) {
	// One chunk takes several calls if it has padding, so the records of the last call may still be in use.
	p.texts, p.outer.spare, p.inner.spare = unused(p.texts), unused(p.outer.spare), unused(p.inner.spare)
	p.emit, p.first = emit, programLine{}
	var above programLine
	flush := func() error {
		n, err := p.flush()
		unfit += n
		return err
	}
	err = eachLine(logs.WithoutColor(chunk), line, func(text string, number int) error {
		if isBlankLine(text) {
			return nil
		}
		next := p.read(text)
		if above.by != nil && !p.starts(next, above, !next.by.joins && (p.from >= 0 || logs.StartsTrace(p.first.text))) {
			p.add(next.text, next.continues(above.wrapped))
		} else {
			if err := flush(); err != nil {
				return err
			}
			p.begin(next, number)
		}
		above = next
		return nil
	})
	if err == nil {
		err = flush()
	}
	return unfit, err
}

// unused returns the room after buf's content, so that appending overwrites none of that.
func unused(buf []byte) []byte { return buf[len(buf):] }

func (p *wrappedParser) begin(first programLine, line int) {
	p.first, p.line, p.from = first, line, -1
	if first.outer != nil {
		p.around.Schema, p.around.Values = first.outer.Schema, append(p.around.Values[:0], first.outer.Values...)
	}
}

func (p *wrappedParser) add(text string, sameLine bool) {
	if p.from < 0 {
		p.from, p.texts = len(p.texts), append(p.texts, p.first.text...)
	}
	if !sameLine {
		p.texts = append(p.texts, '\n')
	}
	p.texts = append(p.texts, text...)
}

// flush emits the entry in hand. A line that its wrapper dates is never unfit.
func (p *wrappedParser) flush() (unfit int, err error) {
	by, text := p.first.by, p.first.text
	if by == nil {
		return 0, nil
	}
	if p.from >= 0 {
		text = stream.View(p.texts[p.from:])
	}
	head, trace, _ := strings.Cut(text, "\n")
	if entry, ok := p.inner.read(head, p.line); ok && (by.objects || p.inner.isEntry(head)) {
		// A logger of JSON puts its traces into the object, so a crash below one that is no error is not the entry's.
		crashed := logs.IsCrash(strings.TrimLeft(trace, "\r\n")) && !logs.IsAtLeast(entry.Values[levelColumn].String(), "ERROR")
		entry.Line = p.line
		if trace = strings.TrimRight(strings.ReplaceAll(trace, "\r\n", "\n"), " \t\r\n"); trace != "" && !crashed {
			entry.Values[messageColumn] = value.OfText(strings.TrimLeft(entry.Values[messageColumn].String()+"\n"+trace, "\n"))
			entry.Text = text
		}
		if err := p.wrap(entry); err != nil || !crashed {
			return 0, err
		}
		text, p.line = trace, p.line+1
	}
	if p.parsers[by] == nil {
		p.parsers[by] = by.layout.Parser(nil)
	}
	if by.joins || trace == "" {
		unfit, err = p.parsers[by].Parse(text, p.line, p.wrap)
	} else { // Only now can it be told whether the lines are a trace.
		unfit, err = byLine(p.parsers[by].Parse)(text, p.line, p.wrap)
	}
	if p.first.outer != nil && !p.around.Values[dateColumn].IsMissing() {
		unfit = 0
	}
	return unfit, err
}

// wrap emits entry with what only its wrapper says.
func (p *wrappedParser) wrap(entry *value.Record) error {
	p.record = value.Record{Schema: entry.Schema, Values: append(p.record.Values[:0], entry.Values...), Line: entry.Line, Text: entry.Text}
	if p.first.outer == nil {
		return p.emit(&p.record)
	}
	values, around := p.record.Values, p.around.Values
	if date := values[dateColumn]; date.IsMissing() || logs.LacksDay(date.String()) && !around[dateColumn].IsMissing() {
		values[dateColumn] = around[dateColumn]
	}
	if values[levelColumn].IsMissing() {
		values[levelColumn] = around[levelColumn]
	}
	p.record.Schema = p.join(entry.Schema, p.around.Schema)
	p.record.Values = append(p.record.Values, around[messageColumn+1:]...)
	return p.emit(&p.record)
}

// join returns the columns of an entry followed by the wrapper's own. Where both have a name, the entry's is numbered.
func (p *wrappedParser) join(inner, outer *value.Schema) *value.Schema {
	key := [2]*value.Schema{inner, outer}
	if schema := p.joined[key]; schema != nil {
		return schema
	}
	if len(p.joined) == mostJoined {
		clear(p.joined)
	}
	own := outer.Names[messageColumn+1:]
	names := slices.Concat(inner.Names, own)
	for i, name := range inner.Names {
		if slices.Contains(own, name) {
			names[i] = logs.FreeName(name, names)
		}
	}
	p.joined[key] = &value.Schema{Names: names}
	return p.joined[key]
}
