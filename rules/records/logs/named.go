package logs

import "strings"

// withProgram adds a program's name, which may have a second word, and the dash after it.
func (d *draft) withProgram() *draft {
	next := d.withCell(" - ")
	if d.hasLevel() || !next.nearlyAll(func(r row) bool { return strings.Count(r.value, " ") < 2 }) || !next.recurs() {
		return nil
	}
	if !next.mostly(func(r row) bool { first, _, _ := strings.Cut(r.value, " "); return isCode(first) }) {
		return nil
	}
	return next.renamed("program")
}

// withNamed adds a logger's name and the separator after it.
func (d *draft) withNamed() *draft {
	for _, separator := range []string{":", "-", "--", "|", ">", "]"} {
		if next := d.withName(separator, d.nameTest(separator)); next != nil {
			return next
		}
	}
	return d.with(mark("in ")).withName(":", isName)
}

// withName adds a name and separator, if most names pass test.
func (d *draft) withName(separator string, test func(string) bool) *draft {
	next := d.with(part{kind: aName, text: separator})
	if !next.mostly(valueIs(test)) || next.mostly(valueIs(isMessageCode)) || !next.recurs() {
		return nil
	}
	return next.named("logger")
}

// recurs reports whether the last part's values come again and again, as the
// names of loggers do and those of files and users do not.
func (d *draft) recurs() bool {
	return len(d.rows) < manyLines || d.distinct()*4 <= len(d.rows)*3 || d.mostly(valueIs(isSurelyField)) || d.mostly(valueIs(isProcess))
}

// nameTest says how much a word before separator must look like a logger's name.
func (d *draft) nameTest(separator string) func(string) bool {
	next := d.with(part{kind: aName, text: separator})
	if next == nil || next.mostly(valueIs(isVerb)) {
		return isCode
	}
	spaced := next.mostly(func(r row) bool { return strings.HasSuffix(trimEnd(r.line[:r.at]), " "+separator) })
	varied := next.distinct() > 1
	switch {
	case d.separator() == "--", d.separator() == "/", separator == "|", separator == "]", separator == ":" && spaced, separator == d.separator() && d.repeats(separator):
		return func(s string) bool { return s == "" || isName(s) || isCode(s) || isProcess(s) }
	case d.last().kind == aGroup && d.last().name == "thread", next.distinct() > 2 && len(d.rows) >= manyLines, spaced && varied:
		return func(s string) bool {
			return isCode(s) || isProcess(s) || isName(s) && (varied || spaced || isLower(s[0]))
		}
	}
	return func(s string) bool {
		return isCode(s) || isProcess(s) || isName(s) && (varied && isLower(s[0]) || s == "root" || s == "app" || s == "main")
	}
}
