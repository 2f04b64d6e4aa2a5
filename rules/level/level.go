// Package level knows the names of log levels, and how grave each is.
package level

import "strings"

// Name returns the one spelling of a level's name, which may be in any case
// or shortened, and whether word names a level at all.
func Name(word string) (string, bool) {
	word = strings.TrimSpace(word)
	name := OfWord(word)
	if len(word) == 1 {
		name = OfLetter(capital(word[0]))
	}
	return name, name != ""
}

// Spelled returns text that is known to be a level in its one spelling, or in capitals if Name does not know it.
func Spelled(text string) string {
	if name, known := Name(text); known {
		return name
	}
	return strings.ToUpper(text)
}

func capital(c byte) byte {
	if c-'a' < 26 {
		return c - ('a' - 'A')
	}
	return c
}

// OfWord is Name for whole words, with "" for any other text.
func OfWord(word string) string {
	if name := ofCapitals(word); name != "" || len(word) < 3 {
		return name
	}
	var upper [len("INFORMATIONAL")]byte
	if len(word) > len(upper) {
		return ""
	}
	for i := range len(word) {
		upper[i] = capital(word[i])
	}
	return ofCapitals(string(upper[:len(word)]))
}

func ofCapitals(word string) string {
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

// OfLetter is Name for one capital letter, with "" for any other byte.
func OfLetter(c byte) string {
	if i := strings.IndexByte("TVDINWEFCA", c); i >= 0 {
		return [...]string{"TRACE", "VERBOSE", "DEBUG", "INFO", "NOTICE", "WARNING", "ERROR", "FATAL", "FATAL", "FATAL"}[i]
	}
	return ""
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
