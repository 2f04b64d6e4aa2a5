package prose

import (
	"strings"

	"filemill/rules/records/encode/display"
)

// escape returns text with single spaces and no inline markup.
func escape(text string) string {
	return string(display.AppendMarkdown(nil, strings.Join(strings.Fields(text), " ")))
}

// escapeLine is escape for text that starts a line, where more is markup.
func escapeLine(text string) string {
	text = escape(text)
	isHeading := text != "" && strings.ContainsAny(text[:1], "#=")
	isDashes := strings.Trim(text, "-: ") == "" && strings.Contains(text, "-")
	isItem := text == "+" || strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "+ ")
	if isHeading || isDashes || isItem {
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
