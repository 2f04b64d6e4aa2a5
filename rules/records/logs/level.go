package logs

import (
	"strings"

	"filemill/rules/ascii"
)

// Level returns the one spelling of a level's name, which may be in any case
// or shortened, and whether word names a level at all.
func Level(word string) (string, bool) {
	word = strings.TrimSpace(word)
	if len(word) == 1 {
		name := letterLevel(word[0] &^ caseBit)
		return name, name != "" && isLetter(word[0])
	}
	name := wordLevel(word)
	return name, name != ""
}

const caseBit = 'a' - 'A'

// wordLevel is Level for whole words, with "" for any other text.
func wordLevel(word string) string {
	if name := upperLevel(word); name != "" || len(word) < 3 {
		return name
	}
	var upper [len("INFORMATIONAL")]byte
	if len(word) > len(upper) {
		return ""
	}
	for i := range len(word) {
		if upper[i] = word[i]; isLower(word[i]) {
			upper[i] -= caseBit
		}
	}
	return upperLevel(string(upper[:len(word)]))
}

func upperLevel(word string) string {
	switch word {
	case "TRACE", "TRC", "TRAC", "TRCE", "FINER", "FINEST", "SILLY":
		return "TRACE"
	case "VERBOSE", "VRB", "VERB":
		return "VERBOSE"
	case "DEBUG", "DBG", "DEBU", "DBUG", "FINE", "调试":
		return "DEBUG"
	case "INFO", "INF", "INFORMATION", "INFORMATIONAL", "LOG", "信息":
		return "INFO"
	case "NOTICE", "NOTE", "NOTI":
		return "NOTICE"
	case "WARNING", "WARN", "WRN", "警告":
		return "WARNING"
	case "ERROR", "ERR", "ERRO", "EROR", "SEVERE", "FAIL", "FAILURE", "错误", "严重":
		return "ERROR"
	case "FATAL", "FTL", "FATA", "CRITICAL", "CRIT", "CRT", "PANIC", "PANI", "PNC", "DPANIC", "ALERT", "EMERG", "EMERGENCY":
		return "FATAL"
	}
	return ""
}

// minorLevel knows the everyday words that some programs use as levels. They
// count only where a layout has its level on nearly every line.
func minorLevel(word string) string {
	for _, name := range [...]string{"SUCCESS", "SYSTEM", "CONFIG", "AUDIT", "HTTP", "DETAIL", "HINT", "STATEMENT", "CONTEXT", "DEFAULT", "FAULT", "ACTIVITY"} {
		if len(word) == len(name) && strings.EqualFold(word, name) {
			return name
		}
	}
	return ""
}

// gradedLevel knows the finer grades of the lowest levels: DEBUG2, trace5.
func gradedLevel(word string) string {
	if len(word) == len("DEBUG1") && ascii.IsDigit(word[5]) {
		if name := wordLevel(word[:5]); name == "DEBUG" || name == "TRACE" {
			return name
		}
	}
	return ""
}

// signLevel knows the marks that stand for levels, the heavier the graver.
func signLevel(c byte) string {
	if i := strings.IndexByte(".-*#", c); i >= 0 {
		return [...]string{"DEBUG", "VERBOSE", "NOTICE", "WARNING"}[i]
	}
	return ""
}

func letterLevel(c byte) string {
	if i := strings.IndexByte("TVDINWEFCA", c); i >= 0 {
		return [...]string{"TRACE", "VERBOSE", "DEBUG", "INFO", "NOTICE", "WARNING", "ERROR", "FATAL", "FATAL", "FATAL"}[i]
	}
	return ""
}

// priorityLevel reads the severity in a syslog priority, which is all digits.
func priorityLevel(digits string) string {
	n := 0
	for i := range len(digits) {
		n = n*10 + int(digits[i]-'0')
	}
	return [...]string{"FATAL", "FATAL", "FATAL", "ERROR", "WARNING", "NOTICE", "INFO", "DEBUG"}[n%8]
}

// Gravity ranks a level in its one spelling from 1 up. It is 0 for any other text.
func Gravity(level string) int {
	for i, name := range [...]string{"TRACE", "VERBOSE", "DEBUG", "INFO", "NOTICE", "WARNING", "ERROR", "FATAL"} {
		if name == level {
			return i + 1
		}
	}
	return 0
}

// looseLevel returns the gravest of the header's level and those that the
// message's first line names. Only a word in capitals overrules a header.
func looseLevel(header, message string) string {
	message, _, _ = strings.Cut(message, "\n")
	level := header
	for at := 0; at < len(message); at++ {
		end := wordEnd(message, at)
		word := message[at:end]
		at = end
		name := wordLevel(word)
		if Gravity(name) > Gravity(level) && (isShouted(word) || header == "" && plainlyLevel(word, name)) {
			level = name
		}
	}
	return level
}

// plainlyLevel leaves out the spellings that are also common words: log, fine, note.
func plainlyLevel(word, name string) bool {
	return strings.EqualFold(word, name) || strings.EqualFold(word, "warn") || strings.EqualFold(word, "critical")
}
