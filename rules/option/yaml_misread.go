package option

import (
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

// maxAdvised is the length of the longest value that a message quotes back.
const maxAdvised = 300

// misread refuses valid YAML that does not mean what its writer meant.
func (r *yamlReader) misread(n *yaml.Node) *Error {
	if n.Line < 1 || n.Line > len(r.lines) || n.Column < 1 || n.Column > len(r.lines[n.Line-1])+1 {
		return nil
	}
	line, pos := r.lines[n.Line-1], r.pos(n)
	rest := line[n.Column-1:]
	written := func() string { return string(rest[:min(len(rest), maxAdvised)]) }
	switch {
	case len(rest) > 0 && rest[0] == '!' && n.Kind != yaml.MappingNode && !strings.HasPrefix(written(), "!!"):
		return needsQuotes(pos, withoutComment(written()))
	case n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle != 0 && r.isPlaceholder(n):
		return needsQuotes(pos, firstFlowItem(withoutComment(written())))
	case n.Kind != yaml.ScalarNode:
		return nil
	case n.Style&yaml.DoubleQuotedStyle != 0 && hasEatenBackslash(n.Value):
		return needsQuotes(pos, firstFlowItem(withoutComment(written())))
	case n.Style != 0:
		return nil
	}
	if strings.Contains(n.Value, "(") {
		if whole := cutCall(n.Value, written()); whole != "" {
			return pos.Errorf("inside { } or [ ], YAML ends a value at a comma: put it in quotes, as in %s", inQuotes(whole))
		}
	}
	// Text after "key: " may hold any colon; only where a key could start is one a slip.
	startsEntry := n.Column < maxAdvised && strings.Trim(string(line[:n.Column-1]), " -") == ""
	if slip := typographySlip(pos, n.Value, startsEntry); slip != nil {
		return slip
	}
	if len(rest) > len(n.Value)/4 && isCutByComment(n, written()) {
		return pos.Errorf("YAML takes \" #\" for the start of a comment: if it is part of the value, write %s; if not, move the comment to a line of its own",
			inQuotes(strings.TrimSpace(written())))
	}
	return nil
}

// isPlaceholder tells {name} and {seq:03d}, whose key has no colon after it, from a map.
func (r *yamlReader) isPlaceholder(n *yaml.Node) bool {
	if len(n.Content) != 2 || !isEmptyYAML(n.Content[1]) {
		return false
	}
	key := n.Content[0]
	if key.Kind != yaml.ScalarNode || key.Line > len(r.lines) {
		return true
	}
	line := r.lines[key.Line-1]
	end := key.Column - 1 + len([]rune(key.Value))
	return key.Style == 0 && (end >= len(line) || line[end] != ':')
}

// cutCall returns the whole of a value, such as round(x, 2), that a comma inside a call has ended, or "".
func cutCall(value, written string) string {
	before, _, _ := strings.Cut(value, "(")
	if !strings.HasPrefix(written, value+",") || strings.Count(value, "(") <= strings.Count(value, ")") || strings.TrimRightFunc(before, unicode.IsLetter) == before {
		return ""
	}
	depth := 0
	for i, c := range written {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case depth == 0 && i > len(value) && strings.ContainsRune(",]}", c):
			return strings.TrimSpace(written[:i])
		}
	}
	if depth == 0 {
		return strings.TrimSpace(written)
	}
	return ""
}

// hasEatenBackslash reports whether value has the control characters that "\bword" and "C:\temp" become in double quotes.
func hasEatenBackslash(value string) bool {
	return strings.ContainsAny(value, "\a\b\f\v\x00\u0085\u2028\u2029") ||
		len(value) > 2 && value[1] == ':' && unicode.IsUpper(rune(value[0])) && strings.ContainsAny(value[2:3], "\t\n\r\x1b")
}

