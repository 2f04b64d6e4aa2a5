package encode

import (
	"context"
	"io"

	"filemill/rules/scratch"
	"filemill/rules/stream"
	"filemill/rules/table"
	"filemill/rules/value"
)

// style is one of the formats in which each record is written by itself.
type style struct {
	// key returns what goes before a value of that name.
	key    func(name string) string
	record func(dst []byte, keys []string, values []value.Value) []byte
	// first, if set, replaces the first byte of the first record.
	first       byte
	end, hollow string // after the last record; instead of any
}

func styleOf(format Format, single bool) style {
	switch {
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
		return style{key: func(string) string { return "" }, record: appendLine}
	}
}

type list struct {
	style
	out     io.Writer
	records int64
}

func writeList(ctx context.Context, src stream.Source, space scratch.Space, o Options) (Result, error) {
	draft := space.Draft()
	l := &list{style: styleOf(o.Format, false), out: draft}
	err := src.Run(ctx, stream.Sink{
		Start: func(h stream.Header) error {
			if h.Single && !o.List {
				l.style = styleOf(o.Format, true)
			}
			return nil
		},
		Worker: func() stream.Worker { return &listWorker{list: l} },
	})
	if err != nil {
		return Result{}, err
	}
	if l.records == 0 {
		l.end = l.hollow
	}
	if _, err := io.WriteString(draft, l.end); err != nil {
		return Result{}, err
	}
	content, err := draft.Done()
	return Result{Content: content, Records: l.records}, err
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
	keys    table.Memo[[]string]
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

// appendLine writes a record as text: its values with tabs between them.
func appendLine(dst []byte, _ []string, values []value.Value) []byte {
	for i, v := range values {
		if i > 0 {
			dst = append(dst, '\t')
		}
		dst = append(dst, v.String()...)
	}
	return append(dst, '\n')
}
