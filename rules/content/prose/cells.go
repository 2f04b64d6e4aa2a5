// Package prose finds values and structure in text that was written for people,
// and tidies such text.
package prose

import (
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// splitLines returns the lines of text, whatever ends them, with plain spaces
// and none at their ends.
func splitLines(text string) []string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\f", "\n", "\u00a0", " ", "\u202f", " ", "\u3000", "  ").Replace(text)
	lines := strings.Split(strings.TrimPrefix(text, bom), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return lines
}

// indentOf returns how far a line is indented, with a tab as four spaces.
func indentOf(line string) int {
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	return indent + 3*strings.Count(line[:indent], "\t")
}

// cell is text that a tab or a wide gap sets apart, and the columns that it covers.
type cell struct {
	text     string
	from, to int
}

func splitCells(line string) []cell {
	var cells []cell
	for column := 0; ; {
		rest := strings.TrimLeft(line, " \t")
		if rest == "" {
			return cells
		}
		column += len(line) - len(rest)
		end := 0
		for end < len(rest) && rest[end] != '\t' && !strings.HasPrefix(rest[end:], "  ") {
			end++
		}
		c := cell{strings.TrimRight(rest[:end], " "), column, column + runewidth.StringWidth(rest[:end])}
		cells, column, line = append(cells, c), c.to, rest[end:]
	}
}

// pipeCells returns the cells of a row of a Markdown table, empty ones too.
func pipeCells(line string) []string {
	line = strings.TrimPrefix(strings.TrimSpace(line), "|")
	var cells []string
	start := 0
	for i := 0; i <= len(line); i++ {
		if i == len(line) && start < i || i < len(line) && line[i] == '|' && (i == 0 || line[i-1] != '\\') {
			cells, start = append(cells, strings.ReplaceAll(strings.TrimSpace(line[start:i]), `\|`, "|")), i+1
		}
	}
	return cells
}

// isRule reports whether line only draws a line.
func isRule(line string) bool {
	return strings.Trim(line, "-=_─━+|: \t") == "" && len(strings.Trim(line, "+|: \t")) >= 2 ||
		strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "-|: ") == ""
}

func hasDigit(s string) bool { return strings.ContainsFunc(s, unicode.IsDigit) }

// cutLabel parts "Label: value" at its colon. The colons of 10:30 and of
// https:// end no label.
func cutLabel(s string) (label, value string, ok bool) {
	i := strings.IndexAny(s, ":：")
	if i <= 0 || !strings.ContainsFunc(s[:i], unicode.IsLetter) {
		return s, "", false
	}
	value, wide := strings.CutPrefix(s[i:], "：")
	if !wide {
		value = s[i+1:]
		if strings.HasPrefix(value, "//") || strings.HasPrefix(value, `\`) || hasDigit(s[i-1:i]) && hasDigit(value[:min(1, len(value))]) {
			return s, "", false
		}
	}
	return strings.TrimSpace(s[:i]), strings.TrimSpace(value), true
}
