package codec

import (
	"slices"
	"strings"
	"time"

	"filemill/rules/ascii"
	"filemill/rules/level"
	"filemill/rules/records/logs"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// isJSONLog reports whether most of the first lines are objects with a time, a
// level and a message. A table that only has a column named "level" is no log.
func (f *file) isJSONLog() bool {
	lines := firstLines(f.head.text, 50)
	objects := newObjectReader(&file{}, nil)
	return mostly(lines, func(line string) bool {
		entry, ok := objects.read(line, 1)
		if !ok {
			return false
		}
		if keys := objects.record.Schema; isDockers(keys) && !slices.Contains(f.Names, "log") || isJournals(keys) {
			return true
		}
		date, severity := entry.Values[dateColumn].String(), entry.Values[levelColumn]
		timed := strings.Contains(date, ":") || ascii.DigitsEnd(date, 0) >= len("1000000000")
		return date != "" && !entry.Values[messageColumn].IsMissing() && (severity.Kind() == value.Number && timed || level.Gravity(severity.String()) > 0)
	})
}

// firstLines returns the first lines that are not blank, without their ends.
func firstLines(text string, most int) (lines []string) {
	for line := range strings.Lines(text) {
		if !isBlankLine(line) {
			lines = append(lines, strings.TrimRight(line, "\r\n"))
		}
		if len(lines) == most {
			break
		}
	}
	return lines
}

// entryShape turns objects with one list of keys into log entries.
type entryShape struct {
	*logs.Object
	schema *value.Schema
	others []int // the keys behind the columns after the message
}

func newEntryShape(keys, asked []string) entryShape {
	shape := entryShape{Object: logs.ObjectOf(keys), schema: logs.NewSchema()}
	for i, key := range keys {
		if !slices.Contains(shape.Keys[:], i) || slices.Contains(asked, key) && !slices.Contains(shape.schema.Names, key) {
			shape.schema.Names, shape.others = append(shape.schema.Names, key), append(shape.others, i)
		}
	}
	return shape
}

// objectReader reads lines of JSON as log entries. It belongs to one goroutine.
type objectReader struct {
	*jsonReader
	modified time.Time
	loose    bool
	shapeOf  func(*value.Schema) entryShape
	shapes   value.Memo[entryShape]
	entry    value.Record
}

// newObjectReader keeps the keys that are asked for beside the columns that it makes of them.
func newObjectReader(f *file, asked []string) *objectReader {
	return &objectReader{jsonReader: newJSONReader(f), modified: f.Modified, loose: f.Loose,
		shapeOf: func(s *value.Schema) entryShape { return newEntryShape(s.Names, asked) }}
}

func startsObject(text string) bool {
	return text != "" && (text[0] == '{' || text[0] <= ' ' && strings.HasPrefix(strings.TrimLeft(text, " \t"), "{"))
}

// read reports false unless text is one object.
func (r *objectReader) read(text string, line int) (*value.Record, bool) {
	if !startsObject(text) || !r.readLine(text, line) {
		return nil, false
	}
	shape := r.shapes.Get(r.record.Schema, r.shapeOf)
	date, severity, message := shape.Read(r.record.Values)
	if r.loose {
		severity = logs.LooseLevel(severity, message, r.record.Values)
	}
	if kind := date.Kind(); kind == value.Text || kind == value.Number {
		date = value.OfStamp(date.String(), value.Unsettled, r.modified)
	}
	values := r.entry.Values[:0]
	values = append(values, date, severity, message)
	for _, key := range shape.others {
		values = append(values, r.record.Values[key])
	}
	r.entry = value.Record{Schema: shape.schema, Values: values, Line: line, Text: r.record.Text}
	return &r.entry, true
}

// jsonLogParser reads a log in which each line is an entry.
func (f *file) jsonLogParser(wants []string) logParser {
	objects, other := newObjectReader(f, slices.Concat(wants, f.Names)), logs.Plain(f.logOptions()).Parser(wants)
	parse := byLine(func(text string, line int, emit stream.Emit) (int, error) {
		if entry, ok := objects.read(text, line); ok {
			return 0, emit(entry)
		}
		return other.Parse(text, line, emit)
	})
	return func(chunk string, line int, emit stream.Emit) (int, error) {
		objects.spare = unused(objects.spare)
		return parse(chunk, line, emit)
	}
}

// isEntry reports whether text is a JSON log entry, and not just data that was printed below a message.
func (r *objectReader) isEntry(text string) bool {
	entry, ok := r.read(text, 1)
	if !ok {
		return false
	}
	dated, told := !entry.Values[dateColumn].IsMissing(), !entry.Values[messageColumn].IsMissing()
	return dated && told || entry.Values[levelColumn].IsLevel() && (dated || told)
}
