package codec

import (
	"slices"
	"strings"

	"filemill/rules/level"
	"filemill/rules/records/logs"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// firstLines looks at up to 50 lines that are not blank, visits those that are
// JSON objects, and returns how many it looked at.
func (f *file) firstLines(visit func(*value.Record)) (count int) {
	r := newJSONReader(&file{})
	for text := range strings.Lines(f.head.text) {
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		if text[0] == '{' && r.readLine(text, 1) {
			visit(&r.record)
		}
		if count++; count == 50 {
			break
		}
	}
	return count
}

func (f *file) mostlyJSON() bool {
	objects := 0
	lines := f.firstLines(func(*value.Record) { objects++ })
	return objects > 0 && 2*objects >= lines
}

// isJSONLog reports whether most lines are objects with a time, a known level
// and a message. A table that only has a column named "level" is no log.
func (f *file) isJSONLog() bool {
	entries := 0
	lines := f.firstLines(func(r *value.Record) {
		roles := logs.Roles(r.Schema.Names)
		if slices.Contains(roles[:], -1) {
			if logs.ImpliedLevel(r.Schema.Names) != "" {
				entries++
			}
		} else if _, ok := levelOf(r.Values[roles[1]]); ok {
			entries++
		}
	})
	return 2*entries > lines
}

// levelOf also knows the numbers that pino and bunyan write.
func levelOf(v value.Value) (string, bool) {
	if v.Kind() != value.Number {
		return level.Name(v.String())
	}
	if i := slices.Index([]string{"10", "20", "30", "40", "50", "60"}, v.String()); i >= 0 {
		return level.Name([]string{"trace", "debug", "info", "warn", "error", "fatal"}[i])
	}
	return "", false
}

// entryShape turns objects with one list of keys into log entries.
type entryShape struct {
	schema  *value.Schema
	columns []int  // the key behind each of the schema's names, or -1
	implied string // the level, where no key has it
}

func newEntryShape(keys, asked []string) entryShape {
	roles := logs.Roles(keys)
	shape := entryShape{logSchema(), roles[:], logs.ImpliedLevel(keys)}
	for i, key := range keys {
		if !slices.Contains(roles[:], i) || slices.Contains(asked, key) && !slices.Contains(shape.schema.Names, key) {
			shape.schema.Names, shape.columns = append(shape.schema.Names, key), append(shape.columns, i)
		}
	}
	return shape
}

func (f *file) jsonLogParser(wants []string) logParser {
	r, unfitLine := newJSONReader(f), unfitParser(logSchema())
	asked := slices.Concat(wants, f.Names)
	shapeOf := func(s *value.Schema) entryShape { return newEntryShape(s.Names, asked) }
	var shapes value.Memo[entryShape]
	var entry value.Record
	return func(chunk string, line int, emit stream.Emit) (unfit int, err error) {
		r.spare = r.spare[:0]
		err = eachLine(chunk, line, func(text string, line int) error {
			if !r.readLine(text, line) || r.record.Schema == r.scalar {
				n, err := unfitLine(text, line, emit)
				unfit += n
				return err
			}
			f.fillEntry(&entry, shapes.Get(r.record.Schema, shapeOf), &r.record)
			return emit(&entry)
		})
		return unfit, err
	}
}

func (f *file) fillEntry(entry *value.Record, shape entryShape, object *value.Record) {
	values := entry.Values[:0]
	for _, column := range shape.columns {
		var v value.Value
		if column >= 0 {
			v = object.Values[column]
		}
		values = append(values, v)
	}
	if values[0].Kind() == value.JSON {
		if date := values[0].At("$date"); date.Kind() == value.Text { // as MongoDB wraps a time
			values[0] = date
		}
	}
	if kind := values[0].Kind(); kind == value.Text || kind == value.Number {
		values[0] = value.OfStamp(values[0].String(), value.Unsettled, f.Modified)
	}
	if shape.columns[1] < 0 && shape.implied != "" {
		values[1] = value.OfLevel(shape.implied)
	} else if level, ok := levelOf(values[1]); ok {
		values[1] = value.OfLevel(level)
	} else if values[1].Kind() == value.Text {
		values[1] = value.OfLevel(strings.ToUpper(values[1].String()))
	}
	*entry = value.Record{Schema: shape.schema, Values: values, Line: object.Line, Text: object.Text}
}
