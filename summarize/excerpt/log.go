package excerpt

import (
	"context"
	"strings"

	"github.com/zeebo/xxh3"

	"filemill/rules/ascii"
	"filemill/rules/records/logs"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// OfLog returns the excerpt of a log's entries. Those that differ only in their
// numbers fold into one line with a count, and the gravest come first.
func OfLog(ctx context.Context, src stream.Source, o Options) (*Excerpt, error) {
	all := &folded{byShape: map[uint64]*kind{}}
	err := src.Run(ctx, stream.Sink{Worker: func() stream.Worker { return &folder{all: all, byShape: map[uint64]int{}} }})
	if err != nil {
		return nil, err
	}
	if all.entries == 0 {
		return nil, ErrEmpty
	}
	return all.excerpt(o)
}

// tally is what adds up over entries.
type tally struct {
	entries, read int64
	sum           xxh3.Uint128 // of the entries' hashes, so the same however the log was cut into chunks
	span
}

// span is the times of the first entry and the last, as written.
type span struct{ first, last string }

// widen takes in the span of later entries. Times that start with their year
// sort as text, so for those the order of the entries does not matter.
func (s *span) widen(o span) {
	sorts := len(o.last) > 4 && (o.last[4] == '-' || o.last[4] == '/')
	if s.first == "" || sorts && o.first < s.first {
		s.first = o.first
	}
	if o.last != "" && (!sorts || o.last > s.last) {
		s.last = o.last
	}
}

func (s span) clone() span { return span{strings.Clone(s.first), strings.Clone(s.last)} }

func (t *tally) add(o tally) {
	t.entries, t.read = t.entries+o.entries, t.read+o.read
	t.sum.Hi, t.sum.Lo = t.sum.Hi+o.sum.Hi, t.sum.Lo+o.sum.Lo
	t.widen(o.span)
}

// folder folds one chunk at a time. Until Flush its strings lie in the chunk.
type folder struct {
	all *folded
	tally
	kinds   []kind
	byShape map[uint64]int
	schema  *value.Schema
	columns logColumns
	shape   []byte
}

// Record implements stream.Worker.
func (f *folder) Record(r *value.Record) error {
	if r.Schema != f.schema {
		f.schema, f.columns = r.Schema, columnsOf(r.Schema)
	}
	e := f.columns.entry(r)
	hash := xxh3.HashString128Seed(e.message, xxh3.HashStringSeed(e.time, xxh3.HashStringSeed(e.level, xxh3.HashString(e.status))))
	f.add(tally{entries: 1, read: int64(chars(r.Text)) + 1, sum: hash, span: span{e.time, e.time}})

	line, cause := splitTrace(e.message)
	f.shape = append(append(append(f.shape[:0], e.level...), e.status...), ' ')
	f.shape = appendShape(appendShape(f.shape, line), cause)
	shape := xxh3.Hash(f.shape)
	i, ok := f.byShape[shape]
	if !ok {
		i = len(f.kinds)
		f.kinds = append(f.kinds, kind{shape: shape, level: e.level, status: e.status, example: line, cause: cause})
		f.byShape[shape] = i
	}
	f.kinds[i].count++
	f.kinds[i].widen(span{e.time, e.time})
	return nil
}

// Flush implements stream.Worker.
func (f *folder) Flush() error {
	f.span = f.clone()
	f.all.add(f.tally)
	for i := range f.kinds {
		f.all.merge(&f.kinds[i])
	}
	clear(f.byShape)
	clear(f.kinds)
	f.tally, f.kinds = tally{}, f.kinds[:0]
	return nil
}

type entry struct{ time, level, status, message string }

// logColumns says where a record has the parts of an entry; -1 is nowhere.
type logColumns struct {
	time, level, status int
	message             []int
}

func columnsOf(s *value.Schema) logColumns {
	c := logColumns{time: -1, level: -1, status: -1}
	var request, errors, others []int
	for i, name := range s.Names {
		switch role := logs.Role(name); {
		case role == "date" && c.time < 0:
			c.time = i
		case role == "level" && c.level < 0:
			c.level = i
		case role == "message" && c.message == nil:
			c.message = []int{i}
		case name == "status":
			c.status = i
		case name == "method" || name == "path":
			request, others = append(request, i), append(others, i)
		case name == "error" || name == "err" || name == "exception":
			errors = append(errors, i)
		default:
			others = append(others, i)
		}
	}
	switch {
	case c.message != nil:
	case c.status >= 0 && request != nil:
		c.message = request
	default:
		c.message = others
	}
	c.message = append(c.message, errors...)
	return c
}

func (c *logColumns) entry(r *value.Record) entry {
	text := func(i int) string {
		if i < 0 {
			return ""
		}
		return r.Values[i].String()
	}
	e := entry{time: prefix(text(c.time), maxCell), level: prefix(text(c.level), maxCell), status: prefix(text(c.status), maxCell)}
	for _, i := range c.message {
		if more := text(i); e.message == "" {
			e.message = more
		} else if more != "" {
			e.message += " " + more
		}
	}
	if strings.IndexByte(e.message, '\r') >= 0 {
		e.message = strings.ReplaceAll(e.message, "\r", "")
	}
	return e
}

const maxMessage = 400 // characters of a message that count

// splitTrace returns a message's first line, and the line of its trace that
// names the cause: in Java's and Python's, the last that is not indented.
func splitTrace(message string) (line, cause string) {
	line, trace, _ := strings.Cut(message, "\n")
	for next := range strings.Lines(trace) {
		if next[0] > ' ' && !strings.HasPrefix(next, "at ") && !strings.HasPrefix(next, "...") {
			cause = strings.TrimSuffix(next, "\n")
		}
	}
	return prefix(line, maxMessage), prefix(cause, maxMessage)
}

// appendShape appends s with a 0 for each word that holds a digit. Spaces stay,
// so the shape's words are the message's.
func appendShape(shape []byte, s string) []byte {
	done := 0
	for i := 0; i < len(s); i++ {
		if !ascii.IsDigit(s[i]) {
			continue
		}
		start := i
		for start > done && (inWord(s[start-1]) || s[start-1] == '.') {
			start--
		}
		for i < len(s) && (inWord(s[i]) || i+1 < len(s) && joins(s[i], s[i+1])) {
			i++
		}
		shape, done = append(append(shape, s[done:start]...), '0'), i
	}
	return append(shape, s[done:]...)
}

// joins reports whether c lies within a time, an address or a host's name. The dot before a class's name does not.
func joins(c, next byte) bool {
	return c == ':' && ascii.IsDigit(next) || c == '.' && (ascii.IsDigit(next) || next-'a' < 26)
}

func inWord(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c == '-' }
