package prose

import "strings"

// WithoutCode returns Markdown with an empty line for each line of its code blocks, fenced or indented.
func WithoutCode(markdown string) string {
	var out strings.Builder
	fence := ""       // of the block that is open
	margin := 0       // how far the current list item indents its text
	mayIndent := true // no paragraph is open, so an indented line is code
	for line := range strings.Lines(markdown) {
		text := strings.TrimSpace(line)
		indent := indentOf(line)
		inner := strings.TrimLeft(text, "> ")
		marker, item, isItem := listItem(inner)
		if isItem && fence == "" {
			inner = strings.TrimSpace(item)
		}
		run := inner[:len(inner)-len(strings.TrimLeft(inner, "`~"))]
		switch {
		case text == "":
			mayIndent = true
		case fence != "":
			if run == inner && strings.HasPrefix(run, fence) {
				fence, mayIndent = "", true
			}
		case mayIndent && indent >= margin+4:
		case strings.HasPrefix(run, "~~~") || strings.HasPrefix(run, "```") && !strings.Contains(inner[len(run):], "`"):
			fence = run
		default:
			if isItem {
				margin = indent + len(marker) + 1
			} else if mayIndent {
				margin = min(margin, indent)
			}
			mayIndent = text[0] == '#'
			out.WriteString(line)
			continue
		}
		out.WriteByte('\n')
	}
	return out.String()
}
