package extract

import (
	"strings"

	"filemill/rules/value"
)

// maxVerdicts is above the number of levels, statuses or types that a column has.
const maxVerdicts = 8

// verdict is what the condition made of one text.
type verdict struct {
	text   string
	passes bool
}

// test returns whether r meets the condition, and whether its tested column alone settled that.
// Most conditions begin with a column of a few values, such as level, so each such value is evaluated once.
func (w *worker) test(r *value.Record) (passes, settled bool, err error) {
	column := w.shape.tested
	remembers := column >= 0 && len(w.verdicts) <= maxVerdicts && r.Values[column].Kind() == value.Text
	if remembers {
		text := r.Values[column].String()
		for _, v := range w.verdicts {
			if v.text == text {
				return v.passes, true, nil
			}
		}
	}
	passes, err = w.machine.Test(w.Where, w.env, r)
	settled = err == nil && column >= 0 && w.machine.NeededFirstColumnOnly()
	if settled && remembers {
		w.verdicts = append(w.verdicts, verdict{strings.Clone(r.Values[column].String()), passes})
	}
	return passes, settled, err
}

// testedColumn returns the first column that the condition reads, or -1.
func (r *Rules) testedColumn(schema *value.Schema) int {
	if r.Where == nil {
		return -1
	}
	if names := r.Where.Columns(); len(names) > 0 {
		return schema.Find(names[0])
	}
	return -1
}
