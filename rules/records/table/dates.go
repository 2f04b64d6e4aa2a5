package table

import (
	"errors"
	"fmt"

	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// keyDates is what the sort keys show of how their dates are written. A first
// reading observes them; if it found any, a second one reads them as times.
type keyDates struct {
	Order
	habits value.Habits
	found  bool // some key is a date such as 03/04/2024
	settle bool // this is the second reading
}

// dateWorker observes the dates among a chunk's keys or, once settle is set, reads them as times.
type dateWorker struct {
	stream.Worker
	all    *keyDates
	habits value.Habits
	found  bool
	out    value.Record
}

func (w *dateWorker) Record(r *value.Record) error {
	asTime, first := value.TypeOf(value.DateTime), len(r.Values)-len(w.all.Descending)
	for i := first; i < first+w.all.Dated; i++ {
		v := r.Values[i]
		if !v.IsLoneDate() {
			continue
		}
		if !w.all.settle {
			w.found = true
			w.habits.Observe(asTime, v.String())
			continue
		}
		habits := w.all.habits
		habits.Otherwise = w.all.DateOrder
		read, err := asTime.Read(v, &habits, w.all.Zone)
		if errors.Is(err, value.ErrAmbiguous) {
			return fmt.Errorf("sort: %w, in an extract step", err)
		}
		if err == nil {
			w.out = value.Record{Schema: r.Schema, Values: append(w.out.Values[:0], r.Values...), Line: r.Line, Text: r.Text}
			w.out.Values[i], r = read, &w.out
		}
	}
	return w.Worker.Record(r)
}

func (w *dateWorker) Flush() error {
	if w.found {
		w.all.found = true
		w.all.habits.Merge(w.habits)
	}
	return w.Worker.Flush()
}
