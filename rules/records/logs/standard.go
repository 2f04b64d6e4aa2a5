package logs

// standardForms returns the form of a log that follows a published format whose
// fields are told apart only by their places.
func standardForms(lines []string) []*form {
	for _, f := range []*form{accessForm(), accessForm(word("host")), syslog5424Form()} {
		fits := 0
		for _, line := range lines {
			if f.has(line) {
				fits++
			}
		}
		if fits*2 > len(lines) {
			return []*form{f}
		}
	}
	return nil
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
	parts = append(parts, word("ip"), word(""), word("user"), mark("["), part{kind: aStamp, name: "date"})
	needed := len(parts)
	parts = append(parts, mark("]"), part{kind: aQuote, name: "message"}, word("status"), word("bytes"),
		part{kind: aQuote, name: "referer", optional: true}, part{kind: aQuote, name: "agent", optional: true})
	return &form{access: true, needed: needed, parts: parts}
}

func syslog5424Form() *form {
	return &form{needed: 3, parts: []part{
		{kind: aPriority}, mark("1 "), {kind: aStamp, name: "date"},
		word("host"), word("program"), word("pid"), word("id"), {kind: aData, name: "data"},
		{kind: aMark, text: "\ufeff", optional: true},
	}}
}
