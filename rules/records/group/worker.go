package group

import (
	"fmt"

	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// workerBudget is the size at which a worker packs its tally, which takes less
// room that way, and starts anew.
const workerBudget = 512 << 10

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
		key = appendPart(key, w.spell(r.Values[i]))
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
		w.groups.packIfFull()
	}
	if w.values.len() > 0 {
		w.values.packIfFull()
	}
	return nil
}

func (w *worker) Flush() error {
	if err := w.groups.send(); err != nil {
		return err
	}
	return w.values.send()
}

// outbox is a worker's tally on its way to a store. Nothing reaches the store
// before the chunk's turn, which keeps the order and leaves out what follows a fault.
type outbox struct {
	*tally
	to     *store
	packed []byte
	ends   []uint32 // of each entry in packed
	entry  []value.Value
}

func (o *outbox) packIfFull() {
	if o.size() >= min(workerBudget, o.to.budget) {
		o.pack()
	}
}

func (o *outbox) pack() {
	if o.len() == 0 {
		return
	}
	for group := range o.len() {
		o.entry = o.save(o.entry, group)
		o.packed = o.to.pack(o.packed, o.entry)
		o.ends = append(o.ends, uint32(len(o.packed)))
	}
	o.reset()
}

func (o *outbox) send() error {
	o.pack()
	packed, ends, start := stream.View(o.packed), o.ends, uint32(0)
	o.packed, o.ends = o.packed[:0], o.ends[:0]
	for _, end := range ends {
		if err := o.to.add(packed[start:end]); err != nil {
			return err
		}
		start = end
	}
	return nil
}
