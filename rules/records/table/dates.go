package table

import (
	"errors"
	"fmt"
	"regexp"
	"sync"

	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// loneDate matches the dates whose order of day and month only other dates can
// show. Versions such as 1.10.24 and codes such as 10-11-12 are left out.
var loneDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\d\d?[-./]\d\d?[-./]\d{4}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d)(?:$|[ ,T])`)
})

func isLoneDate(v value.Value) bool {
	s := v.String()
	return v.Kind() == value.Text && len(s) >= len("1/2/24") && s[0] <= '9' && (s[1] < '0' || s[2] < '0') && loneDate().MatchString(s)
}

// keyDates is what the sort keys show of how their dates are written. A first
// reading observes them; if it found any, a second one reads them as times.
type keyDates struct {
	Order
	habits        value.Habits
	found, settle bool
}

// dateWorker does that for a chunk of records on their way to the sorter.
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
		if !isLoneDate(v) {
			continue
		}
		if !w.all.settle {
			w.found = true
			w.habits.Observe(asTime, v.String())
			continue
		}
		read, err := asTime.Read(v, &w.all.habits, w.all.Zone)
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
