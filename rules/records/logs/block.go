package logs

import (
	"slices"
	"strings"

	"filemill/rules/level"
)

// In a log of blocks, as wevtutil writes it, a line such as Event[7]: opens each
// entry. The header follows on indented lines, each a key, a colon and a value.

// blockLayout returns nil unless the first block has a time and a level.
func blockLayout(lines []string, o Options) *Layout {
	if len(lines) == 0 {
		return nil
	}
	end := lettersEnd(lines[0], 0)
	if end == 0 || !oneOf(peek(lines[0], end), "[#(") {
		return nil
	}
	var keys []string
	for _, line := range lines[1:min(len(lines), maxColumns-messageColumn)] {
		key, _, ok := blockField(line)
		if !ok || key == "message" {
			break
		}
		keys = append(keys, key)
	}
	if !slices.Contains(keys, "date") || !slices.Contains(keys, "level") {
		return nil
	}
	l := newLayout([]*form{{parts: []part{mark(lines[0][:end+1])}, needed: 1}}, nil, o)
	for _, key := range keys {
		l.column(key)
	}
	l.blocks = true
	return l
}

// blockField returns the column that a line of a block's header fills, and its value.
func blockField(line string) (column string, value span, ok bool) {
	key, _, ok := strings.Cut(line, ":")
	if !ok || !isBlank(peek(line, 0)) || !isLetter(peek(line, blanksEnd(line, 0))) {
		return "", span{}, false
	}
	column = strings.Join(strings.Fields(strings.ToLower(key)), "_")
	if role := Role(column); role != "" {
		column = role
	} else if column == "description" {
		column = "message"
	}
	return column, span{len(key) + 1, max(len(key)+1, len(trimEnd(line)))}.trim(line), true
}

// takeBlock extends h over the header of the block that is text. The message
// starts no later than a key that has no column.
func (h *header) takeBlock(text string, columns []string) {
	at := strings.IndexByte(text, '\n') + 1
	if h.message = at; at == 0 {
		return
	}
	for line := range strings.Lines(text[at:]) {
		key, value, ok := blockField(line)
		column, unbroken := slices.Index(columns, key), h.message == at
		switch {
		case !ok:
			return
		case column == messageColumn:
			if unbroken {
				h.message = at + value.from
			}
			return
		case column == levelColumn:
			h.level = level.Spelled(value.of(line))
		case column >= 0:
			h.fields[column] = span{at + value.from, at + value.to}
		}
		if at += len(line); unbroken && column >= 0 {
			h.message = at
		}
	}
}
