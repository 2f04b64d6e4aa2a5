package logs

import (
	"cmp"
	"strings"
)

// After the time and the level, a field is header only if nearly all lines have
// it and it cannot be the start of a sentence. In doubt it stays in the message,
// where nothing is lost.

// withTail adds the parts between the time or level and the message.
func (d *draft) withTail() *draft {
	first := len(d.parts)
	for len(d.parts) < maxParts {
		next := d.tailStep()
		if next == nil || next.mostly(row.isAtEnd) && next.last().kind != aMark {
			break
		}
		d = next
	}
	if len(d.parts) > first {
		d.guard(first)
	}
	if d.last().kind == aLevel && d.count(func(r row) bool { return peek(r.line, r.at) == ':' }) > 0 {
		d.parts = append(d.parts, part{kind: aMark, text: ":", optional: true})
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
	separator := d.separator()
	if isDash(separator) {
		return d.afterDash(separator)
	}
	switch separator {
	case "|", ";":
		return cmp.Or(d.withNextCell(separator), d.withName("-", isCode), d.withName(":", isCode))
	case ":":
		return d.afterColon()
	case ">", "]", "--":
		if d.last().kind == aName {
			return nil
		}
	}
	return cmp.Or(d.withSeparator(), d.withTailGroup(), d.withAndroidTag(), d.withProgram(), d.withNamed(), d.withBareField())
}

// afterDash goes on only with a field that the same dash follows.
func (d *draft) afterDash(dash string) *draft {
	if n := len(d.parts); d.last().kind == aMark && n > 2 && d.parts[n-2].kind == aGroup && !d.repeats(dash) {
		return nil
	}
	return cmp.Or(d.withGroup().with(mark(dash)), d.withName(dash, d.nameTest(dash)), d.withColonCell())
}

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
	if next := cmp.Or(d.with(mark(closer)), d.withMark("/:|,#")); next != nil {
		return next
	}
	return d.with(part{kind: aCell, text: closer}).named("logger")
}

func (d *draft) withSeparator() *draft {
	if d.last().isLevel() && d.has(func(p *part) bool { return p.text == "*" }) {
		return d.with(mark("*"))
	}
	if next := d.with(mark(`",`)); next != nil {
		return next
	}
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
	if !next.nearlyAll(valueIs(isName)) {
		return nil
	}
	return next.named("logger")
}
