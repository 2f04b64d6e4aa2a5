package logs

import (
	"cmp"
	"slices"
	"strings"

	"filemill/rules/ascii"
	"filemill/rules/level"
)

// afterStamp adds all that follows the time.
func (d *draft) afterStamp() *draft {
	if next := d.withSyslog(); next != nil {
		return next
	}
	// A second level spells out the first, as in I, [time] INFO.
	if !d.has(func(p *part) bool { return p.kind == aLevel }) {
		if next := cmp.Or(d.toLevel(), d.toLevelOfMost()); next != nil {
			return next.withTail()
		}
	}
	if d.hasLevel() {
		return d.withTail()
	}
	if next := cmp.Or(d.withSign(), d.withLastLevel()); next != nil {
		return next
	}
	return d.withTail().withSomeLevels()
}

// withSign adds a mark in the place of a level, as Redis writes * and #. Only a process
// number before the time tells that from the bullet of a list.
func (d *draft) withSign() *draft {
	next := d.with(part{kind: aSign})
	numbered := func(r row) bool { return ascii.IsDigit(peek(r.line, skip(r.line, 0, '['))) }
	if !d.has(func(p *part) bool { return p.name == "pid" || p.name == "field" }) || !next.nearlyAll(numbered) ||
		next.count(func(r row) bool { return r.value == "*" || r.value == "#" }) == 0 {
		return nil
	}
	return next
}

// withSomeLevels adds an optional level, for a log in which only some lines have one after the header.
func (d *draft) withSomeLevels() *draft {
	if d.last().kind == aTag {
		return d
	}
	d.parts = append(d.parts, part{kind: aMarkedLevel, optional: true})
	return d
}

// withLevel adds a level, if nearly all lines have one next.
func (d *draft) withLevel() *draft {
	if next := d.with(part{kind: aLevel}); next != nil && next.count(valueIs(isLevel)) > 0 {
		return next
	}
	next := d.with(part{kind: aLetter})
	// A lone I or A may be a word, unless it varies or stands among numbers and marks.
	if next != nil && (next.distinct() > 1 || strings.HasSuffix(d.last().name, "id") ||
		next.nearlyAll(func(r row) bool { return !isBlank(peek(r.line, r.at-1)) }) || d.closer != 0) {
		return next
	}
	return nil
}

func isLevel(word string) bool { return level.OfWord(word) != "" || gradedLevel(word) != "" }

func holdsLevel(s string) bool {
	for at := 0; at < len(s); at = wordEnd(s, at) + 1 {
		if _, end := levelAt(s, at); end > 0 && isLevel(s[at:end]) {
			return true
		}
	}
	return peek(s, 1) == 0 && level.OfLetter(peek(s, 0)) != ""
}

// toLevel adds the parts up to and with the level: field by field if lines have
// the same fields, and else as one stretch.
func (d *draft) toLevel() *draft {
	at := d
	for range maxSteps {
		if found := at.withLevel(); found != nil && found.isLevelAfter(d) {
			return cmp.Or(at.withSessionAndLevel(len(found.rows)), found)
		}
		if found := at.withJoinedLevel(); found != nil && found.isLevelAfter(d) {
			return found
		}
		if at = at.step(holdsLevel); at == nil {
			break
		}
	}
	d = d.withBrackets()
	for _, before := range []byte(" [") {
		found := d.withGap(before)
		if found != nil && found.distinct() > 1 && found.count(valueIs(isLevel)) > 0 && !found.mostly(func(r row) bool { return isProse(between(r, d)) }) {
			return found
		}
	}
	if found := d.withSessionAndLevel(0); found.nearlyAll(valueIs(isCapitals)) && found.isLevelAfter(d) {
		return found
	}
	return nil
}

// withSessionAndLevel adds an optional session and a level, or returns nil unless
// that gives a level to more than without lines.
func (d *draft) withSessionAndLevel(without int) *draft {
	next := d.with(part{kind: aSession, name: "context", optional: true, unproven: true}).with(part{kind: aLevel})
	if next == nil || len(next.rows) <= without {
		return nil
	}
	return next
}

// toLevelOfMost is toLevel for a log in which too many lines have only a time.
func (d *draft) toLevelOfMost() *draft {
	most := *d
	most.rows = slices.DeleteFunc(slices.Clone(d.rows), func(r row) bool { return !holdsLevel(r.rest()) })
	if len(most.rows) == len(d.rows) || len(most.rows)*3 < len(d.rows)*2 {
		return nil
	}
	if found := most.toLevel(); found.mostly(valueIs(isCapitals)) && (found.distinct() > 1 || found.rows[0].value == "INFO") {
		return found
	}
	return nil
}

