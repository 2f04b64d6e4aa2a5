package logs

import "strings"

// After the time and the level, a field is header only if nearly all lines have
// it and it cannot be the start of a sentence. In doubt it stays in the message,
// where nothing is lost.

// withTail adds the parts between the time or level and the message.
func (d *draft) withTail() *draft {
	for range maxSteps {
		next := d.tailStep()
		if next == nil || next.mostly(func(r row) bool { return r.rest() == "" }) && next.last().kind != aMark {
			break
		}
		d = next
	}
	return d
}

func (d *draft) tailStep() *draft {
	if d.closer != 0 {
		return d.closeBracket()
	}
	if d.last().kind == aTag {
		return nil
	}
	switch separator := d.separator(); separator {
	case "|", ";":
		return firstDraft(d.withNextCell(separator), d.withName("-", isCode), d.withName(":", isCode))
	case "-":
		if d.last().kind == aMark && len(d.parts) > 2 && d.parts[len(d.parts)-2].kind == aGroup && !d.repeats("-") {
			return nil
		}
		return firstDraft(d.withGroup().followedBy("-"), d.withName("-", d.nameTest("-")))
	case ":":
		return d.afterColon()
	case ">":
		if d.last().kind == aName {
			return nil
		}
	case "]":
		if d.last().kind == aName {
			return nil
		}
	}
	return firstDraft(d.withSeparator(), d.withTailGroup(), d.withAndroidTag(), d.withNamed(), d.withBareField())
}

func firstDraft(drafts ...*draft) *draft {
	for _, d := range drafts {
		if d != nil {
			return d
		}
	}
	return nil
}

func (d *draft) followedBy(separator string) *draft { return d.with(mark(separator)) }

// repeats reports whether separator stands between earlier fields too.
func (d *draft) repeats(separator string) bool {
	n := 0
	for _, p := range d.parts {
		if strings.TrimSpace(p.text) == separator {
			n++
		}
	}
	return n > 1
}

func (d *draft) closeBracket() *draft {
	closer := string(rune(d.closer))
	if next := firstDraft(d.with(mark(closer)), d.withMark("/:|,#")); next != nil {
		return next
	}
	return d.with(part{kind: aCell, text: closer}).named("logger")
}

func (d *draft) withSeparator() *draft {
	next := d.withMark(":|-,;>/")
	if next == nil {
		return nil
	}
	spaced := next.nearlyAll(func(r row) bool { return r.rest() == "" || isBlank(r.line[r.at-1]) })
	attached := d.nearlyAll(func(r row) bool { return !isBlank(peek(r.line, r.at-1)) })
	if !spaced && !attached && next.separator() != "|" {
		return nil
	}
	return next
}

func (d *draft) withTailGroup() *draft {
	next := d.withGroup()
	if !next.nearlyAll(func(r row) bool {
		apart := isBlank(r.line[r.at-1]) || r.rest() == "" || oneOf(r.line[r.at], "[(:|-")
		return apart && !strings.HasPrefix(r.value, `"`) && !isProgress(r.value)
	}) {
		return nil
	}
	next.last().optional = true
	return next
}

func (d *draft) withAndroidTag() *draft {
	n := len(d.parts)
	if d.last().kind != aLetter && (d.separator() != "/" || n < 2 || d.parts[n-2].kind != aLetter) {
		return nil
	}
	return d.with(part{kind: aTag, name: "tag"})
}

// withNextCell adds one more field of a header whose fields all end in separator.
func (d *draft) withNextCell(separator string) *draft {
	next := d.withCell(separator)
	if next == nil || next.mostly(valueIs(isProse)) {
		return nil
	}
	return next
}

// afterColon goes on only right after the level: INFO:app:text, or INFO: app.db: text.
func (d *draft) afterColon() *draft {
	if n := len(d.parts); n < 2 || !d.parts[n-2].isLevel() {
		return nil
	}
	if !d.nearlyAll(func(r row) bool { return r.line[r.at-1] == ':' }) {
		return d.withName(":", isCode)
	}
	next := d.with(part{kind: aCell, text: ":"})
	if !next.nearlyAll(func(r row) bool { return isName(r.value) }) {
		return nil
	}
	return next.named("logger")
}

