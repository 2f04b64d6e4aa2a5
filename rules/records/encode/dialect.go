package encode

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"math"
	"slices"

	"filemill/rules/value"
)

// dialect is how one table format spells a row: open, the cells with between
// them, then shut and eol. Outside quotes, no cell holds between or a line break.
type dialect struct {
	open, between, shut, eol string
	blank                    string // an empty cell
	quotes                   bool
	cells                    func(dst []byte, row []value.Value) ([]byte, error)
}

func dialectOf(o Options) *dialect {
	eol := "\n"
	if o.CRLF {
		eol = "\r\n"
	}
	switch o.Format {
	case Markdown:
		return &dialect{open: "| ", between: " | ", shut: " |", eol: eol, cells: appendMarkdownCells}
	case XLSX:
		styles := cmp.Or(dateStyles(o.DateStyles), dateStyles{1, 2})
		return &dialect{open: "<row>", between: "\t", shut: "</row>", eol: eol, blank: blankCell, cells: styles.appendCells}
	default:
		c := separated{delimiter: cmp.Or(o.Delimiter, ','), guard: !o.KeepFormulas}
		if o.Format == TSV {
			c.delimiter = cmp.Or(o.Delimiter, '\t')
		}
		return &dialect{between: string(c.delimiter), eol: eol, quotes: true, cells: c.appendCells}
	}
}

func (d *dialect) appendRow(dst []byte, row []value.Value) ([]byte, error) {
	if d.open != "" {
		dst = append(dst, d.open...)
	}
	dst, err := d.cells(dst, row)
	return d.endRow(dst), err
}

func (d *dialect) endRow(dst []byte) []byte {
	if d.shut == "" && len(d.eol) == 1 {
		return append(dst, '\n')
	}
	return append(append(dst, d.shut...), d.eol...)
}

// index returns where the first sep outside quotes is in b, or -1.
func (d *dialect) index(b []byte, sep string) int {
	inside := false
	for from := 0; ; {
		at := bytes.Index(b[from:], []byte(sep))
		if at < 0 {
			return -1
		}
		if d.quotes && bytes.Count(b[from:from+at], []byte{'"'})%2 == 1 {
			inside = !inside
		}
		if !inside {
			return from + at
		}
		from += at + len(sep)
	}
}

// placedCell is a cell as it is written, with its column.
type placedCell struct {
	column int
	text   []byte
}

// rearrange appends the first of rows to dst as a row of width cells, with its cell
// i in column order[i]. It returns dst and the other rows, and reuses spare's memory.
func (d *dialect) rearrange(dst, rows []byte, order []int, width int, spare *[]placedCell) (moved, rest []byte) {
	end := d.index(rows, "\n") + 1
	row, cells := rows[len(d.open):end-len(d.shut)-len(d.eol)], (*spare)[:0]
	for _, column := range order {
		cell, at := row, d.index(row, d.between)
		if at >= 0 {
			cell, row = row[:at], row[at+len(d.between):]
		}
		// An empty cell is written "" only where it is alone in its row.
		if len(cell) > 0 && (width == 1 || !d.quotes || string(cell) != `""`) {
			cells = append(cells, placedCell{column, cell})
		}
		if at < 0 {
			break
		}
	}
	slices.SortFunc(cells, func(a, b placedCell) int { return a.column - b.column })
	dst, *spare = append(dst, d.open...), cells
	next := 0
	for _, cell := range cells {
		dst = append(append(d.appendBlanks(dst, cell.column-next), cell.text...), d.between...)
		next = cell.column + 1
	}
	dst = d.appendBlanks(dst, width-next)
	return d.endRow(dst[:len(dst)-len(d.between)]), rows[end:]
}

// appendBlanks adds n empty cells, each followed by between, by doubling the first.
func (d *dialect) appendBlanks(dst []byte, n int) []byte {
	if n == 0 {
		return dst
	}
	start := len(dst)
	dst = append(append(dst, d.blank...), d.between...)
	for end := start + n*(len(dst)-start); len(dst) < end; {
		dst = append(dst, dst[start:start+min(len(dst)-start, end-len(dst))]...)
	}
	return dst
}

// Widen copies the rows of a table from r to w with extra
// empty cells at the end of each. All else stays, but a last line gets its end.
func Widen(w io.Writer, r io.Reader, extra int, o Options) error {
	d := dialectOf(o)
	padding, shut := bytes.Repeat([]byte(d.between+d.blank), extra), ""
	switch o.Format {
	case Markdown:
		padding = bytes.Repeat([]byte("  |"), extra)
	case XLSX:
		shut = d.shut
	}
	rows := bufio.NewScanner(r)
	rows.Buffer(make([]byte, bufferSize), math.MaxInt)
	rows.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if at := d.index(data, "\n"); at >= 0 {
			return at + 1, data[:at+1], nil
		} else if atEOF && len(data) > 0 {
			return len(data), append(bytes.Clone(data), d.eol...), nil
		}
		return 0, nil, nil
	})
	out := bufio.NewWriterSize(w, bufferSize)
	for rows.Scan() {
		row := bytes.TrimSuffix(bytes.TrimRight(rows.Bytes(), "\r\n"), []byte(shut))
		buf := append(out.AvailableBuffer(), row...)
		if len(row) > 0 {
			if string(row) == `""` && extra > 0 {
				buf = buf[:0] // A lone empty cell needs its quotes no longer.
			}
			buf = append(buf, padding...)
		}
		buf = append(buf, rows.Bytes()[len(row):]...)
		if _, err := out.Write(buf); err != nil {
			return err
		}
	}
	return cmp.Or(rows.Err(), out.Flush())
}
