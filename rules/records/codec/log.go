package codec

import (
	"context"
	"strings"
	"sync/atomic"

	"filemill/rules/records/logs"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

func (f *file) detectLayout() *logs.Layout {
	sample := f.head.text
	if !f.head.whole {
		sample = sample[:cutAtLine(sample)]
	}
	if layout, ok := logs.Detect(sample, logs.Options{Loose: f.Loose, NotAfter: f.Modified}); ok {
		return layout
	}
	return nil
}

// logReader is one of the ways in which a log can be written.
type logReader struct {
	schema *value.Schema
	cut    func(string) int
	parser func(wants []string) logParser
}

// logParser emits a chunk's entries, and counts the lines that fit no layout.
type logParser func(chunk string, line int, emit stream.Emit) (unfit int, err error)

func (f *file) openLog() (stream.Source, error) {
	reader, err := f.logReader()
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		var unfit atomic.Int64
		err := f.drive(ctx, sink, stream.Header{Schema: reader.schema, Flat: reader.schema != nil}, 0, stream.Format{Cut: reader.cut, Parser: func() stream.Parser {
			parse := reader.parser(sink.Wants)
			return func(c stream.Chunk, emit stream.Emit) error {
				n, err := parse(c.Text, c.Line, emit)
				unfit.Add(int64(n))
				return err
			}
		}})
		if n := unfit.Load(); n == 1 {
			f.warn("unfit_lines", "1 line fits no log layout, and has only a message")
		} else if n > 1 {
			f.warn("unfit_lines", "%d lines fit no log layout, and have only a message; regex reads a layout of your own", n)
		}
		return err
	}), err
}

func (f *file) logReader() (logReader, error) {
	if f.mostlyJSON() {
		return logReader{cut: cutAtLine, parser: f.jsonLogParser}, nil
	}
	layout := f.layout()
	if layout == nil && !f.head.whole { // a banner or a long trace may fill the head
		if err := f.readHead(headSize * 16); err != nil {
			return logReader{}, err
		}
		layout = f.detectLayout()
	}
	if layout == nil {
		schema := logSchema()
		return logReader{schema, cutAtLine, func([]string) logParser { return unfitParser(schema) }}, nil
	}
	return logReader{layout.Schema(), cutBeforeEntry(layout), func(wants []string) logParser { return layout.Parser(wants).Parse }}, nil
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

func logSchema() *value.Schema { return &value.Schema{Names: []string{"date", "level", "message"}} }

// unfitParser gives each line that is not blank as a message.
func unfitParser(schema *value.Schema) logParser {
	record := value.Record{Schema: schema, Values: make([]value.Value, len(schema.Names))}
	return func(chunk string, line int, emit stream.Emit) (unfit int, err error) {
		err = eachLine(chunk, line, func(text string, line int) error {
			if strings.TrimSpace(text) == "" {
				return nil
			}
			unfit++
			record.Line, record.Text, record.Values[2] = line, text, value.OfText(text)
			return emit(&record)
		})
		return unfit, err
	}
}