// withNamed adds a logger's name and the separator after it.
func (d *draft) withNamed() *draft {
	for _, separator := range []string{":", "-", "|", ">", "]"} {
		if next := d.withName(separator, d.nameTest(separator)); next != nil {
			return next
		}
	}
	if !d.hasLevel() {
		// A program's name, which may have a second word.
		if next := d.withCell(" - "); next.nearlyAll(func(r row) bool { return strings.Count(r.value, " ") < 2 }) &&
			next.mostly(valueIs(func(s string) bool { return isCode(strings.Fields(s + " .")[0]) })) && next.recurs() {
			return next.renamed("program")
		}
	}
	return d.with(mark("in ")).withName(":", isName)
}

// withName adds a name and separator, if most names pass test.
func (d *draft) withName(separator string, test func(string) bool) *draft {
	next := d.with(part{kind: aName, text: separator})
	if !next.mostly(valueIs(test)) || !next.recurs() {
		return nil
	}
	return next.named("logger")
}

// recurs reports whether the last part's values come again and again, as the
// names of loggers do and those of files and users do not.
func (d *draft) recurs() bool { return len(d.rows) < manyLines || d.distinct()*4 <= len(d.rows)*3 }

// nameTest says how much a word before separator must look like a logger's name.
func (d *draft) nameTest(separator string) func(string) bool {
	next := d.with(part{kind: aName, text: separator})
	if next == nil {
		return isCode
	}
	spaced := next.mostly(func(r row) bool { return strings.HasSuffix(trimEnd(r.line[:r.at]), " "+separator) })
	varied := next.distinct() > 1
	switch {
	case d.separator() == "--", separator == "|", separator == "]", separator == ":" && spaced, separator == d.separator() && d.repeats(separator):
		return func(s string) bool { return s == "" || isName(s) || isCode(s) }
	case d.last().kind == aGroup && d.last().name == "thread", next.distinct() > 2 && len(d.rows) >= manyLines, spaced && varied:
		return func(s string) bool { return isCode(s) || isName(s) && (varied || spaced || isLower(s[0])) }
	}
	return func(s string) bool {
		return isCode(s) || isProcess(s) || isName(s) && (varied && isLower(s[0]) || s == "root" || s == "app" || s == "main")
	}
}

// withBareField adds a field that only blanks set apart.
func (d *draft) withBareField() *draft {
	next := d.withWord()
	if next == nil {
		return nil
	}
	column := commonest(next.rows, func(r row) int { return r.at })
	padded := next.mostly(func(r row) bool { return strings.HasSuffix(r.line[:r.at], "  ") }) &&
		next.nearlyAll(func(r row) bool { return r.at == column && isName(r.value) }) && column-d.rows[0].at < 28
	tabbed := next.last().mark == '\t' && next.nearlyAll(func(r row) bool { return !strings.Contains(r.value, " ") && peek(r.line, r.at) != '{' })
	switch {
	case !next.recurs() && !next.nearlyAll(valueIs(isNumber)):
	case next.nearlyAll(valueIs(isQualified)) && (len(d.rows) >= manyLines || next.mostly(valueIs(isLongQualified))), tabbed:
		return next.proven()
	case padded && next.distinct() < len(next.rows):
		return next.proven().renamed("component")
	case next.nearlyAll(valueIs(isNumber)):
		if after := firstDraft(next.withMark("-|"), next.withTailGroup(), next.withName("]", isCode), next.withName(":", isQualified)); after != nil {
			after.last().optional = false
			return after
		}
		if d.last().kind == aRoughStamp && next.distinct() <= 3 {
			return next.proven().renamed("flag")
		}
	}
	// A plain name counts where a field that is surely header follows it.
	if next.nearlyAll(valueIs(isName)) && next.recurs() && next.count(valueIs(isCode)) > 0 && next.distinct() > 1 {
		if after := next.renamed("logger").withTailGroup(); after != nil {
			after.last().optional = false
			return after
		}
	}
	return nil
}
