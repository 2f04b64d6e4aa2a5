package prose

import (
	"slices"
	"strings"
	"unicode"
)

// Markdown returns plain text as Markdown. Headings, lists, tables and code keep
// their structure; every other character stays the text that it was.
func Markdown(text string) string {
	var blocks []string
	for lines := splitLines(text); len(lines) > 0; {
		if lines[0] == "" {
			lines = lines[1:]
			continue
		}
		block, used := nextBlock(lines)
		blocks, lines = append(blocks, block), lines[used:]
	}
	if blocks == nil {
		return ""
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

// nextBlock converts the block that lines start with, and says how many it took.
func nextBlock(lines []string) (string, int) {
	if strings.HasPrefix(lines[0], "```") {
		if end := slices.Index(lines[1:], "```"); end >= 0 {
			return fenced(strings.Trim(lines[0], "` "), lines[1:end+1]), end + 2
		}
	}
	if heading, used := headingAt(lines); used > 0 {
		return heading, used
	}
	if _, _, ok := listItem(lines[0]); ok {
		return list(lines)
	}
	end := 1
	for end < len(lines) && lines[end] != "" && !startsBlock(lines[end]) {
		end++
	}
	return paragraph(lines[:end]), end
}

// startsBlock reports whether line ends the paragraph above it. A wrapped
// sentence may well start a line with a number.
func startsBlock(line string) bool {
	marker, _, item := listItem(line)
	return item && (marker == "-" || marker == "1.") || strings.HasPrefix(line, "```")
}

func paragraph(lines []string) string {
	if len(lines) == 1 && isRule(lines[0]) && len(lines[0]) > 2 {
		return "---"
	}
	if t := pipeTable(lines); t != nil {
		return t.markdown()
	}
	keyed := len(lines) > 1 && keyedBlocks(lines) != nil
	if t := alignedTable(lines); t != nil && !keyed {
		return t.markdown()
	}
	if isCode(lines) {
		return fenced("", lines)
	}
	out := make([]string, len(lines))
	for i, line := range lines {
		if out[i] = escapeLine(line); keyed {
			out[i] = "- " + out[i]
		}
	}
	return strings.Join(out, "\n")
}

// isCode reports whether lines are all indented, and not just as prose may be.
func isCode(lines []string) bool {
	return !slices.ContainsFunc(lines, func(line string) bool { return !strings.HasPrefix(line, "    ") && line[0] != '\t' }) &&
		strings.ContainsAny(strings.Join(lines, ""), "{}=$<>/_")
}

func fenced(language string, lines []string) string {
	body := strings.Join(lines, "\n")
	fence := "```"
	for strings.Contains(body, fence) {
		fence += fence
	}
	if strings.ContainsFunc(language, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		language, body = "", language+"\n"+body
	}
	return fence + language + "\n" + body + "\n" + fence
}

func headingAt(lines []string) (string, int) {
	title := strings.TrimLeft(lines[0], "#")
	if depth := len(lines[0]) - len(title); depth >= 1 && depth <= 6 && strings.HasPrefix(title, " ") {
		return lines[0][:depth] + " " + escapeTitle(title), 1
	}
	if len(lines) < 2 || len(lines[1]) < 3 || isRule(lines[0]) {
		return "", 0
	}
	if len(lines) > 2 && len(splitCells(lines[0])) > 1 && len(splitCells(lines[2])) > 1 { // The heading of a table.
		return "", 0
	}
	switch under := strings.TrimSpace(lines[1]); {
	case strings.Trim(under, "=") == "":
		return "# " + escapeTitle(lines[0]), 2
	case strings.Trim(under, "-") == "" && !strings.Contains(lines[0], "|"):
		return "## " + escapeTitle(lines[0]), 2
	}
	return "", 0
}

// listItem returns the Markdown marker and the text of a line of a list.
func listItem(line string) (marker, text string, ok bool) {
	line = strings.TrimLeft(line, " \t")
	for _, bullet := range []string{"- ", "* ", "+ ", "-\t", "*\t", "– ", "•", "◦", "▪", "‣", "●", "· "} {
		if text, ok := strings.CutPrefix(line, bullet); ok && !isRule(line) {
			return "-", text, true
		}
	}
	rest := strings.TrimLeft(line, "0123456789")
	if number := line[:len(line)-len(rest)]; number != "" && len(number) <= 3 {
		for _, mark := range []string{". ", ") ", ".\t", ")\t", "、"} {
			if text, ok := strings.CutPrefix(rest, mark); ok {
				return number + ".", text, true
			}
		}
	}
	return "", "", false
}

func list(lines []string) (string, int) {
	type level struct{ indent, inner int } // of an item in the text, and of its content in Markdown
	var out []string
	var open []level
	for _, line := range lines {
		marker, text, item := listItem(line)
		indent := indentOf(line)
		if !item && indent == 0 {
			break
		}
		if !item {
			out = append(out, strings.Repeat(" ", open[len(open)-1].inner)+escapeLine(line))
			continue
		}
		for len(open) > 0 && open[len(open)-1].indent+1 >= indent {
			open = open[:len(open)-1]
		}
		outer := 0
		if len(open) > 0 {
			outer = open[len(open)-1].inner
		}
		open = append(open, level{indent, outer + len(marker) + 1})
		out = append(out, strings.TrimRight(strings.Repeat(" ", outer)+marker+" "+escapeItem(text), " "))
	}
	return strings.Join(out, "\n"), len(out)
}

func (t *table) markdown() string {
	line := func(cells []string) string {
		escaped := make([]string, len(cells))
		for i, text := range cells {
			escaped[i] = escape(text)
		}
		return "| " + strings.Join(escaped, " | ") + " |"
	}
	lines := []string{line(t.heading), "|" + strings.Repeat(" --- |", len(t.heading))}
	for _, row := range t.rows {
		lines = append(lines, line(row))
	}
	return strings.Join(lines, "\n")
}
