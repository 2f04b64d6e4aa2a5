package logs

import (
	"cmp"
	"slices"
	"strings"

	"filemill/rules/ascii"
	"filemill/rules/level"
)

// A header is learned from left to right. All that comes before its time and
// its level is header, whatever it looks like; this file finds the way to those
// two. What comes after them must prove itself: see tail.go.

const (
	maxIndent = 3 // as by a level that is aligned to the right
	maxParts  = 32
	maxSteps  = 16 // fields and marks before the time, or between it and the level
	maxForms  = 4
	manyLines = 20 // enough to trust what they have in common
)

func (o Options) timedForms(lines []string) []*form { return o.learnForms(lines, aStamp, stampEnd) }

func (o Options) roughlyTimedForms(lines []string) []*form {
	return o.learnForms(lines, aRoughStamp, roughStampEnd)
}

// learnForms learns a form from each family of lines. More than one program may
// write to a log, but a line of a trace that mentions a time is no header.
func (o Options) learnForms(lines []string, stamp kind, scan func(string, int) int) []*form {
	var forms []*form
	for _, family := range families(lines, scan) {
		d := newDraft(family).toStamp(stamp, scan)
		if d == nil {
			continue
		}
		d = d.withClosingQuote()
		needed := len(d.parts)
		if d = d.afterStamp(); !d.isHeader(needed, forms, o.Named) {
			continue
		}
		if forms = append(forms, d.keepText(d.form(needed))); len(forms) == maxForms {
			break
		}
	}
	return forms
}

// families groups the lines that have a time by how it is written and whether
// it comes first, the largest group first.
func families(lines []string, scan func(string, int) int) [][]string {
	type family struct {
		first, bracketed, digit bool
		marks                   string
	}
	var groups [][]string
	index := map[family]int{}
	for _, line := range lines {
		at := findStamp(line, 0, scan)
		if at < 0 || strings.HasPrefix(line, `{"`) || isBlank(line[0]) && at == blanksEnd(line, 0) || namesCause(line[:at]) {
			continue
		}
		key := family{first: at == skip(line, 0, '['), bracketed: peek(line, at-1) == '[', digit: ascii.IsDigit(line[at])}
		if key.digit {
			end := ascii.DigitsEnd(line, at)
			key.marks = line[end:min(end+1, len(line))]
		}
		if _, ok := index[key]; !ok {
			index[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], line)
	}
	slices.SortStableFunc(groups, func(a, b []string) int { return len(b) - len(a) })
	return groups
}

// untimedForms learns a header that begins with its level and has no time.
func untimedForms(lines []string) []*form {
	var family []string
	for _, line := range lines {
		if level, end := markedLevelAt(line, 0); end > 0 && level != "NOTICE" || startsWithLevel(line) {
			family = append(family, line)
		}
	}
	if len(family) == 0 {
		return nil
	}
	d := newDraft(family)
	if d = cmp.Or(d.withMark("["), d).withLevel(); d == nil {
		return nil
	}
	return []*form{d.withTail().form(len(d.parts))}
}

// startsWithLevel recognises INFO:root:text and E/Camera( 42): text.
func startsWithLevel(line string) bool {
	if level, end := levelAt(line, 0); end > 0 {
		return level != "NOTICE" && (isCapitals(line[:end]) && oneOf(peek(line, end), ":[|") || isLower(line[0]) && peek(line, end) == ':')
	}
	_, end := tag(line, 0)
	return level.OfLetter(line[0]) != "" && peek(line, 1) == '/' && end > 0
}

// isHeader reports whether a finished draft is a log's header. Its first needed parts end with the time.
// others are the forms already learned from more lines, and named is Options.Named.
func (d *draft) isHeader(needed int, others []*form, named bool) bool {
	wordsFirst := slices.ContainsFunc(d.parts[:needed], func(p part) bool { return p.kind == aWord || p.kind == aLead || p.kind == aCell })
	switch {
	case wordsFirst && others != nil && others[0].parts[0].kind != d.parts[0].kind:
		return false
	case d.hasLevel():
		return true
	case named && !wordsFirst && others == nil:
		return true
	case needed < len(d.parts) && oneOf(peek(d.parts[needed].text, 0), ",;"):
		return false // a table
	case d.mostly(row.isAtEnd):
		return false
	case d.parts[needed-1].kind == aRoughStamp:
		return others == nil && len(d.rows) >= manyLines && d.mostly(func(r row) bool {
			return strings.Contains(r.rest(), " ") && findStamp(r.line, 0, epochEnd) >= 0
		})
	}
	return !wordsFirst || d.parts[0].text == "|" || others == nil && len(d.rows) > 1 && !d.has(func(p *part) bool { return p.kind == aLead })
}

