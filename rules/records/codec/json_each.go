package codec

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// itemsOf gives, in place of each JSON or YAML record, the items of the list that Each names in it.
func (f *file) itemsOf(objects stream.Source) stream.Source {
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		var seen itemsSeen
		inner := sink
		inner.Wants = nil
		inner.Start = func(stream.Header) error { return sink.Begin(stream.Header{}) }
		inner.Worker = func() stream.Worker { return &itemWorker{Worker: sink.Worker(), json: newJSONReader(f), seen: &seen} }
		err := objects.Run(ctx, inner)
		if keys := seen.keys.Load(); err == nil && keys != nil && !seen.list.Load() && sink.Span == nil {
			return fmt.Errorf("each: there is no list %q (the keys are %s)", f.Each, shortList(*keys))
		}
		return err
	})
}

type itemsSeen struct {
	list atomic.Bool
	keys atomic.Pointer[[]string] // of a record that came before any list
}

type itemWorker struct {
	stream.Worker
	json *jsonReader
	seen *itemsSeen
}

func (w *itemWorker) Record(r *value.Record) error {
	if w.seen.keys.Load() == nil {
		w.seen.keys.CompareAndSwap(nil, &r.Schema.Names)
	}
	w.json.text, w.json.line, w.json.counted = r.Text, r.Line, 0
	return w.follow(0, w.json.file.Each)
}

func (w *itemWorker) Flush() error {
	err := w.Worker.Flush()
	w.json.spare = w.json.spare[:0]
	return err
}

// follow emits what path leads to from the value at i, through every item of the lists on the way. The text is valid JSON.
func (w *itemWorker) follow(i int, path string) error {
	r := w.json
	if path == "" {
		w.seen.list.Store(true)
	}
	switch {
	case r.at(i) == '[':
		return w.members(i, func(_ string, item int) error {
			if path == "" {
				return w.emitItem(item)
			}
			return w.follow(item, path)
		})
	case r.at(i) == 'n':
		return nil
	case path == "":
		return w.emitItem(i)
	case r.at(i) != '{':
		return nil
	}
	return w.members(i, func(key string, member int) error {
		if len(key) > len(path) || !strings.EqualFold(key, path[:len(key)]) || len(key) < len(path) && path[len(key)] != '.' {
			return nil
		}
		return w.follow(member, strings.TrimPrefix(path[len(key):], "."))
	})
}

func (w *itemWorker) emitItem(i int) error {
	_, err := w.json.emit(i, w.Worker.Record)
	return err
}

// members visits the offset of each value in the list or object at i. An empty list counts as the one that is looked for.
func (w *itemWorker) members(i int, visit func(key string, at int) error) error {
	r := w.json
	closer := r.at(i) + 2 // ']' and '}' lie two past their openers
	if i = r.space(i + 1); r.at(i) == ']' {
		w.seen.list.Store(true)
	}
	for r.at(i) != closer {
		key := ""
		if closer == '}' {
			end := r.key(i)
			key, i = r.unquote(r.text[i:end]), r.colon(end)
		}
		if err := visit(key, i); err != nil {
			return err
		}
		if i = r.space(r.skip(i, 0)); r.at(i) == ',' {
			i = r.space(i + 1)
		}
	}
	return nil
}
