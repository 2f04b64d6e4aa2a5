package logs

import (
	"cmp"
	"strings"

	"filemill/rules/ascii"
)

// MostMessage is how many characters of a line count for its kind.
const MostMessage = 400

// AppendKind appends what the messages of one kind have in common: the first
// line, the cause of a trace and the causes that other columns name, without their numbers, times, addresses and ids.
// Users keep tables of kinds, so the same message must always give the same one.
func AppendKind(kind []byte, message string, causes ...string) []byte {
	start := len(kind)
	line, cause := SplitTrace(message)
	if kind = AppendMasked(kind, strings.TrimSpace(line)); cause != "" {
		kind = AppendMasked(append(kind, " / "...), strings.TrimSpace(cause))
	}
	for _, other := range causes {
		if strings.Contains(line, other) || strings.Contains(cause, other) {
			continue
		}
		if len(kind) > start {
			kind = append(kind, " / "...)
		}
		kind = AppendMasked(kind, other)
	}
	return kind
}

func clip(s string) string {
	if len(s) <= MostMessage {
		return s
	}
	count := 0
	for i := range s {
		if count++; count > MostMessage {
			return s[:i]
		}
	}
	return s
}

// SplitTrace returns a message's first line, and the line of its trace that
// names the cause: in Java's and Python's, the last that is not indented,
// and where all are indented, as in .NET's, the last that is an exception.
// Of a crash, whose first line says nothing, it returns the exception alone.
func SplitTrace(message string) (line, cause string) {
	line, trace, _ := strings.Cut(message, "\n")
	if trace != "" {
		if t := readTrace(message); t.level == "FATAL" && t.exception != "" {
			return clip(t.exception), ""
		}
	}
	// A first line of one word only says who speaks, as .NET's Shop.Orders[0] does. The text is indented below it.
	textBelow, indented := trace != "" && !strings.Contains(trimEnd(line), " "), ""
	for next := range strings.Lines(trace) {
		switch text := strings.TrimSpace(next); {
		case strings.Trim(text, "}]),") == "" || strings.HasPrefix(text, "=> "): // The end of an object, or .NET's scopes.
			continue
		case strings.HasPrefix(text, "at ") || strings.HasPrefix(text, "..."):
		case next[0] > ' ':
			cause = text
		case textBelow:
			line = trimEnd(line) + " " + text
		default:
			if text = strings.TrimPrefix(strings.TrimPrefix(text, "---> "), "[cause]: "); isException(text) {
				indented = text
			}
		}
		textBelow = false
	}
	return clip(line), clip(cmp.Or(cause, indented))
}

// isException reports whether line begins with an exception, and not with a name such as a function's.
func isException(line string) bool {
	name, _, _ := strings.Cut(line, " ")
	return hasException(name) || strings.HasSuffix(name, ":") && strings.Contains(exceptionName(line), ".")
}

// AppendMasked appends s with a # for each word that holds a digit. Spaces stay,
// so the result's words are the message's.
func AppendMasked(shape []byte, s string) []byte {
	done := 0
	for i := 0; i < len(s); i++ {
		if !ascii.IsDigit(s[i]) {
			continue
		}
		start := i
		for start > done && (inName(s[start-1]) || s[start-1] == '.') {
			start--
		}
		for i < len(s) && (inName(s[i]) || i+1 < len(s) && joinsName(s[i], s[i+1])) {
			i++
		}
		shape, done = append(append(shape, s[done:start]...), '#'), i
	}
	return append(shape, s[done:]...)
}

// joinsName reports whether c lies within a time, an address or a host's name. The dot before a class's name does not.
func joinsName(c, next byte) bool {
	return c == ':' && ascii.IsDigit(next) || c == '.' && (ascii.IsDigit(next) || isLower(next))
}

func inName(c byte) bool { return isLetter(c) || ascii.IsDigit(c) || c == '_' || c == '-' }
