package logs

import (
	"cmp"
	"slices"
	"strings"

	"filemill/rules/level"
	"filemill/rules/value"
)

// A trace is what a language's runtime prints of an exception. A logger puts it below an entry's
// header. When nothing catches the exception, the runtime prints it with no header at all:
//
//	Traceback (most recent call last):      /app/index.js:10
//	  File "w.py", line 9, in <module>          user.name;
//	    main()                                       ^
//	KeyError: 'name'                        TypeError: user is undefined
//	                                            at main (/app/index.js:10:10)

const (
	pythonHead = "Traceback (most recent call last):"
	threadHead = "Exception in thread "
	causeHead  = "Caused by: "
	nodeFoot   = "Node.js v"
)

// trace is what the lines of one say.
type trace struct {
	size      int
	level     string // that it has as an entry of its own; "" if the text is no trace
	exception string // the line that names the last one
	uncaught  bool   // it ended the program, whatever stands above it
}

// StartsTrace reports whether line may be the first of a trace.
func StartsTrace(line string) bool {
	if line == "" || line[0] == '{' || isBlank(line[0]) {
		return false
	}
	line = trimEnd(line)
	return hasException(line) && !strings.HasPrefix(line, causeHead) ||
		strings.HasPrefix(line, pythonHead) || strings.HasPrefix(line, threadHead) || isScriptPlace(line)
}

// hasException reports whether line names an exception, at its start or behind
// a program's own words: "TypeError: no name", "Cannot pay: Error [ERR_CLOSED]: gone".
func hasException(line string) bool {
	for {
		at := strings.IndexByte(line, 'E')
		if at < 0 {
			return false
		}
		if word := line[at:]; strings.HasPrefix(word, "Error") && endsException(word[len("Error"):]) ||
			strings.HasPrefix(word, "Exception") && endsException(word[len("Exception"):]) {
			return true
		}
		line = line[at+1:]
	}
}

// endsException reports whether rest may follow the name of an exception.
func endsException(rest string) bool {
	return trimEnd(rest) == "" || rest[0] == ':' && endsToken(rest, 1) || strings.HasPrefix(rest, " [ERR_")
}

// IsErrorLine reports whether line is text that would be an ERROR or FATAL entry in any log.
func IsErrorLine(line string) bool {
	var h header
	line = trimEnd(line)
	return line != "" && line[0] != '{' && !isBlank(line[0]) && scanStray(line, &h) &&
		IsAtLeast(cmp.Or(h.level, labelLevel(line[min(h.message, len(line)):])), "ERROR")
}

// StartsTraceOf reports whether line may begin the trace of the line above, in a log with no layout.
func StartsTraceOf(line, above string) bool {
	return StartsTrace(line) && IsErrorLine(above) && !IsErrorLine(line)
}

// ContinuesTrace reports whether line belongs to a trace whose last line so far is above.
// If above is blank, it reports whether it may.
func ContinuesTrace(line, above string) bool {
	line, above = trimEnd(line), trimEnd(above)
	switch {
	case line == "" || isBlank(line[0]) || isScriptPlace(above) || isCaret(line) || chains(line) || strings.HasPrefix(line, nodeFoot) || strings.HasPrefix(line, causeHead):
		return true
	case line == pythonHead:
		return above == "" || chains(above) || strings.HasPrefix(above, threadHead)
	case line == "}": // Node prints an error's own properties after its frames.
		return isBlank(peek(above, 0))
	}
	return exceptionName(line) != "" && (above == "" || isCaret(above) || isBlank(above[0]) && !isFrame(above))
}

// TraceSize returns how many bytes at the start of text are a trace.
func TraceSize(text string) int { return readTrace(text).size }

// IsCrash reports whether text begins with a trace that is FATAL where it stands alone.
func IsCrash(text string) bool { return readTrace(text).level == "FATAL" }

func readTrace(text string) (t trace) {
	first, _, _ := strings.Cut(text, "\n")
	if first = trimEnd(first); !StartsTrace(first) {
		return t
	}
	var above, aboveThat string
	at := 0
	for whole := range strings.Lines(text) {
		line := trimEnd(whole)
		if at > 0 && !ContinuesTrace(line, above) {
			break
		}
		if at += len(whole); line == "" {
			continue
		}
		switch {
		case first == pythonHead && at == len(whole):
			t.level = "FATAL"
		case isCaret(line) && aboveThat == first && isScriptPlace(first), strings.HasPrefix(line, nodeFoot):
			t.level, t.uncaught = "FATAL", true
		case t.level == "" && (line == pythonHead || above == first && isFrame(line)):
			t.level = "ERROR"
		case above == pythonHead: // Only the last traceback of a chain says how far its exception came.
			t.uncaught = leftMain(line)
		}
		if exceptionName(line) != "" {
			t.exception = line
		}
		aboveThat, above, t.size = above, line, at
	}
	if t.level == "" {
		return trace{}
	}
	return t
}

