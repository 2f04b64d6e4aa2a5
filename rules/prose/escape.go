package prose

import (
	"strings"
	"unicode"
)

// escape returns text on one line, with single spaces, and with a backslash
// before each character that Markdown would take for inline markup.
func escape(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	at := func(i int) rune {
		if i < 0 || i >= len(runes) {
			return ' '
		}
		return runes[i]
	}
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var out strings.Builder
	for i, r := range runes {
		markup := strings.ContainsRune("\\`*[]<|~", r) ||
			r == '_' && (!inWord(at(i-1)) || !inWord(at(i+1))) ||
			r == '&' && isEntity(runes[i+1:min(len(runes), i+34)])
		if markup {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func isEntity(after []rune) bool {
	name, _, closed := strings.Cut(string(after), ";")
	return closed && name != "" && !strings.ContainsAny(name, " =&")
}

// escapeLine is escape for text that starts a line, where more is markup.
func escapeLine(text string) string {
	text = escape(text)
	if text != "" && strings.ContainsAny(text[:1], "#>=") || strings.Trim(text, "-: ") == "" && strings.Contains(text, "-") ||
		text == "+" || strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "+ ") {
		return `\` + text
	}
	rest := strings.TrimLeft(text, "0123456789")
	if rest != text && (strings.HasPrefix(rest+" ", ". ") || strings.HasPrefix(rest+" ", ") ")) {
		return text[:len(text)-len(rest)] + `\` + rest
	}
	return text
}

// escapeItem keeps the box of a task.
func escapeItem(text string) string {
	text = strings.TrimSpace(text)
	for _, box := range []string{"[ ] ", "[x] "} {
		if task, ok := strings.CutPrefix(text, box); ok {
			return box + escape(task)
		}
	}
	return escapeLine(text)
}

func escapeTitle(text string) string {
	text = escape(text)
	if bare := strings.TrimRight(text, "#"); bare != text && (bare == "" || strings.HasSuffix(bare, " ")) {
		return bare + `\` + text[len(bare):]
	}
	return text
}
