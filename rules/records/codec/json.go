package codec

import (
	"context"
	"strings"

	"filemill/rules/records/stream"
)

// jsonLimit is the most bytes in a JSON file's one object, or in one element
// of its array. It is above stream.RecordLimit because whole exports come so.
const jsonLimit = 256 << 20

func (f *file) openJSON(format string) (stream.Source, error) {
	start := strings.TrimSpace(f.head.text)
	switch {
	case f.hasJSONLines(format):
		return f.jsonLines(), nil
	case strings.HasPrefix(start, "["):
		return f.jsonValues(stream.Header{}, cutBeforeElement, (*jsonReader).array), nil
	case start == "" && f.head.whole:
		return nil, atLine(1, "the file is empty, which is not valid JSON; an empty list is []")
	}
	values := f.jsonValues(stream.Header{}, cutAfterValue, (*jsonReader).sequence)
	if format == JSONL {
		return values, nil
	}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		single, err := stream.HoldsOne(ctx, values)
		if err != nil {
			return err
		}
		return f.jsonValues(stream.Header{Single: single}, cutAfterValue, (*jsonReader).sequence).Run(ctx, sink)
	}), nil
}

// hasJSONLines reports whether a file of JSON or JSON Lines has a value on each line.
func (f *file) hasJSONLines(format string) bool {
	start := strings.TrimSpace(f.head.text)
	if strings.Contains(start, "\n") {
		return startsWithJSONLine(start)
	}
	return format == JSONL && !strings.HasPrefix(start, "[")
}

func (f *file) jsonValues(h stream.Header, cut func(string) int, parse func(*jsonReader, stream.Chunk, stream.Emit) error) stream.SourceFunc {
	return func(ctx context.Context, sink stream.Sink) error {
		return f.drive(ctx, sink, h, 0, stream.Format{Cut: cut, Limit: jsonLimit, Parser: func() stream.Parser {
			r := newJSONReader(f)
			return func(c stream.Chunk, emit stream.Emit) error { return parse(r, c, emit) }
		}})
	}
}

func (f *file) jsonLines() stream.SourceFunc {
	return func(ctx context.Context, sink stream.Sink) error {
		return f.drive(ctx, sink, stream.Header{}, 0, stream.Format{Cut: cutAtLine, Parser: func() stream.Parser {
			return newJSONReader(f).lines
		}})
	}
}

// startsWithJSONLine reports whether the first line is one whole value.
func startsWithJSONLine(text string) bool {
	s := jsonScanner{text: strings.TrimSpace(firstLine(text))}
	return s.skip(0, 0) == len(s.text)
}

// lastOutermost returns the offset of the last of the marks that lies, or
// leaves the text, at the given depth of brackets; -1 if there is none.
func lastOutermost(text string, depth int, marks string) int {
	last := -1
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = stringEnd(text, i)
			continue
		case '{', '[':
			depth--
			continue
		case '}', ']':
			depth++
		case ',':
		default:
			continue
		}
		if depth > 0 {
			break
		}
		if depth == 0 && strings.IndexByte(marks, text[i]) >= 0 {
			last = i
		}
	}
	return last
}

func cutAfterValue(text string) int { return lastOutermost(text, 0, "}]") + 1 }

// cutBeforeElement leaves the comma to the next chunk. So every chunk of an
// array starts with "[" or ",", and can be checked on its own.
func cutBeforeElement(text string) int {
	depth := 1
	if strings.HasPrefix(text, ",") {
		depth = 0
	}
	return max(0, lastOutermost(text, depth, ","))
}

// array reads a part of the file's one array.
func (r *jsonReader) array(c stream.Chunk, emit stream.Emit) (err error) {
	r.reset(c.Text, c.Line)
	i := r.space(0)
	if c.First && r.at(r.space(i+1)) == ']' {
		i = r.space(i + 1)
	} else {
		for more := true; more; more = r.at(i) == ',' {
			if i, err = r.emit(r.space(i+1), emit); err != nil {
				return err
			}
			i = r.space(i)
		}
	}
	if !c.Last && i == len(r.text) {
		return nil
	}
	if i = r.close(i, ']'); i >= 0 && r.space(i) < len(r.text) {
		i = r.expected(r.space(i), "the end of the file")
	}
	if i < 0 {
		return r.err()
	}
	return nil
}

// sequence reads values that follow each other with only white space between.
func (r *jsonReader) sequence(c stream.Chunk, emit stream.Emit) (err error) {
	r.reset(c.Text, c.Line)
	for i := r.space(0); i < len(r.text); i = r.space(i) {
		if i, err = r.emit(i, emit); err != nil {
			return err
		}
		if r.at(i) > ' ' && r.text[i-1] != '}' && r.text[i-1] != ']' {
			r.expected(i, "the end of the value")
			return r.err()
		}
	}
	return nil
}

// lines reads JSON Lines.
func (r *jsonReader) lines(c stream.Chunk, emit stream.Emit) error {
	r.spare = r.spare[:0]
	line := c.Line
	for text := range strings.Lines(c.Text) {
		if r.readLine(text, line) {
			if err := emit(&r.record); err != nil {
				return err
			}
		} else if strings.TrimSpace(text) != "" {
			return r.err()
		}
		line++
	}
	return nil
}

// readLine fills the record from a line that holds one value and nothing else.
func (r *jsonReader) readLine(text string, line int) bool {
	r.text, r.line, r.counted = text, line, len(text)
	end := r.read(r.space(0))
	if end >= 0 && r.space(end) < len(text) {
		end = r.expected(r.space(end), "the end of the line")
	}
	return end >= 0
}
