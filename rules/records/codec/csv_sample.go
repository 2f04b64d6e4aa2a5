package codec

import (
	"errors"
	"slices"
	"strings"

	"filemill/rules/records/stream"
)

// sample is the first rows of a CSV file as one dialect reads them.
type sample struct {
	dialect
	stated bool // the separator is no guess
	rows   []row
	strays int   // cells whose quotes did not pair up
	err    error // what ended the sample, in a file that is whole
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
		best.stated = len(separators) == 1
		if len(best.rows) > 0 || f.head.whole || errors.Is(best.err, errTooWide) {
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
// length of a first line that is no row: Excel's "sep=;", or a Markdown fence.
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
	if strings.HasPrefix(line, fence) {
		start = len(line)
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

// sampleWith reads the rows from the offset start, or from the line that is stated to be the header.
func (f *file) sampleWith(comma byte, start int) sample {
	text := f.head.text
	d := dialect{comma: comma, newline: rowEnd(text)}
	top := len(text) - len(strings.TrimLeft(text[start:], "\r\n"))
	comments, last := d.leadingComments(text, top)
	if f.Header.Line > 0 {
		header := lineStart(text, f.Header.Line, d.newline)
		d.comments = comments > 0 && header > top
		return f.sampleQuoted(d, header, true)
	}
	if comments == 0 {
		return f.sampleQuoted(d, start, false)
	}
	d.comments = true
	below := f.sampleQuoted(d, start, false)
	d.comments = comments > 1
	if with := f.sampleQuoted(d, last, true); with.startsTable(below) {
		return with
	}
	if len(below.rows) == 0 && f.head.whole || usualExtent(below.rows) == 1 && !strings.HasPrefix(text[top:], "# ") {
		d.comments = false // a list of tags or colours
		return f.sampleQuoted(d, start, false)
	}
	return below
}

// leadingComments counts the comment lines from the offset top on, and returns where the last of them starts.
func (d dialect) leadingComments(text string, top int) (n, last int) {
	for s := (csvScanner{dialect: d, text: text, pos: top}); s.pos < len(text); n++ {
		at := s.pos
		if !s.skipComment() {
			break
		}
		last = at
	}
	return n, last
}

// startsTable reports whether the first row, which looks like a comment, names
// the columns of the rows below it, as "# x,y" does.
func (s sample) startsTable(below sample) bool {
	if len(s.rows) == 0 || len(below.rows) == 0 {
		return false
	}
	first := s.rows[0]
	headed := readsAsNames(below.rows[0]) && (isOverData(below.rows, 0) || isPadded(first.cells))
	return len(first.cells) > 1 && len(first.cells) == len(below.rows[0].cells) && readsAsNames(first) && !headed
}

// lineStart returns the offset of a line, or the end of a text that has no such line.
func lineStart(text string, line int, newline byte) (offset int) {
	for ; line > 1; line-- {
		n := strings.IndexByte(text[offset:], newline)
		if n < 0 {
			return len(text)
		}
		offset += n + 1
	}
	return offset
}

// sampleQuoted samples the rows with the quoting that suits them: \" as an escaped quote if more rows then agree
// in width, and no quoting at all in a file of tabs whose quotes would join rows.
func (f *file) sampleQuoted(d dialect, start int, atRow bool) sample {
	const rows = 2000
	if d.comma == '\t' && strings.Contains(f.head.text, `"`) {
		d.bare = f.hasBareQuotes(f.sampleRows(d, start, atRow, rows))
	}
	if strings.Contains(f.head.text, `\"`) {
		escaping := d
		escaping.backslash = true
		plain, _ := f.sampleRows(d, start, atRow, rows).fit()
		with := f.sampleRows(escaping, start, atRow, rows)
		agreeing, _ := with.fit()
		d.backslash = agreeing > plain && with.err == nil && with.strays == 0
	}
	return f.sampleRows(d, start, atRow, sampleRows)
}

// rowsPastGaps returns the sample's rows, or all those of the head if an empty row further down may start another table.
func (f *file) rowsPastGaps(s sample) []row {
	if len(s.rows) < sampleRows || len(f.head.raw) > headSize {
		return s.rows
	}
	for line := range strings.Lines(f.head.text[s.rows[sampleRows-1].end:]) {
		if strings.TrimLeftFunc(line, func(c rune) bool { return c <= ' ' || c == rune(s.comma) }) == "" {
			return f.sampleRows(s.dialect, s.rows[0].start, true, headSize).rows
		}
	}
	return s.rows
}

// sampleRows reads at most n rows. atRow says that the first line is one, even if it looks like a comment.
func (f *file) sampleRows(d dialect, start int, atRow bool, n int) sample {
	text := f.head.text
	if !f.head.whole {
		text = text[:start+d.cut(text[start:])]
	}
	out := sample{dialect: d, rows: make([]row, 0, min(n, strings.Count(text[:min(len(text), 4<<10)], "\n")+1))}
	s := csvScanner{dialect: d, text: text, pos: start, line: 1 + strings.Count(text[:start], string(rune(d.newline)))}
	for apart := false; s.pos < len(text) && len(out.rows) < n; atRow = false {
		if d.comments && !atRow && s.skipComment() {
			continue
		}
		line, from := s.line, s.pos
		if _, out.err = s.row(); out.err != nil {
			break
		}
		empty := extent(s.cells) == 0
		if !empty {
			out.rows = append(out.rows, row{slices.Clone(s.cells), line, apart, from, s.pos})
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

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
