package codec

import (
	"strings"
	"time"

	"filemill/rules/records/logs"
	"filemill/rules/value"
)

// wrappedLog is a log whose lines are not all text of one layout: Docker or the
// like wrapped them, several programs wrote them, or some are JSON.
type wrappedLog struct {
	file     *file
	open     func(*objectReader) unwrapper
	programs map[string]*program
	other    *program // stands for those that the file's start lacks
	bare     *program // for the lines that are not wrapped
}

// program is how one program writes its lines.
type program struct {
	layout  *logs.Layout
	joins   bool // it has a layout, so a line that starts no entry belongs to the one above
	objects bool // most of its lines are JSON, so every object is an entry
}

const (
	wrappedLines = 2000 // that a wrapped log is learned from
	mostPrograms = 32   // that get a layout of their own
)

// wrappedReader reports false for a log that is all text, and not wrapped.
func (f *file) wrappedReader(sample string) (logReader, bool) {
	lines := firstLines(logs.WithoutColor(sample), wrappedLines)
	objects, first := newObjectReader(&file{}, nil), lines[:min(len(lines), 50)]
	for _, w := range f.wrappers(first) {
		unwrap := w.open(objects)
		if !mostly(first, func(line string) bool { _, ok := unwrap(line); return ok }) {
			continue
		}
		if log, inner := f.learnWrapped(w.open, lines); w.proof == nil || log.isProven(inner, w.proof) {
			return log.reader(), true
		}
	}
	if !mostlyObjects(first) && count(lines, objects.isEntry) == 0 {
		return logReader{}, false
	}
	log, _ := f.learnWrapped(func(*objectReader) unwrapper {
		return func(line string) (wrapped, bool) { return wrapped{text: line}, true }
	}, lines)
	if log.other.joins {
		return log.reader(), true
	}
	// A document may quote an entry.
	return logReader{cut: cutOutsideTrace, parser: f.jsonLogParser}, f.isCalledLog() || log.other.objects
}

func mostlyObjects(lines []string) bool {
	objects := newObjectReader(&file{}, nil)
	n := count(lines, func(line string) bool { _, ok := objects.read(line, 1); return ok })
	return n > 0 && 2*n >= len(lines)
}

// learnWrapped also returns the lines of each program.
func (f *file) learnWrapped(open func(*objectReader) unwrapper, lines []string) (*wrappedLog, map[string][]string) {
	log := &wrappedLog{file: f, open: open, programs: map[string]*program{}, bare: f.learnProgram(nil)}
	unwrap, inner := open(newObjectReader(&file{}, nil)), map[string][]string{}
	var all []string
	var above wrapped
	for _, line := range lines {
		w, ok := unwrap(line)
		if ok && !w.continues(above) {
			text := trimReturns(w.text)
			all = append(all, text)
			if len(inner) < mostPrograms || inner[w.program] != nil {
				inner[w.program] = append(inner[w.program], text)
			}
		}
		above = w
	}
	log.other = f.learnProgram(all)
	for name, lines := range inner {
		log.programs[name] = log.other
		if len(inner) > 1 {
			log.programs[name] = f.learnProgram(lines)
		}
	}
	if len(inner) > 1 { // What several programs have in common says little of one more.
		log.other = log.bare
	}
	return log, inner
}

func (f *file) learnProgram(lines []string) *program {
	var text strings.Builder
	for _, line := range lines {
		if !startsObject(line) {
			text.WriteString(line + "\n")
		}
	}
	p := &program{objects: mostlyObjects(lines[:min(len(lines), 50)])}
	if p.layout, p.joins = logs.Detect(text.String(), f.logOptions()); !p.joins {
		p.layout = logs.Plain(f.logOptions())
	}
	return p
}

// isProven reports whether most lines are of programs that write JSON, or a layout that passes proof.
func (l *wrappedLog) isProven(inner map[string][]string, proof func(*logs.Layout) bool) bool {
	own, all := 0, 0
	for name, lines := range inner {
		all += len(lines)
		if p := l.programs[name]; p.objects || p.joins && proof(p.layout) {
			own += len(lines)
		}
	}
	return 2*own > all
}

