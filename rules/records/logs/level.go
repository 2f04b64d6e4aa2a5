package logs

import (
	"strings"

	"filemill/rules/ascii"
	"filemill/rules/level"
)

const caseBit = 'a' - 'A'

// minorLevel reads the everyday words that some programs use as levels. They
// count only where a layout has its level on nearly every line.
func minorLevel(word string) string {
	for _, name := range [...]string{"SUCCESS", "SYSTEM", "CONFIG", "AUDIT", "HTTP", "DETAIL", "HINT", "STATEMENT", "CONTEXT", "DEFAULT", "FAULT", "ACTIVITY"} {
		if len(word) == len(name) && strings.EqualFold(word, name) {
			return name
		}
	}
	return ""
}

// gradedLevel reads the finer grades of the lowest levels: DEBUG2, trace5.
func gradedLevel(word string) string {
	if len(word) == len("DEBUG1") && ascii.IsDigit(word[5]) {
		if name := level.OfWord(word[:5]); name == "DEBUG" || name == "TRACE" {
			return name
		}
	}
	return ""
}

// signLevel reads the marks that stand for levels, the heavier the graver.
func signLevel(c byte) string {
	if i := strings.IndexByte(".-*#", c); i >= 0 {
		return [...]string{"DEBUG", "VERBOSE", "NOTICE", "WARNING"}[i]
	}
	return ""
}

// priorityLevel reads the severity in a syslog priority, which is all digits.
func priorityLevel(digits string) string {
	n := 0
	for i := range len(digits) {
		n = n*10 + int(digits[i]-'0')
	}
	return syslogScale(n % 8)
}

// looseLevel returns the gravest of the header's level and those that the
// message's first line names. Only a word in capitals overrules a header.
func looseLevel(header, message string) string {
	message, _, _ = strings.Cut(message, "\n")
	gravest := header
	for at := 0; at < len(message); at++ {
		end := wordEnd(message, at)
		word := message[at:end]
		at = end
		name := level.OfWord(word)
		if level.Gravity(name) > level.Gravity(gravest) && (isCapitals(word) || header == "" && plainlyLevel(word, name)) {
			gravest = name
		}
	}
	return gravest
}

// plainlyLevel reports whether word, a spelling of the level name, is not also a common word, as log, fine and note are.
func plainlyLevel(word, name string) bool {
	return strings.EqualFold(word, name) || strings.EqualFold(word, "warn") || strings.EqualFold(word, "critical")
}
