package codec

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"filemill/rules/records/logs"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// logState is what has been learned of a file as a log.
type logState struct {
	learned  bool
	reader   logReader // without a parser if the file's start has no layout
	err      error
	encoding lineEncoding
	mends    bool // bad bytes are replaced, and do not fail the file
}

// logReader is one of the ways in which a log can be written.
type logReader struct {
	schema *value.Schema // nil where the entries differ in their columns
	cut    func(string) int
	parser func(wants []string) logParser
	known  bool // it finds the levels, or the format has none
}

// logParser emits a chunk's entries, and counts the lines that fit no layout.
type logParser func(chunk string, line int, emit stream.Emit) (unfit int, err error)

func (f *file) looksLikeLog() bool {
	if !f.log.learned {
		f.log.learned = true
		f.learnLog(headSize)
	}
	return f.log.reader.parser != nil
}

// learnLog works out the reader from the first size bytes of text.
func (f *file) learnLog(size int) {
	var sample string
	if sample, f.log.err = f.logSample(size); f.log.err != nil {
		return
	}
	if lists := w3cFields(sample); lists != nil {
		f.log.reader = w3cReader(lists, sample)
	} else if reader, ok := f.wrappedReader(sample); ok {
		f.log.reader = reader
	} else if layout, ok := logs.Detect(sample, f.logOptions()); ok {
		f.log.reader = layoutReader(layout)
	}
	if f.log.reader.cut != nil {
		f.log.reader.cut = f.log.encoding.cutting(f.log.reader.cut)
	}
}

func (f *file) logOptions() logs.Options {
	return logs.Options{Loose: f.Loose, NotAfter: f.Modified, DateOrder: f.DateOrder, Named: f.isCalledLog(), Keys: slices.Concat(f.Names, f.Paths)}
}

func (f *file) isCalledLog() bool { return f.From == Log || f.From == "" && f.ext == "log" }

func layoutReader(layout *logs.Layout) logReader {
	return logReader{layout.Schema(), cutBeforeEntry(layout), func(wants []string) logParser { return layout.Parser(wants).Parse }, layout.IsKnown()}
}

func (f *file) openLog() (stream.Source, error) {
	if !f.looksLikeLog() && !f.head.whole { // a banner or a long trace may fill the head
		f.learnLog(headSize * 16)
	}
	if f.log.reader.parser == nil {
		layout := logs.Plain(f.logOptions())
		f.log.reader = logReader{schema: layout.Schema(), cut: cutOutsideTrace, parser: func(wants []string) logParser { return byLine(layout.Parser(wants).Parse) }}
	}
	f.log.mends = true
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error { return f.driveLog(ctx, sink, f.log.reader) }), f.log.err
}

func (f *file) driveLog(ctx context.Context, sink stream.Sink, reader logReader) error {
	var unfit atomic.Int64
	var bad badBytes
	header := stream.Header{Schema: reader.schema, Flat: reader.schema != nil}
	err := f.drive(ctx, sink, header, 0, stream.Format{Cut: cutAtPadding(reader.cut), Parser: func() stream.Parser {
		parse := reader.parser(sink.Wants)
		return func(c stream.Chunk, emit stream.Emit) error {
			n, err := betweenPadding(parse, bad.mend(f.log.encoding.decode(c.Text), c.Line), c.Line, emit)
			unfit.Add(int64(n))
			return err
		}
	}})
	if bad.line > 0 {
		f.warn(BadBytes, "line %d is the first with bytes that are not %s, which are read as \ufffd; if the whole log is in another encoding, set encoding", bad.line, cmp.Or(f.Encoding, string(f.log.encoding), "UTF-8"))
	}
	if n := unfit.Load(); n == 1 {
		f.warn("unfit_lines", "1 line fits no log layout, and has only a message")
	} else if n > 1 {
		f.warn("unfit_lines", "%d lines fit no log layout, and have only a message; regex reads a layout of your own", n)
	}
	return err
}

// cutBeforeEntry keeps a stack trace in the chunk of its entry.
func cutBeforeEntry(layout *logs.Layout) func(string) int {
	return func(text string) int {
		for end := cutAtLine(text); end > 0; {
			start := cutAtLine(text[:end-1])
			if layout.Starts(trimReturns(text[start : end-1])) {
				return start
			}
			end = start
		}
		return 0
	}
}

// The columns that every entry begins with.
const (
	dateColumn = iota
	levelColumn
	messageColumn
)

// byLine keeps parse from joining lines, where nothing says which belong together.
// Those of a trace do say so, and a trace belongs to an error right above it.
func byLine(parse logParser) logParser {
	return func(chunk string, line int, emit stream.Emit) (unfit int, err error) {
		chunk = logs.WithoutColor(chunk)
		for head, _, _ := strings.Cut(chunk, "\n"); chunk != "" && err == nil; line++ {
			text, rest := head, chunk[min(len(head)+1, len(chunk)):]
			head, _, _ = strings.Cut(rest, "\n")
			first, size := line, 0
			if logs.StartsTrace(text) {
				size = logs.TraceSize(chunk)
			}
			if size == 0 && logs.StartsTraceOf(head, text) {
				if size = logs.TraceSize(rest); size > 0 {
					size += len(text) + 1
				}
			}
			if size > 0 {
				text, rest = strings.TrimSuffix(chunk[:size], "\n"), chunk[size:]
				head, _, _ = strings.Cut(rest, "\n")
				line += strings.Count(text, "\n")
			}
			var n int
			n, err = parse(trimReturns(text), first, emit)
			unfit, chunk = unfit+n, rest
		}
		return unfit, err
	}
}

// cutOutsideTrace is the cut for byLine: after the last line, or before a trace or an error that may go on below it.
func cutOutsideTrace(text string) int {
	cut, below := cutAtLine(text), ""
	for end := cut; end > 0; {
		start := cutAtLine(text[:end-1])
		line := logs.WithoutColor(text[start : end-1])
		if end = start; isBlankLine(line) {
			continue
		}
		owns := below == "" && logs.IsErrorLine(line) || logs.StartsTraceOf(below, line)
		if !owns && !logs.ContinuesTrace(below, line) {
			break
		}
		if below = line; owns || logs.StartsTrace(line) {
			cut = start
		}
	}
	return cut
}

func isBlankLine(text string) bool { return strings.TrimSpace(text) == "" }
