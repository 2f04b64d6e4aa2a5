package codec

import (
	"context"
	"strings"

	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// OpenLines returns a record for each line of the file's text. The records
// have a Text and a Line, and no columns.
func OpenLines(ctx context.Context, in Input, o Options) (*File, error) {
	f, err := newFile(in, o)
	if err != nil {
		return nil, err
	}
	format := f.format()
	converted := f.documentKind() != ""
	if converted || format == Email {
		text, err := f.wholeText(ctx)
		if err != nil {
			return nil, err
		}
		f.head = head{text: text, whole: true}
	} else if f.isBinaryAs(format) {
		return nil, f.notText()
	}
	schema := &value.Schema{}
	f.log.mends = format == Log
	return &File{Format: format, Converted: converted, Source: stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		if format == Log {
			return f.driveLog(ctx, sink, logReader{schema: schema, cut: cutAtLine, parser: func([]string) logParser { return lineParser(schema) }})
		}
		return f.drive(ctx, sink, stream.Header{Schema: schema, Flat: true}, 0, stream.Format{Cut: cutAtLine, Parser: func() stream.Parser {
			parse := lineParser(schema)
			return func(c stream.Chunk, emit stream.Emit) error {
				_, err := parse(c.Text, c.Line, emit)
				return err
			}
		}})
	})}, nil
}

// lineParser gives each line as a record with no values.
func lineParser(schema *value.Schema) logParser {
	record := value.Record{Schema: schema}
	return func(chunk string, line int, emit stream.Emit) (int, error) {
		return 0, eachLine(chunk, line, func(text string, line int) error {
			record.Text, record.Line = text, line
			return emit(&record)
		})
	}
}

// eachLine visits the lines of chunk, without their ends.
func eachLine(chunk string, line int, visit func(text string, line int) error) error {
	for ; chunk != ""; line++ {
		text := chunk
		if n := strings.IndexByte(chunk, '\n'); n >= 0 {
			text, chunk = chunk[:n], chunk[n+1:]
		} else {
			chunk = ""
		}
		if err := visit(trimReturns(text), line); err != nil {
			return err
		}
	}
	return nil
}
