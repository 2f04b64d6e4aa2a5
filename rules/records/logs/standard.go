package logs

import (
	"slices"
	"sync"
)

// standards has the variants of each published format. All logs share them, so a layout takes copies.
var standards = sync.OnceValue(func() [][]*form {
	access, virtual := accessForm(), accessForm(word("host"))
	return [][]*form{{access, access.withSpacedUser()}, {virtual, virtual.withSpacedUser()}, {syslog5424Form()}}
})

// standardForms returns the forms of the published formats, whose fields are told
// apart only by their places, if any line has one. Other lines add their own forms.
func (o Options) standardForms(lines []string) []*form {
	var forms []*form
	rest := slices.Clone(lines)
	for _, variants := range standards() {
		before := len(rest)
		for _, f := range variants {
			rest = slices.DeleteFunc(rest, f.has)
		}
		if len(rest) == before {
			continue
		}
		for _, f := range variants {
			own := *f
			own.parts = slices.Clone(f.parts)
			forms = append(forms, &own)
		}
	}
	if forms == nil {
		return nil
	}
	proxied := slices.ContainsFunc(lines, func(line string) bool { _, end := client(line, 0); return peek(line, end) == ',' })
	for _, f := range forms {
		if i := slices.IndexFunc(f.parts, func(p part) bool { return p.kind == aProxies }); proxied && i >= 0 {
			f.parts[i].name = "proxies"
		}
	}
	others := o.timedForms(rest)
	if len(rest)*2 <= len(lines) { // Those without a level are the same program's odd lines.
		return append(forms, slices.DeleteFunc(others, func(f *form) bool { return !f.hasLevel() })...)
	}
	if others == nil {
		others = untimedForms(rest)
	}
	if others == nil {
		return nil
	}
	return append(others, forms...)
}

// has reports whether line has every part that is not optional.
func (f *form) has(line string) bool {
	at := 0
	for i := range f.parts {
		if _, end := f.parts[i].scan(line, at); end >= 0 {
			at = blanksEnd(line, end)
		} else if !f.parts[i].optional {
			return false
		}
	}
	return true
}

func word(name string) part { return part{kind: aWord, mark: ' ', name: name} }
func mark(text string) part { return part{kind: aMark, text: text} }

// accessForm is the common log format of web servers, and its combined form.
func accessForm(parts ...part) *form {
	parts = append(parts, part{kind: aClient, name: "ip"}, part{kind: aProxies, optional: true}, word(""), word("user"), mark("["), part{kind: aStamp, name: "date"})
	needed := len(parts)
	parts = append(parts, mark("]"), part{kind: aQuote, name: "message"}, word("status"), word("bytes"),
		part{kind: aQuote, name: "referer", optional: true}, part{kind: aQuote, name: "agent", optional: true})
	return &form{access: true, needed: needed, parts: parts}
}

// withSpacedUser returns the access form f for a user whose name has spaces.
func (f *form) withSpacedUser() *form {
	parts := slices.Clone(f.parts)
	user := slices.IndexFunc(parts, func(p part) bool { return p.name == "user" })
	parts = slices.Replace(parts, user-1, user+2, mark("-"), part{kind: aCell, text: " [", name: "user"})
	return &form{access: true, needed: f.needed - 1, parts: parts}
}

func syslog5424Form() *form {
	return &form{needed: 3, parts: []part{
		{kind: aPriority}, mark("1 "), {kind: aStamp, name: "date", text: "-"},
		word("host"), word("program"), word("pid"), word("id"), {kind: aData, name: "data"},
		{kind: aMark, text: "\ufeff", optional: true},
	}}
}
