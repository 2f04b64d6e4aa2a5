package codec

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/zeebo/xxh3"

	"filemill/rules/records/logs"
	"filemill/rules/records/stream"
)

// Growing is a file whose records are lines or runs of lines, so that more can
// be written at its end and reading can go on where it stopped.
type Growing struct {
	// Log says that the file is taken to change only at its end.
	Log bool
	// Packed says that it is compressed.
	Packed bool
	// Head is a checksum of its first line.
	Head uint64

	f      *file
	format string
	byLine bool
}

// Place is a position, with a checksum of the text before it: of all that text,
// or in a log of its last few lines, which can be checked without reading the rest.
type Place struct {
	stream.Position
	Sum uint64
}

// window is how much of a log's text a Place's checksum covers.
const window = 4 << 10

// OpenGrowing returns nil for a file of another kind. byLine says that its records are those of OpenLines.
func OpenGrowing(in Input, o Options, byLine bool) (*Growing, error) {
	o.Warn = nil
	f, err := newFile(in, o)
	if err != nil {
		return nil, err
	}
	g := &Growing{f: f, format: f.format(), byLine: byLine, Packed: f.head.packed}
	g.Log = g.format == Log || f.ext == Log
	g.Head = xxh3.HashString(firstLine(f.head.text[:min(len(f.head.text), 1<<10)]))
	switch {
	case g.format == Log, g.format == CSV, g.format == TSV:
	case byLine && g.format != Email && g.format != XLSX && f.documentKind() == "":
	case (g.format == JSON || g.format == JSONL) && f.hasJSONLines(g.format):
	default:
		return nil, nil
	}
	return g, nil
}

// Holds reports whether the file's text starts with the text that each of places, which are in order, came after.
func (g *Growing) Holds(places []Place) ([]bool, error) {
	holds := make([]bool, len(places))
	c := &cursor{g: g}
	defer c.close()
	for i, place := range places {
		if err := c.advance(place.Offset); errors.Is(err, ErrChanged) {
			break // It is too short.
		} else if err != nil {
			return nil, err
		}
		holds[i] = c.sum() == place.Sum
	}
	return holds, nil
}

// Ends are the places at which a reading of a Growing can stop.
type Ends struct {
	// From is where it starts.
	From stream.Position
	// Entry is before the last entry of a log, to which lines may yet be added.
	// Line is before a last record that has no line break yet, and All after it.
	Entry, Line, All Place
	// Traces says that the log has entries of several lines.
	Traces bool
	// Orphaned says that the first line after From belongs to the entry before it.
	Orphaned bool
}

// ErrGrown says that a record which had no line break has become longer.
var ErrGrown = errors.New("the last record has grown")

// Ends reads the text after a place that the file holds. cut says that the record before that
// place had no line break yet; if more has been written on its line since, the error is ErrGrown.
func (g *Growing) Ends(ctx context.Context, after Place, cut bool) (Ends, error) {
	from := after.Position
	format, err := g.chunks()
	c := &cursor{g: g}
	defer c.close()
	if err = cmp.Or(err, c.advance(from.Offset)); err != nil {
		return Ends{}, err
	}
	if from.Offset > 0 && c.sum() != after.Sum {
		return Ends{}, ErrChanged
	}
	if cut {
		next, _ := c.r.Peek(len("\r\r\n")) // Reading on meets the error again.
		n := lineEnd(string(next), format.Newline)
		if n == 0 && len(next) > 0 {
			return Ends{}, ErrGrown
		}
		from.Offset += int64(n)
		if err := c.advance(from.Offset); err != nil {
			return Ends{}, err
		}
	}
	ends := Ends{From: from}
	skipped, err := c.skipToEnd(ctx)
	if err != nil {
		return Ends{}, err
	}
	format.Line = from.Lines + skipped + 1
	format.Parser = func() stream.Parser {
		return func(chunk stream.Chunk, _ stream.Emit) error {
			if chunk.First && from.Offset > 0 && skipped == 0 && g.format == Log {
				ends.Orphaned = !startsEntry(string(c.last), chunk.Text, format.Cut)
			}
			if chunk.Last {
				g.placeEnds(&ends, c, chunk, format)
			} else {
				c.pass(chunk.Text)
			}
			return nil
		}
	}
	return ends, format.Run(ctx, c.r, stream.Sink{Serial: true, Worker: stream.Discard})
}

// chunks returns how the text is cut between records.
func (g *Growing) chunks() (stream.Format, error) {
	format := stream.Format{Cut: cutAtLine, Newline: '\n', ChunkSize: g.f.chunkSize}
	switch {
	case g.format == Log && g.byLine:
		format.Cut = cutAtPadding(cutAtLine)
	case g.byLine:
	case g.format == Log:
		_, err := g.f.openLog()
		format.Cut = cutAtPadding(g.f.log.reader.cut)
		return format, err
	case g.format == CSV || g.format == TSV:
		s, err := g.f.sampleCSV(g.format)
		format.Cut, format.Newline = s.cut, s.newline
		return format, err
	}
	return format, nil
}

// placeEnds finds the ends in the last chunk, which holds the whole of the last record.
func (g *Growing) placeEnds(ends *Ends, c *cursor, last stream.Chunk, format stream.Format) {
	text, newline := last.Text, string(rune(format.Newline))
	line := format.Cut(text)
	entry := line
	if g.format == Log && !g.byLine {
		line = cutAtPadding(cutAtLine)(text)
		entry = min(line, format.Cut(strings.TrimSuffix(text, "\n")+"\n")) // Half a line may already start an entry.
		ends.Traces = hasTraces(text[:line], format.Cut) || hasTraces(g.f.head.text[:cutAtLine(g.f.head.text)], format.Cut)
	}
	done := 0
	place := func(end int) Place {
		c.pass(text[done:end])
		lines := last.Line - 1 + strings.Count(text[:end], newline)
		done = end
		if end > 0 && !strings.HasSuffix(text[:end], newline) {
			lines++
		}
		return Place{stream.Position{Offset: c.offset, Lines: lines}, c.sum()}
	}
	ends.Entry, ends.Line, ends.All = place(entry), place(line), place(len(text))
}

// startsEntry reports whether the first line of text that is not blank starts an entry, or there is no such line.
// In a container's log that depends on the line above, which is the last of before.
// A logger writes an entry and its trace at once, so a trace that comes later is a crash.
func startsEntry(before, text string, cut func(string) int) bool {
	above := strings.TrimSpace(before)
	above = above[cutAtLine(above):]
	for line := range strings.Lines(text) {
		if !isBlankLine(line) {
			return logs.IsCrash(strings.TrimLeft(text, "\r\n")) || cut(above+"\n"+strings.TrimSuffix(line, "\n")+"\n") > 0
		}
	}
	return true
}

// hasTraces reports whether any of the last few entries in text has several lines.
func hasTraces(text string, cut func(string) int) bool {
	for range 1000 {
		start := cut(text)
		if start >= len(text) {
			break
		}
		if strings.Contains(strings.TrimSpace(text[start:]), "\n") {
			return true
		}
		text = text[:start]
	}
	return false
}
