package encode

import (
	"bufio"
	"math"
	"strings"
)

const (
	gap      = 2  // spaces between columns
	barWidth = 30 // of the largest count's bar
)

// column is where and how the cells of an Aligned column are shown.
type column struct {
	title        string
	start, width int
	numeric      bool
	fraction     int     // how far a number's decimal point is from the right edge
	fullBar      float64 // the count whose bar is barWidth wide; 0 if there are no bars
}

func (c *column) end() int { return c.start + c.width }

// line writes the lines of an Aligned table.
type line struct {
	out   *bufio.Writer
	eol   string
	buf   []byte
	width int // of buf on a terminal
}

// put adds text at the given place, or as soon after it as an overflowing cell allows.
func (l *line) put(at int, text string) {
	if text == "" {
		return
	}
	if len(l.buf) > 0 {
		at = max(at, l.width+gap)
	}
	for ; l.width < at; l.width++ {
		l.buf = append(l.buf, ' ')
	}
	l.buf, l.width = append(l.buf, text...), l.width+widthOf(text)
}

func (l *line) end() error {
	_, err := l.out.Write(append(l.buf, l.eol...))
	l.buf, l.width = l.buf[:0], 0
	return err
}

func (l *line) writeHeader(columns []column, ruled bool) error {
	for _, c := range columns {
		if c.numeric {
			l.put(max(c.start, c.end()-widthOf(c.title)), c.title)
		} else {
			l.put(c.start, c.title)
		}
	}
	if err := l.end(); err != nil || !ruled {
		return err
	}
	for _, c := range columns {
		l.put(c.start, strings.Repeat("-", c.width))
	}
	return l.end()
}

// writeRow takes a row of an alignedDraft, which may lack the last columns.
func (l *line) writeRow(columns []column, row string) error {
	for i := range columns {
		var cell string
		cell, row, _ = strings.Cut(row, "\t")
		c := &columns[i]
		if c.numeric {
			whole, _ := cutPoint(cell)
			l.put(max(c.start, c.end()-c.fraction-len(whole)), strings.TrimSpace(cell))
		} else {
			l.put(c.start, cell)
		}
		if c.fullBar > 0 {
			count, _ := numberIn(cell)
			l.put(c.end()+gap, bar(count, c.fullBar))
		}
	}
	return l.end()
}

// bar draws count to an eighth of a character, and any count above 0 as at least that.
func bar(count, full float64) string {
	if count <= 0 {
		return ""
	}
	eighths := max(1, int(math.Round(count/full*barWidth*8)))
	return strings.Repeat("█", eighths/8) + [...]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
