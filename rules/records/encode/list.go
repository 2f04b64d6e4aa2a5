package encode

import (
	"context"
	"io"

	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// style is one of the formats in which each record is written by itself.
type style struct {
	// key returns what goes before a value of that name.
	key    func(name string) string
	record func(dst []byte, keys []string, values []value.Value) []byte
	// first, if set, replaces the first byte of the first record.
	first byte
	end   string // after the last record
	empty string // the whole output if there are no records
}

func styleOf(o Options, single bool) style {
	switch format := o.Format; {
	case format == JSONL:
		return style{key: jsonlKey, record: appendJSONL}
	case format == JSON && single:
		return jsonStyle("", "", "\n")
	case format == JSON:
		s := jsonStyle(",\n  ", "  ", "\n]\n")
		s.first = '['
		return s
	case format == YAML:
		return yamlStyle(single)
	default:
		return textStyle(o.Multiline)
	}
}

type list struct {
	style
	out     io.Writer
	records int64
}

func writeList(ctx context.Context, w io.Writer, src stream.Source, o Options) (int64, error) {
	l := &list{style: styleOf(o, false), out: w}
	if o.Continues {
		l.first = 0
	}
	err := src.Run(ctx, stream.Sink{
		Start: func(h stream.Header) error {
			if h.Single && !o.List {
				l.style = styleOf(o, true)
			}
			return nil
		},
		Worker: func() stream.Worker { return &listWorker{list: l} },
	})
	if err != nil {
		return 0, err
	}
	if l.records == 0 {
		l.end = l.empty
	}
	_, err = io.WriteString(w, l.end)
	return l.records, err
}

func (l *list) keys(s *value.Schema) []string {
	keys := make([]string, len(s.Names))
	for i, name := range s.Names {
		keys[i] = l.key(name)
	}
	return keys
}

type listWorker struct {
	list    *list
	keys    value.Memo[[]string]
	buf     []byte
	records int64
}

func (w *listWorker) Record(r *value.Record) error {
	w.buf = w.list.record(w.buf, w.keys.Get(r.Schema, w.list.keys), r.Values)
	w.records++
	return nil
}

func (w *listWorker) Flush() error {
	if w.records == 0 {
		return nil
	}
	if w.list.records == 0 && w.list.first != 0 {
		w.buf[0] = w.list.first
	}
	_, err := w.list.out.Write(w.buf)
	w.list.records += w.records
	w.buf, w.records = w.buf[:0], 0
	return err
}

func textStyle(multiline bool) style {
	record := func(dst []byte, _ []string, values []value.Value) []byte {
		if multiline {
			return append(append(dst, values[0].String()...), '\n')
		}
		return append(AppendLine(dst, values), '\n')
	}
	return style{key: func(string) string { return "" }, record: record}
}

// AppendLine writes values as one line of text, with tabs between them and no end.
func AppendLine(dst []byte, values []value.Value) []byte {
	for i, v := range values {
		if i > 0 {
			dst = append(dst, '\t')
		}
		dst = append(dst, table.OneLine(Cell(v))...)
	}
	return dst
}