// leftMain reports whether the first frame of a traceback is the program's top level.
// A traceback begins where its exception was caught, so one that begins anywhere else may be a logger's.
func leftMain(frame string) bool {
	return strings.HasSuffix(frame, " in _run_module_as_main") || strings.HasSuffix(frame, " in <module>")
}

// tellsOfFailure reports whether an entry's words are those with which a program logs an exception that it has caught.
func tellsOfFailure(entry string) bool {
	entry = strings.ToLower(entry)
	return slices.ContainsFunc([]string{"fail", "error", "exception", "crash", "retry", "again", "cannot", "can't", "could", "unable", "ignor"},
		func(word string) bool { return strings.Contains(entry, word) })
}

// exceptionName returns the name if line is the like of "KeyError: 'id'", "socket.timeout" or "Error [ERR_CLOSED]: gone".
func exceptionName(line string) string {
	end := wordEnd(line, 0)
	if !isLetter(peek(line, 0)) && peek(line, 0) != '_' {
		return ""
	}
	named := isUpper(line[0]) && !isCapitals(line[:end])
	for peek(line, end) == '.' && isWord(peek(line, end+1)) {
		named, end = true, wordEnd(line, end+1)
	}
	if named && endsException(line[end:]) {
		return line[:end]
	}
	return ""
}

// isScriptPlace recognises the file and line with which Node begins the report of an uncaught error.
func isScriptPlace(line string) bool {
	file := strings.TrimRight(line, "0123456789")
	if len(file) == len(line) || !strings.HasSuffix(file, ":") {
		return false
	}
	isPath := file[0] == '/' || strings.HasPrefix(file, "file://") || strings.HasPrefix(file[1:], `:\`)
	return strings.HasPrefix(file, "node:") ||
		isPath && slices.ContainsFunc([]string{".js:", ".mjs:", ".cjs:", ".ts:"}, func(ending string) bool { return strings.HasSuffix(file, ending) })
}

func isCaret(line string) bool {
	return strings.HasSuffix(line, "^") && strings.Trim(line, " \t^") == ""
}

func isFrame(line string) bool {
	at := blanksEnd(line, 0)
	return at > 0 && strings.HasPrefix(line[at:], "at ")
}

// chains recognises what Python prints between two tracebacks.
func chains(line string) bool {
	return strings.HasPrefix(line, "During handling of the above exception") || strings.HasPrefix(line, "The above exception was the direct cause")
}

// traceLevel looks at the line at chunk[at:], which has no header and lies below the entry open. If a trace
// begins there that is not that entry's, it returns the level of the entry which the trace makes.
func (p *Parser) traceLevel(chunk string, at int, open *entry) string {
	if at < open.traced || p.layout.blocks || open.header != nil && !open.muted && !open.bare && IsAtLeast(open.header.level, "ERROR") {
		return ""
	}
	t := readTrace(chunk[at:])
	if t.level == "" {
		return ""
	}
	open.traced = at + t.size
	if open.header == nil || open.bare {
		return t.level
	}
	if !t.uncaught && (open.muted || open.header.level != "") {
		return ""
	}
	switch above := p.levelOf(chunk[open.from:at]); {
	case IsAtLeast(above, "ERROR"):
	case t.uncaught && (!IsAtLeast(above, "WARNING") || !strings.HasPrefix(chunk[at:], pythonHead) || !tellsOfFailure(chunk[open.from:at])): // A program may warn that main failed, and call it again.
		return t.level
	case above != "":
	case p.layout.forms == nil || open.header.form.access:
		return t.level
	default:
		open.header.level = "ERROR" // Its trace is all that tells how grave the entry is.
	}
	return ""
}

// IsAtLeast reports whether a level is as grave as least, or graver.
func IsAtLeast(name, least string) bool { return level.Gravity(name) >= level.Gravity(least) }

// levelOf returns the level of the entry that text begins with. Its header may not have it, or not have been read.
func (p *Parser) levelOf(text string) (name string) {
	if p.aside == nil {
		p.aside = p.layout.Parser([]string{"level"})
	}
	head, rest, _ := strings.Cut(text, "\n")
	if second, _, _ := strings.Cut(rest, "\n"); p.layout.origin > 0 && second != "" {
		head = text[:len(head)+1+len(second)]
	}
	_, _ = p.aside.Parse(head, 1, func(r *value.Record) error { name = r.Values[levelColumn].String(); return nil }) // Only emit can fail.
	return name
}