func (l *wrappedLog) reader() logReader {
	known := true
	for _, p := range l.programs {
		known = known && p.layout.IsKnown()
	}
	return logReader{cut: l.cut, parser: func(wants []string) logParser { return l.newParser(wants).parse }, known: known}
}

// continues reports whether w is the rest of the line above.
func (w wrapped) continues(above wrapped) bool {
	return above.partial && w.program == above.program && w.stream == above.stream
}

// programLine is a line of the file, unwrapped.
type programLine struct {
	wrapped
	by    *program    // that wrote it
	level string      // the wrapper's
	date  value.Value // likewise
}

// lineReader unwraps lines and says which start an entry. It belongs to one goroutine.
type lineReader struct {
	*wrappedLog
	outer, inner *objectReader
	unwrap       unwrapper
}

func (l *wrappedLog) newLineReader(f *file, asked []string) lineReader {
	outer := newObjectReader(f, asked)
	outer.loose = false // The wrapper's level decides where entries start, and cut is never loose.
	return lineReader{l, outer, newObjectReader(f, asked), l.open(outer)}
}

func (r *lineReader) read(text string) programLine {
	w, ok := r.unwrap(text)
	if !ok {
		return programLine{wrapped: wrapped{text: text}, by: r.bare}
	}
	line := programLine{wrapped: w, by: r.programs[w.program]}
	if line.by == nil {
		line.by = r.other
	}
	if w.outer != nil {
		line.level, line.date = w.outer.Values[levelColumn].String(), w.outer.Values[dateColumn]
	}
	return line
}

// starts reports whether line begins an entry. It looks only at the line above, so that cut can use it too.
// inTrace says that the entry of that line may have a trace.
func (r *lineReader) starts(line, above programLine, inTrace bool) bool {
	switch {
	case line.continues(above.wrapped):
		return false
	case line.by != above.by || line.program != above.program || line.stream != above.stream:
		return true
	case !line.by.joins:
		goesOn := inTrace && !startsObject(line.text) && logs.ContinuesTrace(line.text, above.text) || logs.StartsTraceOf(line.text, above.text)
		return !goesOn || line.isLongAfter(above)
	case line.level != above.level && line.level != "" && line.level != "INFO" && line.level != "NOTICE" && !strings.HasPrefix(line.text, " "):
		return true // The wrapper was told that this line is grave.
	case startsObject(line.text):
		return line.by.objects || line.partial || r.inner.isEntry(line.text) || line.isLongAfter(above)
	}
	return line.by.layout.Starts(line.text) || line.isLongAfter(above)
}

// longestPause is more than passes between two lines of one entry, even where times are in whole seconds.
const longestPause = 2 * time.Second

// isLongAfter reports whether the wrapper got l too long after the line above for both to be of one entry.
func (l programLine) isLongAfter(above programLine) bool {
	second, _, _ := strings.Cut(l.date.String(), ".")
	if strings.HasPrefix(above.date.String(), second) { // Most lines of a trace, spared the parsing.
		return false
	}
	now, ok := l.date.Time(time.UTC)
	then, known := above.date.Time(time.UTC)
	return ok && known && now.Sub(then) > longestPause
}

// cut returns where the last entry starts.
func (l *wrappedLog) cut(text string) int {
	r := l.newLineReader(&file{}, nil)
	var below programLine
	belowAt := 0
	for end := cutAtLine(text); end > 0; {
		start := cutAtLine(text[:end-1])
		if own := logs.WithoutColor(trimReturns(text[start : end-1])); !isBlankLine(own) {
			line := r.read(own)
			if belowAt > 0 && r.starts(below, line, true) {
				return belowAt
			}
			below, belowAt = line, start
		}
		end = start
	}
	return 0
}
