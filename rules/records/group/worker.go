package group

import (
	"fmt"

	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// worker tallies one chunk at a time.
type worker struct {
	*plan
	groups, values outbox
	key            []byte
}

func (p *plan) newWorker(groups, values *store) *worker {
	w := &worker{plan: p, values: outbox{tally: newValues(), to: values}}
	w.groups = outbox{tally: p.newGroups(w.values.tally), to: groups}
	return w
}

func (w *worker) Record(r *value.Record) error {
	key := w.key[:0]
	for i := range w.keys {
		key = table.AppendText(key, w.spell(r.Values[i])) // So no whole key starts another.
	}
	w.key = key
	group, added := w.groups.group(stream.View(key))
	accumulators := w.groups.accumulators
	for i := 0; added && i < w.keys; i++ {
		_ = accumulators[i].add(group, &r.Values[i]) // A chooser takes any value.
	}
	for i, c := range w.calls {
		var v *value.Value
		if c.column >= 0 {
			if v = &r.Values[c.column]; v.IsBlank() {
				continue
			}
		}
		if err := accumulators[w.keys+i].add(group, v); err != nil {
			return fmt.Errorf("%s: %w", c.Source, err)
		}
	}
	if added {
		w.groups.makeRoom()
	}
	if w.values.len() > 0 {
		w.values.makeRoom()
	}
	return nil
}

func (w *worker) Flush() error {
	if err := w.groups.send(); err != nil {
		return err
	}
	return w.values.send()
}
