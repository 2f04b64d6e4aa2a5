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

// test returns whether r meets the condition. Most conditions read one column
// with a few values, such as level, so each value is evaluated once.
func (w *worker) test(r *value.Record) (bool, error) {
	column := w.shape.tested
	if column < 0 || len(w.verdicts) > maxVerdicts || r.Values[column].Kind() != value.Text {
		return w.machine.Test(w.Where, w.env, r)
	}
	text := r.Values[column].String()
	for _, v := range w.verdicts {
		if v.text == text {
			return v.passes, nil
		}
	}
	passes, err := w.machine.Test(w.Where, w.env, r)
	if err == nil {
		w.verdicts = append(w.verdicts, verdict{strings.Clone(text), passes})
	}
	return passes, err
}

// testedColumn returns the one column that the condition reads, or -1.
func (r *Rules) testedColumn(schema *value.Schema) int {
	if r.Where == nil {
		return -1
	}
	if names := r.Where.Columns(); len(names) == 1 {
		return schema.Find(names[0])
	}
	return -1
}
