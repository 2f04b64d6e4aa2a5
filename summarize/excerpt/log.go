package excerpt

import (
	"context"
	"strings"

	"github.com/zeebo/xxh3"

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

// span is the times of the first entry and the last, as written, and those entries' places among the records.
type span struct {
	first, last string
	from, to    int64
}

// join takes in another span. Times that start with their year sort as text,
// so for those the order of the entries does not matter.
func (s *span) join(o span) {
	if o.first == "" {
		return
	}
	sorts := len(o.last) > 4 && (o.last[4] == '-' || o.last[4] == '/')
	if s.first == "" || sorts && o.first < s.first || !sorts && o.from < s.from {
		s.first, s.from = o.first, o.from
	}
	if s.last == "" || sorts && o.last > s.last || !sorts && o.to > s.to {
		s.last, s.to = o.last, o.to
	}
}

// after returns a chunk's span, in its own memory, as it lies after so many entries.
func (s span) after(entries int64) span {
	return span{strings.Clone(s.first), strings.Clone(s.last), s.from + entries, s.to + entries}
}

func (t *tally) add(o tally) {
	t.entries, t.read = t.entries+o.entries, t.read+o.read
	t.sum.Hi, t.sum.Lo = t.sum.Hi+o.sum.Hi, t.sum.Lo+o.sum.Lo
	t.join(o.span)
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
	at := span{e.time, e.time, f.entries, f.entries}
	f.add(tally{entries: 1, read: int64(chars(r.Text)) + 1, sum: hash, span: at})

	f.shape = append(append(append(f.shape[:0], e.level...), e.status...), ' ')
	f.shape = logs.AppendKind(f.shape, e.message)
	shape := xxh3.Hash(f.shape)
	i, ok := f.byShape[shape]
	if !ok {
		i = len(f.kinds)
		line, cause := logs.SplitTrace(e.message)
		f.kinds = append(f.kinds, kind{shape: shape, level: e.level, status: e.status, example: line, cause: cause})
		f.byShape[shape] = i
	}
	f.kinds[i].count++
	f.kinds[i].join(at)
	return nil
}

// Flush implements stream.Worker.
func (f *folder) Flush() error {
	for i := range f.kinds {
		f.all.merge(&f.kinds[i])
	}
	f.span = f.after(f.all.entries)
	f.all.add(f.tally)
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

const maxMessage = logs.MostMessage
