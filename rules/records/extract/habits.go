package extract

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"filemill/rules/records/codec"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// fileHabits is how a file writes numbers and dates. Learning that takes
// another reading, so it waits until a value has two meanings.
type fileHabits struct {
	columnsOnce, wholeOnce sync.Once
	columnsErr, wholeErr   error
	observed               []Typed
	columns                []value.Habits // for each of observed
	whole                  value.Habits
}

// read types a value. One with two readings is settled by its own column, else
// by the rest of the file; in a document or a mail, by the rest of its text.
func (w *worker) read(t Typed, v value.Value, text string) (value.Value, error) {
	read, err := t.Type.Read(v, nil, w.Zone)
	if errors.Is(err, value.ErrAmbiguous) || err == nil && isDotted(t, v) {
		read, err = w.settle(t, v, text)
	}
	if err != nil {
		return read, fmt.Errorf("%s: %w", t.Name, err)
	}
	return read, nil
}

// isDotted reports whether v is a date such as 03.04.2024, which has the day
// first unless the file shows otherwise.
func isDotted(t Typed, v value.Value) bool {
	if kind := t.Type.Kind(); kind != value.Date && kind != value.DateTime || v.Kind() != value.Text {
		return false
	}
	return strings.Count(v.String(), ".") > 1
}

// checkPoint refuses an untyped 1.234 in a file that writes decimal commas,
// since an expression would take its point for the decimal mark.
func (w *worker) checkPoint(t *Typed, v value.Value, text string) error {
	s := v.String()
	if len(s) < 5 || s[len(s)-4] != '.' || v.Kind() != value.Text {
		return nil
	}
	if _, err := t.Type.Read(v, nil, w.Zone); errors.Is(err, value.ErrAmbiguous) {
		if read, err := w.settle(*t, v, text); err == nil && !strings.Contains(read.String(), ".") {
			return fmt.Errorf("%s: %s means %s in this file, which writes decimal commas: give it a type, as in types: {%[1]s: number}",
				t.Name, value.Quote(s), read)
		}
	}
	return nil
}

// withDatesSettled returns a copy of r in which the untyped dates that have two
// readings have the one that the file shows, if it shows one.
func (w *worker) withDatesSettled(r *value.Record) *value.Record {
	settled := *r
	settled.Values = slices.Clone(r.Values)
	for i, v := range r.Values {
		if _, err := v.AsTime(w.Zone); !errors.Is(err, value.ErrAmbiguous) {
			continue
		}
		if read, err := w.settleDate(v, r.Text); err == nil {
			settled.Values[i] = read
		}
	}
	return &settled
}

func (w *worker) settleDate(v value.Value, text string) (value.Value, error) {
	kind := value.Date
	if strings.Contains(v.String(), ":") {
		kind = value.DateTime
	}
	return w.settle(Typed{Type: value.TypeOf(kind)}, v, text)
}

// followFileOrder types the dates that an expression may read, in a file that shows
// another order than the job's date_order. An expression knows only the job's.
func (w *worker) followFileOrder(r *value.Record) error {
	// The probe has two readings, so reading it shows which order the file and the job each go by.
	probe, asDate := value.OfText("01/02/2003"), Typed{Type: value.TypeOf(value.Date)}
	for _, name := range w.dated {
		at := r.Schema.Find(name)
		if at < 0 || !r.Values[at].IsLoneDate() {
			continue
		}
		byJob, _ := value.Calendar{Zone: w.Zone, Order: w.DateOrder}.AsTime(probe)
		if byFile, err := w.settle(asDate, probe, r.Text); err == nil && byFile.String() == byJob.String() {
			continue
		}
		read, err := w.settleDate(r.Values[at], r.Text)
		if errors.Is(err, value.ErrAmbiguous) { // The file writes its dates both ways.
			return fmt.Errorf("%s: %w", name, err)
		} else if err == nil {
			r.Values[at] = read
		}
	}
	return nil
}

// settle reads v by what the file shows, and failing that by the job's date_order.
func (w *worker) settle(t Typed, v value.Value, text string) (value.Value, error) {
	if w.isProse() {
		h := value.Habits{Otherwise: w.DateOrder}
		h.ObserveText(text)
		return t.Type.Read(v, &h, w.Zone)
	}
	h := &w.habits
	if h.columnsOnce.Do(w.learnColumns); h.columnsErr != nil {
		return v, h.columnsErr
	}
	if at := slices.Index(h.observed, t); at >= 0 {
		if read, err := t.Type.Read(v, &h.columns[at], w.Zone); !errors.Is(err, value.ErrAmbiguous) {
			return read, err
		}
	}
	if h.wholeOnce.Do(w.learnWhole); h.wholeErr != nil {
		return v, h.wholeErr
	}
	return t.Type.Read(v, &h.whole, w.Zone)
}

// learnColumns reads the file again, untyped, to observe each column that is typed or compared.
func (p *pass) learnColumns() {
	h, rules := &p.habits, p.rules
	h.observed = slices.Concat(rules.Types, rules.compared())
	names := namesOf(h.observed)
	if names == nil {
		return
	}
	untyped := &Rules{Regex: rules.Regex, Fields: rules.Fields, Required: names, Pick: rules.Pick, Zone: rules.Zone}
	h.columns = make([]value.Habits, len(names))
	h.columnsErr = stream.Each(p.ctx, p.newPass(untyped, names), func(r *value.Record) error {
		for i, v := range r.Values {
			if v.Kind() == value.Text {
				h.columns[i].Observe(h.observed[i].Type, v.String())
			}
		}
		return nil
	})
}

// learnWhole reads the file again, to observe all of its text.
func (p *pass) learnWhole() {
	h := &p.habits
	h.whole.Otherwise = p.rules.DateOrder
	for _, column := range h.columns {
		h.whole.Merge(column)
	}
	if p.file.Format == codec.Log {
		return // the times in its headers say nothing of how its messages are written
	}
	h.wholeErr = stream.Each(p.ctx, p.file, func(r *value.Record) error {
		if len(r.Values) == 0 {
			h.whole.ObserveText(r.Text)
		}
		for _, v := range r.Values {
			if v.Kind() == value.Text {
				h.whole.ObserveText(v.String())
			}
		}
		return nil
	})
}