// isCutByComment reports whether the comment after a plain value looks like the rest of it.
func isCutByComment(n *yaml.Node, written string) bool {
	after, whole := strings.CutPrefix(written, n.Value)
	comment, ok := strings.CutPrefix(strings.TrimLeft(after, " \t"), "#")
	if !whole || !ok || comment == "" || n.ShortTag() != "!!str" && n.Value != "" {
		return false
	}
	word, _, _ := strings.Cut(comment, " ")
	closesValue := strings.Count(n.Value, "(") > strings.Count(n.Value, ")") && strings.Contains(comment, ")") ||
		strings.Count(n.Value, `"`)%2 == 1 && strings.Contains(comment, `"`)
	isPlaceholder := strings.HasPrefix(comment, " {") && len(strings.Fields(comment)) == 1 && !strings.HasPrefix(after, "  ") // "# {name}"
	startsLikePattern := strings.ContainsAny(word, `{\`) || strings.ContainsAny(comment[:1], "([?:0123456789")                // "#{n}", "#(\d+)"
	return closesValue || isPlaceholder || startsLikePattern
}

// typographySlip finds what a word processor, a web page or an input method
// puts for a space, a colon or quotes.
func typographySlip(pos Pos, text string, startsEntry bool) *Error {
	entry := strings.TrimLeft(text, "- ")
	afterKey := strings.TrimLeft(entry, "abcdefghijklmnopqrstuvwxyz_")
	isKey := startsEntry && afterKey != entry
	place := func(rest string) Pos { return pos.after(text[:len(text)-len(rest)]) }
	const oddSpace = "this is a no-break or full-width space, which YAML takes for text: retype it as a plain space"
	switch {
	case startsWithOddSpace(entry):
		return place(entry).Errorf(oddSpace)
	case isKey && strings.HasPrefix(afterKey, ":") && startsWithOddSpace(afterKey[1:]):
		return place(afterKey[1:]).Errorf(oddSpace)
	case isKey && strings.HasPrefix(afterKey, "："):
		return place(afterKey).Errorf(`this is a full-width colon: write ": " with a plain colon and a space`)
	}
	if runes := []rune(entry); len(runes) > 1 && strings.ContainsRune("“”„‘’", runes[0]) && strings.ContainsRune("“”‘’", runes[len(runes)-1]) {
		return place(entry).Errorf("these are curly quotes, which YAML takes for text: write %s", inQuotes(string(runes[1:len(runes)-1])))
	}
	return nil
}

func startsWithOddSpace(s string) bool {
	return strings.IndexFunc(s, func(r rune) bool { return r > unicode.MaxASCII && (unicode.IsSpace(r) || r == '\u200b') }) == 0
}

// needsQuotes says why YAML did not take value for text, and how to write it.
func needsQuotes(pos Pos, value string) *Error {
	switch inner, quoted := strings.CutSuffix(strings.TrimPrefix(value, `"`), `"`); {
	case value == "":
		return pos.Errorf("put this value in quotes")
	case quoted && value[0] == '"' && strings.Contains(inner, `\`) && !strings.Contains(strings.ReplaceAll(inner, `\"`, ""), `"`):
		return pos.Errorf("in double quotes, YAML takes a backslash for an escape: write %s", inSingleQuotes(strings.ReplaceAll(inner, `\"`, `"`)))
	case value[0] == '!':
		return pos.Errorf("YAML takes ! for a tag and drops it: write %s", inQuotes(value))
	case value[0] == '{' && strings.Contains(value, ":") && !strings.ContainsAny(value, "%0.?") && strings.HasSuffix(value, "}") && strings.Count(value, "{") == 1:
		return pos.Errorf("a map needs a space after each colon; if this is a pattern, write %s", inQuotes(value))
	case value[0] == '"' || value[0] == '\'':
		return pos.Errorf("YAML ends this value at its second quote: put all of it in quotes, as in %s", inQuotes(value))
	case strings.ContainsAny(value[:1], "{[*&-?|>%@`,]}"):
		return pos.Errorf("YAML gives a meaning to the %c that starts this value: put it in quotes, as in %s", value[0], inQuotes(value))
	default:
		return pos.Errorf("YAML takes part of this value for its own punctuation: put it in quotes, as in %s", inQuotes(value))
	}
}

func inQuotes(value string) string {
	if strings.ContainsAny(value, `"\`) {
		return inSingleQuotes(value)
	}
	return `"` + value + `"`
}

func inSingleQuotes(value string) string { return "'" + strings.ReplaceAll(value, "'", "''") + "'" }
