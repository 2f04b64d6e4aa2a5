package ledger

import (
	"bytes"
	"context"
	"errors"
	"html"
	"io"
	"strings"

	"filemill/rules/records/encode/display"
	"filemill/rules/records/stream"
)

// markdown is a page whose ledger is its first table with a file column, or
// else the table that it starts with. Other text stays around it.
type markdown struct{ grid }

// errEnough ends a loop over lines or rows early.
var errEnough = errors.New("the table has ended")

// Run implements stream.Source.
func (m *markdown) Run(ctx context.Context, sink stream.Sink) error {
	return stream.Serial(ctx, sink, stream.Header{}, func(emit stream.Emit) error {
		var above string
		var at int64
		var cells []string
		err := m.eachLine(func(line string) error {
			start := at
			at += int64(len(line))
			if m.header == nil {
				m.tryHeader(above, line, start)
				above = line
				return nil
			}
			if !strings.Contains(line, "|") {
				return errEnough
			}
			m.end, cells = at, splitRow(cells[:0], line)
			return m.emitRow(cells, emit)
		})
		if errors.Is(err, errEnough) {
			return nil
		}
		return err
	})
}

// tryHeader takes line as the header if rule, which starts at offset at, underlines it.
func (m *markdown) tryHeader(line, rule string, at int64) {
	if !strings.Contains(rule, "|") || !strings.Contains(rule, "-") || strings.Trim(rule, "|-:"+spaces) != "" {
		return
	}
	start := at - int64(len(line))
	if header := splitRow(nil, strings.TrimPrefix(line, bom)); start == 0 || hasFileColumn(header) {
		m.setHeader(header)
		m.start, m.body, m.end = start, at+int64(len(rule)), at+int64(len(rule))
		m.CRLF = strings.HasSuffix(line, "\r\n")
	}
}

func (m *markdown) extend(ctx context.Context, w io.Writer, rows stream.Source, names []string) (bool, error) {
	if m.header == nil {
		return true, m.tail(ctx, w, "\n", rows)
	}
	return m.grid.extend(ctx, w, rows, names)
}

// splitRow adds the text of a row's cells to cells.
func splitRow(cells []string, line string) []string {
	line = strings.TrimPrefix(strings.Trim(line, spaces), "|")
	from := 0
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case '|':
			cells, from = append(cells, unescape(line[from:i])), i+1
		}
	}
	if from < len(line) {
		cells = append(cells, unescape(line[from:]))
	}
	return cells
}

// unescape undoes display.AppendMarkdown.
func unescape(cell string) string {
	cell = strings.Trim(cell, spaces)
	if !strings.ContainsAny(cell, `\<&`) {
		return cell
	}
	var b strings.Builder
	for cell != "" {
		text, size := cell[:1], 1
		switch {
		case cell[0] == '\\' && len(cell) > 1 && strings.ContainsAny(cell[1:2], "\\|*`[]~_<>&#!"):
			text, size = cell[1:2], 2
		case strings.HasPrefix(cell, "<br>"):
			text, size = "\n", len("<br>")
		case strings.HasPrefix(cell, "&#0;"):
			text, size = "\x00", len("&#0;")
		case cell[0] == '&' && display.StartsEntity(cell[1:]):
			size = strings.IndexByte(cell, ';') + 1
			text = html.UnescapeString(cell[:size])
		}
		b.WriteString(text)
		cell = cell[size:]
	}
	return b.String()
}

// extendMarkdownHeader adds to the two lines of a header those of more, less its first cell.
func extendMarkdownHeader(header, more []byte) []byte {
	var out []byte
	for line := range bytes.Lines(header) {
		var added []byte
		added, more, _ = bytes.Cut(more, []byte("\n"))
		added = added[bytes.IndexByte(added[1:], '|')+1:]
		out = append(out, bytes.TrimSuffix(bytes.TrimRight(line, spaces), []byte("|"))...)
		out = append(append(out, added...), '\n')
	}
	return out
}
