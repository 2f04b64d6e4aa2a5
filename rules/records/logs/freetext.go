package logs

import (
	"slices"
	"strings"

	"filemill/rules/level"
)

// Some programs write the time or the level after the text of an entry. What
// lies before them is then no header: it stays in the message, and so do they.

// keepText changes f, the form of d, so that free text before the time or the level stays in the message.
func (d *draft) keepText(f *form) *form {
	stamp := slices.IndexFunc(f.parts, func(p part) bool { return p.isStamp() })
	severity := levelIndex(f.parts)
	text := slices.IndexFunc(f.parts[:max(stamp, severity)], func(p part) bool {
		return p.kind == aWord || p.kind == aCell || p.kind == aGap || p.kind == aLead
	})
	if text < 0 {
		return f
	}
	endsLine := d.mostly(func(r row) bool { return strings.Trim(r.rest(), `"')]}>.`) == "" })
	hasLead := d.has(func(p *part) bool { return p.kind == aLead })
	inText := part{kind: aStampInText, name: "date"}
	switch header := slices.Clip(f.parts[:text]); {
	case severity >= 0 && severity < text && (endsLine || hasLead || d.mostly(hasTimeInObject)):
		f.parts, f.needed = slices.Concat(header, []part{{kind: aMark, text: ":", optional: true}, inText}), text+2
	case endsLine && severity > stamp && f.parts[severity].kind == aLevel:
		if stamp > text {
			header, f.needed = append(header, inText), text+2
		}
		f.parts = slices.Concat(header, []part{{kind: aLastLevel}})
	case endsLine || hasLead:
		f.whole = true
		for i := range f.parts[:max(stamp, severity)] {
			if i >= text && i != stamp {
				f.parts[i].name = ""
			}
		}
	}
	return f
}

// wholeMessage returns the message of an entry with free text before its time: all its text,
// unless that free text is only the time's key, such as at=.
func wholeMessage(text, message string, stamp span) string {
	if message != "" && stamp.from > 0 && keyEnd(text, 0) == stamp.from-1 {
		return message
	}
	return text
}

func hasTimeInObject(r row) bool {
	return strings.HasSuffix(r.line[:max(0, findStamp(r.line, 0, stampEnd))], `":"`)
}

// withLastLevel adds a level that ends nearly all lines, in capitals or in brackets.
func (d *draft) withLastLevel() *draft {
	next := d.withBrackets().with(part{kind: aLastLevel})
	if !next.nearlyAll(func(r row) bool { return oneOf(r.line[len(r.line)-1], "])>") || isCapitals(lastWord(r.line)) }) {
		return nil
	}
	return next
}

func lastWord(line string) string {
	line = strings.TrimRight(line, `"')]}>. `)
	from := len(line)
	for isWord(peek(line, from-1)) {
		from--
	}
	return line[from:]
}

func lastLevel(line string) string { return level.OfWord(lastWord(line)) }

// stampInText finds the time of an entry whose text may mention others: the one
// that a key such as "timestamp" names, and else the last.
func stampInText(line string, at int) (span, int) {
	found, end := span{}, -1
	for from := at; from < len(line); {
		start := findStamp(line, from, stampEnd)
		if start < 0 || stampEnd(line, start) < 0 {
			// The search goes on at a mark, so as not to begin within a time.
			for from = max(from+maxField, start+1); isWord(peek(line, from)); {
				from++
			}
			continue
		}
		found, end = span{start, stampEnd(line, start)}, at
		if key, ok := strings.CutSuffix(line[:start], `":"`); ok && Role(key[strings.LastIndexByte(key, '"')+1:]) == "date" {
			break
		}
		from = found.to
	}
	return found, end
}
