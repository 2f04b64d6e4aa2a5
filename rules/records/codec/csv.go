package codec

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// ParseDelimiter returns the separator that Options.Delimiter names.
func ParseDelimiter(name string) (byte, error) {
	switch strings.ToLower(name) {
	case "tab", `\t`:
		return '\t', nil
	case "comma":
		return ',', nil
	case "semicolon":
		return ';', nil
	case "pipe":
		return '|', nil
	case "space":
		return ' ', nil
	}
	if len(name) != 1 || name[0] >= 0x80 || strings.ContainsAny(name, "\"\r\n") {
		return 0, fmt.Errorf(`%q cannot separate cells; give one ASCII character, such as ";", or tab`, name)
	}
	return name[0], nil
}

func (f *file) openCSV(format string) (stream.Source, error) {
	s, err := f.sampleCSV(format)
	switch {
	case err != nil:
		return nil, err
	case len(s.rows) == 0 && s.err != nil:
		return nil, s.err
	case len(s.rows) == 0 && (f.Header.Line == 0 || strings.TrimSpace(f.head.text) == ""):
		f.warn("empty_table", "the file is empty: it has not even a header")
		return stream.List{Header: stream.Header{Schema: &value.Schema{Names: f.Header.Names}}}, nil
	}
	if s, err = f.asOneColumn(s); err != nil {
		return nil, err
	}
	t, body, err := f.findTable(f.rowsPastGaps(s))
	if err != nil {
		return nil, err
	}
	offset := s.rows[0].start
	if body > 0 {
		offset = s.rows[body-1].end
	}
	if err := checkUTF8(f.head.text[:offset], 1, s.newline); err != nil {
		return nil, f.namingEncoding(err)
	}
	if s.comments {
		f.warnPerCause("header_unsure", "the file opens with a comment, so the lines that start with # are left out; put such a cell in quotes if it is data")
	}
	s.padded = isPadded(s.rows[slices.IndexFunc(s.rows, func(r row) bool { return r.line == t.line })].cells)
	chunks := stream.Format{
		Cut: s.cut,
		Parser: func() stream.Parser {
			shape := newShaper(t, f)
			if !f.Header.None || f.Header.Names != nil {
				shape.mostCells, shape.byCommas = max(t.margin+len(t.schema.Names), s.usualCells()), s.comma == ','
			}
			return csvParser(s.dialect, shape)
		},
		Line:    1 + strings.Count(f.head.text[:offset], string(rune(s.newline))),
		Newline: s.newline,
	}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		return f.drive(ctx, sink, stream.Header{Schema: t.schema}, offset, chunks)
	}), nil
}

// fence stands around a table that was pasted from Markdown.
const fence = "```"

func csvParser(d dialect, shape *shaper) stream.Parser {
	s, fenced := &csvScanner{dialect: d}, strings.HasPrefix(shape.file.head.text, fence)
	width := shape.margin + len(shape.schema.Names)
	return func(c stream.Chunk, emit stream.Emit) error {
		for s.reset(c.Text, c.Line); s.pos < len(s.text); {
			if s.comments && s.skipComment() {
				continue
			}
			line, strays := s.line, s.strays
			text, err := s.row()
			if err != nil {
				return err
			}
			if fenced && text == fence {
				continue
			}
			if len(s.cells) > width && extent(s.cells) > width {
				if err := s.splitCellFault(text, s.strays > strays); err != nil {
					return &LineError{Line: line, Err: err}
				}
			}
			if s.line > line+1 && s.joinsRows(text, width) {
				if s.comma == '\t' && !strings.Contains(text, `""`) {
					return atLine(line, `a quote here would make one row of the lines up to %d; put its cell in quotes, and write the quote itself as ""`, s.line-1)
				}
				shape.file.warnPerCause("ragged_row", `lines %d to %d each look like a row, but quotes make them one; if they are not, write such a quote as """"`, line, s.line-1)
			}
			if err := shape.emit(s.cells, line, text, emit); err != nil {
				return err
			}
		}
		return nil
	}
}

// splitCellFault returns the fault of a row that has too many cells, if bad quoting has plainly split one of them.
// stray says that the row has a cell whose quotes do not pair up.
func (d dialect) splitCellFault(row string, stray bool) error {
	comma := string(rune(d.comma))
	opens := func(quote string) bool { return strings.HasPrefix(row, quote) || strings.Contains(row, comma+quote) }
	switch {
	case stray || !d.backslash && !d.bare && opens(`"`) && strings.Count(row, `"`)%2 == 1:
		return errInnerQuote
	case strings.Contains(row, `\`+comma), opens("'") && strings.Contains(row+comma, "'"+comma):
		return errBareSeparator
	}
	return nil
}

// isPadded reports whether a space follows each separator in the header.
func isPadded(header []value.Value) bool {
	return extent(header) > 1 && every(header[1:extent(header)], func(v value.Value) bool { return strings.HasPrefix(v.String(), " ") })
}
