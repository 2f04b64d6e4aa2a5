package logs

import (
	"slices"
	"strings"

	"filemill/rules/ascii"
	"filemill/rules/level"
)

// A label is what a text begins with to say how grave it is: error:, PHP Fatal
// error: or %LINK-3-UPDOWN:. It gives its level to an entry whose header has none.

// ownLevel returns the level of the message of an entry whose header, h, has none.
func ownLevel(text, message string, h *header) string {
	if h.form.tag > 0 && peek(text, h.fields[h.form.tag].from) == '%' {
		return codeLevel(text[h.fields[h.form.tag].from:])
	}
	if strings.HasPrefix(message, pythonHead) { // Syslog gives each line of a crash a header.
		return "FATAL"
	}
	end := lettersEnd(message, 0)
	if peek(message, end) == '_' {
		end = wordEnd(message, end)
	}
	if c := peek(message, end); (c == ' ' || c == '(' || c == ';') && isLower(peek(message, end-1)) && !isFatalError(message, end) && (h.form.tag == 0 || !hasClock(message)) {
		return "" // most messages, which begin with a word or a name
	}
	message, _, _ = strings.Cut(message, "\n")
	var own header
	if h.form.tag > 0 && scanStray(message, &own) { // Syslog keeps a program's own header.
		if own.level != "" {
			return own.level
		}
		message = message[own.message:]
	}
	if at := strings.IndexByte(message, '%'); at > 0 && strings.HasSuffix(message[:at], ": ") && hasClock(message[:at]) { // A device's own time comes before its code.
		return codeLevel(message[at:])
	}
	return labelLevel(message)
}

// labelLevel returns the level of the label that begins text, or "".
func labelLevel(text string) string {
	end := wordEnd(text, 0)
	switch word := text[:end]; {
	case peek(text, 0) == '%':
		return codeLevel(text)
	case peek(text, 0) == '<':
		name, _ := oddLevelAt(text, 0)
		return name
	case isFatalError(text, end):
		return "FATAL"
	case peek(text, end) == ':' && endsToken(text, end+1):
		return sureLevel(word)
	case peek(text, end) == ' ' && end > 1 && isCapitals(word):
		return programsLevel(text[end+1:])
	}
	return ""
}

// isFatalError reports whether text begins with "fatal error:". Its first word ends at end.
func isFatalError(text string, end int) bool {
	return end == len("fatal") && strings.HasPrefix(text[end:], " error:") && strings.EqualFold(text[:end], "fatal")
}

// sureLevel is level.OfWord without the spellings that label other things too: Note, Log, Alert.
func sureLevel(word string) string {
	name := level.OfWord(word)
	if name == "" {
		return gradedLevel(word)
	}
	if plainlyLevel(word, name) || slices.Contains([]string{"err", "severe", "crit", "emerg", "emergency", "panic"}, strings.ToLower(word)) {
		return name
	}
	return ""
}

// programsLevel reads what follows a program's name in capitals: Warning:, Parse error:, Recoverable fatal error:.
func programsLevel(text string) string {
	label, _, ok := strings.Cut(text[:min(len(text), len("Recoverable fatal error: "))], ": ")
	switch {
	case !ok || !isUpper(peek(label, 0)):
		return ""
	case label == "Deprecated":
		return "NOTICE"
	case strings.HasSuffix(strings.ToLower(label), "fatal error"):
		return "FATAL"
	}
	if first, last, two := strings.Cut(label, " "); two && isPlainWord(first) {
		label = last
	}
	return sureLevel(label)
}

// codeLevel reads syslog's severity in the code of a network device's message: %LINK-3-UPDOWN.
func codeLevel(text string) string {
	for at := 1; isUpper(peek(text, at)); at++ {
		if at = wordEnd(text, at); peek(text, at) != '-' {
			break
		}
		if ascii.IsDigit(peek(text, at+1)) && peek(text, at+2) == '-' {
			return syslogScale(int(text[at+1] - '0'))
		}
	}
	return ""
}

// labelledLevel returns the level of a line whose label makes it an entry in any log.
// A trace has labels of its own, such as Error:, Note: and DETAIL:.
func labelledLevel(line string, h *header) string {
	end := wordEnd(line, 0)
	word, rest := line[:end], line[end:]
	switch {
	case word == "Exception" && strings.HasPrefix(line, threadHead) && (strings.HasPrefix(rest, ` in thread "`) || strings.HasSuffix(rest, ":")):
		return "ERROR"
	case word == "thread" && strings.HasPrefix(rest, " '") && strings.Contains(rest, " panicked at "):
		return "FATAL"
	case word == "FATAL" && strings.HasPrefix(rest, ":  ") && !isBlank(peek(rest, 3)):
		return "" // PostgreSQL's client gives a line to each try in one exception.
	case word == "PHP", isFatalError(line, end), isLower(line[0]) && peek(rest, 0) == ':' && word != "trace" && !isSetting(rest[1:]):
		return labelLevel(line)
	case isCapitals(word) && peek(rest, 0) == ':' && isBlank(peek(rest, 1)):
		name := sureLevel(word)
		if name != "" {
			h.message = blanksEnd(line, end+1)
		}
		return name
	}
	return ""
}

// isSetting recognises the values that follow a key such as error: or debug: in data that was printed.
func isSetting(text string) bool {
	text = strings.Trim(text, " \t,")
	return isNumber(text) || slices.Contains([]string{"", "null", "nil", "<nil>", "none", "undefined", "true", "false", `""`, "{", "{}", "[", "[]", "|"}, strings.ToLower(text))
}

// namesCause reports whether line begins as a trace names an exception. The
// text of one may quote an entry of another log.
func namesCause(line string) bool {
	label, _, ok := strings.Cut(strings.TrimLeft(line, " \t->"), ": ")
	if !ok || label == "Caused by" || label == "Wrapped by" || label == "Suppressed" {
		return ok
	}
	class := strings.LastIndexAny(label, ".:") + 1
	return class > 1 && isLetter(label[0]) && isUpper(peek(label, class)) && !strings.ContainsAny(label, " \t[(=") &&
		(strings.Count(label, ".") > 1 || strings.HasSuffix(label, "Error") || strings.HasSuffix(label, "Exception") || strings.Contains(label, "::"))
}