// withBrackets adds the bracketed fields that come next, up to one with a level.
func (d *draft) withBrackets() *draft {
	for range maxSteps {
		next := cmp.Or(d.withMark("])}>"), d.withGroup())
		if next == nil || next.count(valueIs(isLevel)) > 0 {
			break
		}
		d = next
	}
	return d
}

func (d *draft) withGap(before byte) *draft {
	next := d.with(part{kind: aGap, mark: before, name: "context", unproven: true}).with(part{kind: aLevel})
	if next != nil && before == '[' {
		next.closer = ']'
	}
	return next
}

// withJoinedLevel adds a field that shares its word or its brackets with the
// level: production.ERROR, [core:error], [Server thread/INFO].
func (d *draft) withJoinedLevel() *draft {
	for _, before := range []byte(".:/-=") {
		field := d.with(part{kind: aGap, mark: before, unproven: true})
		if field.nearlyAll(func(r row) bool {
			named := isWord(peek(r.value, 0)) || r.value == "" && d.closer != 0
			alone := d.closer != 0 && !oneOf(d.closer, r.value) || !strings.ContainsAny(r.value, " \t|[")
			return named && alone && (before != '=' || Role(r.value) == "level")
		}) {
			if before != '=' {
				field.named("logger")
			}
			return field.with(part{kind: aLevel})
		}
	}
	return nil
}

// isLevelAfter reports whether the last part, found after the parts of start, is really a level,
// and not a word that the messages of a short or repetitive log all have in the same place.
func (d *draft) isLevelAfter(start *draft) bool {
	if d.last().kind == aLevel && d.count(valueIs(isLevel)) == 0 {
		return false // only everyday words, as the HTTP of a request
	}
	words := 0
	for _, p := range d.parts[len(start.parts):] {
		if p.kind == aWord && p.mark == ' ' {
			words++
		}
	}
	if d.distinct() > 1 || d.closer != 0 {
		return true
	}
	word := d.rows[0].value
	if level.OfWord(word) == "INFO" || level.OfWord(word) == "DEBUG" || len(word) == 1 {
		return words == 0 || isCapitals(word) || strings.EqualFold(word, "info") && words < 2
	}
	return words == 0 || isCapitals(word) && !isProse(between(d.rows[0], start))
}

// between returns what the line of r has after the parts of start and before r.at.
func between(r row, start *draft) string {
	for _, first := range start.rows {
		if first.line == r.line {
			return r.line[first.at:r.at]
		}
	}
	return ""
}

// isProse reports whether s has two plain words in a row, outside brackets.
func isProse(s string) bool {
	run := 0
	for at := 0; at < len(s) && run < 2; at = blanksEnd(s, at) {
		if _, end := group(s, at, '['); end > 0 {
			at, run = end, 0
			continue
		}
		end := tokenEnd(s, at, ' ')
		if run++; !isPlainWord(s[at:end]) {
			run = 0
		}
		at = end
	}
	return run == 2
}

// isSyslogStamp recognises a month, a day and a time, with no year.
func isSyslogStamp(stamp string) bool {
	end, yearless := datedEnd(stamp, 0)
	return end > 0 && yearless && len(stamp)-end <= len(".000000") && (monthEnd(stamp, 0) > 0 || easternDateEnd(stamp, 0) > 0)
}

// withSyslog adds a host and a program's tag.
func (d *draft) withSyslog() *draft {
	classic := d.mostly(valueIs(isSyslogStamp))
	host := d.with(part{kind: aWord, mark: ' ', name: "host", refuses: likeLevel})
	if host == nil || host.mostly(valueIs(holdsLevel)) ||
		!host.mostly(func(r row) bool { return isWord(peek(r.value, 0)) && !strings.HasSuffix(r.value, ":") }) {
		return nil
	}
	if classic {
		host.spare = len(host.rows) / 2 // Such lines as "last message repeated" have no tag.
	}
	tagged := host.with(part{kind: aTag, name: "program"})
	if tagged == nil || tagged.mostly(valueIs(holdsLevel)) {
		return nil
	}
	zoned := d.mostly(func(r row) bool {
		return strings.Contains(r.value, "T") && strings.ContainsAny(r.value[len(r.value)*2/3:], "+-")
	})
	if !classic && !zoned && tagged.count(func(r row) bool { return strings.HasSuffix(r.value, "]") }) == 0 {
		return nil
	}
	tagged.spare = len(tagged.rows) / oddShare
	return cmp.Or(tagged.with(part{kind: aMarkedLevel, optional: true}), tagged)
}
