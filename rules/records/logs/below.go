package logs

import (
	"strings"

	"filemill/rules/level"
)

// findLevelsBelow recognises headers of two lines, as java.util.logging writes
// them: the time and the origin, then "LEVEL: message".
func (l *Layout) findLevelsBelow(lines []string) bool {
	entries, below := 0, 0
	for i, line := range lines[:max(0, len(lines)-1)] {
		var h header
		if !l.scan(line, &h, len(l.forms[0].parts)) || h.stray && levelBelow(line) != "" {
			continue
		}
		if entries++; h.level == "" && levelBelow(lines[i+1]) != "" {
			below++
		}
	}
	if below == 0 || entries-below > entries/oddShare {
		return false
	}
	l.origin = max(0, l.column("origin"))
	return true
}

func levelBelow(line string) string {
	if word, _, ok := strings.Cut(line, ": "); ok && !isLower(peek(word, 1)) {
		return level.OfWord(word)
	}
	return ""
}

// takeLevelBelow extends h over the level on the second line of text.
func (h *header) takeLevelBelow(text string, origin int) {
	first, rest, _ := strings.Cut(text, "\n")
	if level := levelBelow(rest); level != "" && h.level == "" {
		h.fields[origin] = span{h.message, max(h.message, len(trimEnd(first)))}
		h.level, h.message = level, len(first)+1+strings.Index(rest, ": ")+len(": ")
	}
}
