package logs

// Starts reports whether line begins an entry.
func (l *Layout) Starts(line string) bool {
	line = trimEnd(WithoutColor(line))
	var h header
	if l.forms == nil {
		return startsPairs(line) || scanStray(line, &h)
	}
	return l.scan(line, &h, len(l.forms[0].parts))
}

// scan reads the header of line into h, and reports whether it has one. Of the
// commonest form it reads only parts[:last].
func (l *Layout) scan(line string, h *header, last int) bool {
	clear(h.fields[:len(l.schema.Names)-len(l.keys)])
	h.level, h.levelAt, h.message, h.stray, h.indent = "", span{}, 0, false, 0
	if line == "" {
		return false
	}
	first := l.forms[0].scan(line, h, last)
	return first == goodFit || l.scanOther(line, h, first)
}

// scanOther reads a line that is no good fit for the commonest form; first says how well it fit that.
func (l *Layout) scanOther(line string, h *header, first fit) bool {
	if first == noFit && isBlank(line[0]) && !hasClock(line) && l.forms[0].indent == 0 && len(l.forms) == 1 {
		return false // most lines of traces
	}
	plain := withPlainSpaces(line)
	indented := isBlank(line[0])
	best, closest := noFit, header{form: l.forms[0]}
	for _, f := range l.forms {
		*h = header{indent: len(line)}
		found := f.scan(plain, h, len(f.parts))
		switch {
		case indented && blanksEnd(line, 0) > f.indent && (found != goodFit || !h.isUnmistakable()): // a line of a trace
		case found == goodFit && (h.level != "" || f.access || f.tag > 0 || f == l.forms[0]):
			return true
		case found > best:
			best, closest = found, *h
		}
	}
	if *h = closest; best == noFit {
		return (l.origin == 0 || levelBelow(line) == "") && scanStray(line, h)
	}
	if scanOdd(plain, closest.fields[dateColumn], h); h.level == "" && best > oddFit {
		*h = closest
	} else if h.level == "" && closest.form.hasWordsBeforeLevel() {
		if _, at := gap(plain, h.message, ' '); at > 0 {
			h.level, _ = levelAt(plain, at)
		}
	}
	return true
}

// isUnmistakable reports whether h has more than an indented line of a trace may:
// a time, and a level, a request or a program's tag.
func (h *header) isUnmistakable() bool {
	return h.fields[dateColumn].to > 0 && (h.level != "" || h.form.access || h.form.tag > 0 && h.fields[h.form.tag].to > 0)
}
