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

// sample is the first rows of a CSV file as one dialect reads them.
type sample struct {
	dialect
	rows   []row
	strays int
	err    error // what ended the sample, in a file that is whole
}

func (f *file) openCSV(format string) (stream.Source, error) {
	s, err := f.sampleCSV(format)
	if err != nil {
		return nil, err
	}
	if len(s.rows) == 0 && s.err != nil {
		return nil, s.err
	}
	if len(s.rows) == 0 {
		f.warn("empty_table", "the file is empty: it has not even a header")
		return stream.List{Header: stream.Header{Schema: &value.Schema{}}}, nil
	}
	header := f.findHeader(s.rows)
	t, offset := newTable(s.rows, header), s.rows[header].end
	if err := checkUTF8(f.head.text[:offset], 1, s.newline); err != nil {
		return nil, err
	}
	s.padded = isPadded(s.rows[header].cells)
	chunks := stream.Format{
		Cut:     s.cut,
		Parser:  func() stream.Parser { return csvParser(s.dialect, &shaper{table: t, file: f}) },
		Line:    1 + strings.Count(f.head.text[:offset], string(rune(s.newline))),
		Newline: s.newline,
	}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		return f.drive(ctx, sink, stream.Header{Schema: t.schema}, offset, chunks)
	}), nil
}

func csvParser(d dialect, shape *shaper) stream.Parser {
	const fence = "```" // around a table that was pasted from Markdown
	s, fenced := &csvScanner{dialect: d}, strings.HasPrefix(shape.file.head.text, fence)
	return func(c stream.Chunk, emit stream.Emit) error {
		for s.reset(c.Text, c.Line); s.pos < len(s.text); {
			line := s.line
			text, err := s.row()
			if err != nil {
				return err
			}
			if text == fence && fenced {
				continue
			}
			if err := shape.emit(s.cells, line, text, emit); err != nil {
				return err
			}
		}
		return nil
	}
}

func isPadded(header []value.Value) bool {
	return extent(header) > 1 && !slices.ContainsFunc(header[1:extent(header)], func(v value.Value) bool {
		return !strings.HasPrefix(v.String(), " ")
	})
}

// sampleCSV reads the first rows with the separator that fits them best.
func (f *file) sampleCSV(format string) (sample, error) {
	separators, start, err := f.separators(format)
	if err != nil {
		return sample{}, err
	}
	for size := headSize * 16; ; size *= 16 {
		best := f.sampleWith(separators[0], start)
		for _, comma := range separators[1:] {
			if strings.IndexByte(f.head.text, comma) < 0 {
				continue
			}
			if s := f.sampleWith(comma, start); s.fitsBetterThan(best) {
				best = s
			}
		}
		if len(best.rows) > 0 || f.head.whole {
			return best, nil
		}
		if size > stream.RecordLimit {
			return best, atLine(1, "no header row ends in the first %d MB; look for a quote that is never closed", stream.RecordLimit>>20)
		}
		if err := f.readHead(size); err != nil {
			return best, err
		}
	}
}

// separators returns those that the file may use, the likeliest first, and the
// length of Excel's "sep=;" line if it has one.
func (f *file) separators(format string) (separators []byte, start int, err error) {
	separators = []byte(",;\t|")
	if format == TSV {
		separators = []byte("\t,;|")
	}
	line := firstLine(f.head.text)
	if rest, ok := strings.CutPrefix(strings.ToLower(strings.Trim(line, "\"\r")), "sep="); ok && rest != "" && strings.Trim(rest[1:], `,;"`) == "" {
		if comma, err := ParseDelimiter(rest[:1]); err == nil {
			separators, start = []byte{comma}, len(line)
		}
	}
	if f.Delimiter != "" {
		comma, err := ParseDelimiter(f.Delimiter)
		return []byte{comma}, start, err
	}
	if f.From == TSV {
		return []byte{'\t'}, start, nil
	}
	return separators, start, nil
}

func (f *file) sampleWith(comma byte, start int) sample {
	text := f.head.text
	out := sample{dialect: dialect{comma: comma, newline: rowEnd(text)}}
	if !f.head.whole {
		text = text[:max(start, out.cut(text))]
	}
	s := csvScanner{dialect: out.dialect, text: text, pos: start, line: 1}
	for apart := false; s.pos < len(text) && len(out.rows) < sampleRows; {
		line := s.line
		if _, out.err = s.row(); out.err != nil {
			break
		}
		empty := extent(s.cells) == 0
		if !empty {
			out.rows = append(out.rows, row{slices.Clone(s.cells), line, apart, s.pos})
		}
		apart = empty
	}
	out.strays = s.strays
	return out
}

// rowEnd returns CR for a file that ends its rows so and has LF only inside
// cells, as Excel for Mac saves them.
func rowEnd(text string) byte {
	inside := false
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"':
			inside = !inside
		case c == '\n' && !inside:
			return '\n'
		case c == '\r' && !inside && i+1 < len(text) && text[i+1] != '\n' && text[i+1] != '\r':
			return '\r'
		}
	}
	return '\n'
}

// fit returns how many rows agree on a number of cells above one, less the
// cells that broke the quoting, and that number.
func (s sample) fit() (rows, cells int) {
	counts := map[int]int{}
	for _, r := range s.rows {
		n := len(r.cells)
		if counts[n]++; n > 1 && counts[n] > rows {
			rows, cells = counts[n], n
		}
	}
	return rows - s.strays, cells
}

func (s sample) fitsBetterThan(other sample) bool {
	rows, cells := s.fit()
	otherRows, otherCells := other.fit()
	if otherRows <= 0 { // a list of one column may hold the odd separator
		return rows > 0 && (2*rows > len(s.rows) || len(s.rows[0].cells) == cells || cells > 2)
	}
	if other.comma == ',' && rows > 1 && s.hasNames(cells) && !other.hasNames(otherCells) {
		return true
	}
	// Decimal commas can make every row of a semicolon file agree by chance.
	return rows > otherRows || rows == otherRows && (cells > otherCells || cells == otherCells && other.comma == ',')
}

// hasNames reports whether some row is n column names, none with a comma.
func (s sample) hasNames(n int) bool {
	return slices.ContainsFunc(s.rows, func(r row) bool {
		return len(r.cells) == n && readsAsNames(r) &&
			!slices.ContainsFunc(r.cells, func(v value.Value) bool { return strings.Contains(v.String(), ",") })
	})
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
