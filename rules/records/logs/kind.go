package logs

import (
	"strings"

	"filemill/rules/ascii"
)

// MostMessage is how many characters of a line count for its kind.
const MostMessage = 400

// AppendKind appends what the messages of one kind have in common: the first
// line and the cause of a trace, without their numbers, times, addresses and ids.
// Users keep tables of kinds, so the same message must always give the same one.
func AppendKind(kind []byte, message string) []byte {
	line, cause := SplitTrace(message)
	if kind = AppendMasked(kind, strings.TrimSpace(line)); cause != "" {
		kind = AppendMasked(append(kind, " / "...), strings.TrimSpace(cause))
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
// names the cause: in Java's and Python's, the last that is not indented.
// Of a crash, whose first line says nothing, it returns the exception alone.
func SplitTrace(message string) (line, cause string) {
	line, trace, _ := strings.Cut(message, "\n")
	if trace != "" {
		if t := readTrace(message); t.level == "FATAL" && t.exception != "" {
			return clip(t.exception), ""
		}
	}
	for next := range strings.Lines(trace) {
		if next[0] > ' ' && !strings.HasPrefix(next, "at ") && !strings.HasPrefix(next, "...") {
			cause = strings.TrimSuffix(next, "\n")
		}
	}
	return clip(line), clip(cause)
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