func epochEnd(line string, at int) int {
	if ascii.DigitsEnd(line, at) < at+10 {
		return -1
	}
	return roughStampEnd(line, at)
}

func (d *draft) hasLevel() bool { return levelIndex(d.parts) >= 0 }

func (d *draft) form(needed int) *form {
	f := &form{parts: d.parts, needed: needed}
	if f.parts[0].isLevel() && d.count(func(r row) bool { return isBlank(r.line[0]) }) > 0 {
		f.indent = maxIndent
	}
	return f
}

// toStamp adds the parts up to and with the time.
func (d *draft) toStamp(stamp kind, scan func(string, int) int) *draft {
	holds := func(s string) bool { return findStamp(s, 0, scan) >= 0 || isLevel(s) }
	at := d
	for range maxSteps {
		if found := cmp.Or(at.withStamp(stamp), at.withMark(`["'`).withStamp(stamp)); found != nil {
			return found
		}
		if level := at.withLeadingLevel(); level != nil {
			at = level
		} else if at = at.step(holds); at == nil {
			break
		}
	}
	// No fields lead to the time, so all before it is taken as one stretch.
	d = cmp.Or(d.withLeadingLevel(), d.with(mark("[")).with(part{kind: aLevel}).with(mark("]")), d)
	return d.with(part{kind: aLead}).withStamp(stamp)
}

func (d *draft) withStamp(stamp kind) *draft {
	if d == nil || d.mostly(isInsideStamp) {
		return nil
	}
	return d.with(part{kind: stamp, name: "date", shape: commonest(d.rows, func(r row) shape { return shapeOf(r.line, r.at) })})
}

// isInsideStamp reports whether the parts so far have wrongly taken the first words of the line's date.
func isInsideStamp(r row) bool {
	first := findStamp(r.line, 0, stampEnd)
	return first >= 0 && first < r.at && r.at < stampEnd(r.line, first) || dateStart(r.line, r.at) < r.at
}

// withClosingQuote ends a time that is in quotes.
func (d *draft) withClosingQuote() *draft {
	if n := len(d.parts); n > 1 && oneOf(peek(d.parts[n-2].text, 0), `"'`) {
		return cmp.Or(d.with(mark(d.parts[n-2].text)), d)
	}
	return d
}

func (d *draft) withLeadingLevel() *draft {
	if d.hasLevel() {
		return nil
	}
	return cmp.Or(d.with(part{kind: aPriority}), d.withLevel())
}

// step adds one field or mark on the way to a time or a level. It enters the
// brackets that hold what is sought.
func (d *draft) step(holds func(string) bool) *draft {
	if group := d.withGroup(); group != nil {
		if group.nearlyAll(valueIs(holds)) {
			return d.withMark("[({<")
		}
		return group
	}
	// A dash that comes first is a field with no value.
	if next := d.withMark(`])}>|,;:-/#*"`); next != nil && (d.parts != nil || next.separator() != "-") {
		return next
	}
	if next := d.withColonCell(); next != nil && !next.mostly(valueIs(holds)) {
		next.last().unproven = true
		return next
	}
	for _, separator := range []string{string(rune(d.closer)), "|", ";", ",", " - ", ":"} {
		next := d.withCell(separator)
		if next == nil || next.mostly(valueIs(holds)) {
			continue
		}
		tight := next.nearlyAll(func(r row) bool { return !strings.ContainsAny(r.value, " \t") })
		again := strings.TrimSpace(separator) == d.separator()
		// A colon is common in sentences, so it needs both signs.
		if tight && again || separator != ":" && (tight || again) || separator[0] == d.closer {
			next.last().unproven = true
			return next
		}
	}
	return d.withWord()
}
