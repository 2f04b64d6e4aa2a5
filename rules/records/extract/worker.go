package extract

import (
	"errors"
	"fmt"
	"slices"

	"filemill/rules/lang"
	"filemill/rules/records/match"
	"filemill/rules/records/stream"
	"filemill/rules/records/workbook"
	"filemill/rules/value"
)

// worker applies the rules on one goroutine.
type worker struct {
	*pass
	next     stream.Worker
	machine  lang.Machine
	matcher  match.Matcher
	local    findings // since the last Flush
	unseen   []int    // indexes of the expected fields that it has not met
	verdicts []verdict

	schema *value.Schema // of the last record
	shape  *shape
	shapes value.Memo[*shape]
	blank  error // names the first record that lacked a required field

	groupColumns       []int // for each group of Regex, or -1
	groups, work, kept value.Record
}

func (p *pass) newWorker(next stream.Worker, usual *shape) *worker {
	w := &worker{pass: p, next: next, local: newFindings(len(p.expected)), schema: p.base.Schema, shape: usual}
	for i := range p.expected {
		w.unseen = append(w.unseen, i)
	}
	if p.Regex != nil {
		w.groups = value.Record{Schema: p.base.Schema, Values: make([]value.Value, len(p.base.Schema.Names))}
		for _, name := range p.Regex.Names() {
			w.groupColumns = append(w.groupColumns, slices.Index(p.base.Schema.Names, name))
		}
	}
	return w
}

// Record implements stream.Worker.
func (w *worker) Record(r *value.Record) error {
	if w.Regex != nil {
		w.local.lines++
		if r = w.matchLine(r); r == nil {
			return nil
		}
	}
	w.local.records++
	if r.Schema != w.schema {
		w.schema, w.shape = r.Schema, w.shapes.Get(r.Schema, w.meet)
	}
	r, passes, err := w.apply(r)
	if err != nil {
		return w.atLine(err, r.Line)
	}
	if !passes {
		return nil
	}
	for i, place := range w.shape.required {
		if w.blank == nil && isBlank(place.In(r.Values)) {
			w.blank = w.atLine(fmt.Errorf("a record has no %s: `required` stops only a file with none at all, and a `fail` step can stop this one", w.Required[i]), r.Line)
		}
		if place.Path == "" && workbook.IsError(place.In(r.Values)) { // So that such a step sees it as the warning does.
			r = &value.Record{Schema: r.Schema, Values: slices.Clone(r.Values), Line: r.Line, Text: r.Text}
			r.Values[place.Column] = value.Value{}
		}
	}
	w.local.passed++
	if err = w.next.Record(w.project(r)); err != nil {
		w.local.cut = true
	}
	return err
}

// Flush implements stream.Worker.
func (w *worker) Flush() error {
	err := w.next.Flush()
	w.local.cut = w.local.cut || err != nil
	w.merge(&w.local)
	if w.blank != nil {
		w.warnOnce("blank_field", w.blank.Error())
	}
	return err
}

// atLine gives err the record's line, unless it has one or the record is a whole document.
func (w *worker) atLine(err error, line int) error {
	if w.file.Document {
		return err
	}
	return stream.AtLine(line, err)
}

// meet notes the columns of a schema that is new to w, and returns its shape.
func (w *worker) meet(schema *value.Schema) *shape {
	w.local.addColumns(schema.Names)
	return w.newShape(schema)
}

func (w *worker) matchLine(r *value.Record) *value.Record {
	text, at := w.firstMatch(w.Regex, r.Text)
	if at == nil {
		return nil
	}
	values := w.groups.Values
	clear(values)
	for group, column := range w.groupColumns {
		if column >= 0 && at[2*group] >= 0 && values[column].IsMissing() {
			values[column] = value.OfText(text[at[2*group]:at[2*group+1]])
		}
	}
	w.groups.Line, w.groups.Text = r.Line, r.Text
	return &w.groups
}

// firstMatch returns the groups' offsets, and the text that they are in.
func (w *worker) firstMatch(p *match.Pattern, text string) (string, []int) {
	at := w.matcher.First(p, text)
	if at == nil && w.filename != "" {
		return w.filename, w.matcher.First(p, w.filename)
	}
	return text, at
}

// apply returns the record with its fields found, typed and computed, and
// whether it passes the condition.
func (w *worker) apply(r *value.Record) (_ *value.Record, passes bool, err error) {
	s := w.shape
	if len(s.searches)+len(s.typed)+len(s.set) > 0 {
		r = w.widened(r)
	}
	if err := w.fill(r); err != nil {
		return r, false, err
	}
	if len(w.unseen) > 0 {
		w.unseen = slices.DeleteFunc(w.unseen, func(i int) bool {
			w.local.seen[i] = s.expected[i].In(r.Values).Kind() != value.Missing
			return w.local.seen[i]
		})
	}
	if w.Where == nil {
		return r, true, nil
	}
	passes, settled, err := w.test(r)
	// Let the reader skip other records with this value. Only its own records have
	// Mute, not widened copies, so the value is as the reader saw it.
	if settled && !passes && r.Mute != nil && len(w.unseen) == 0 {
		r.Mute(w.shape.tested)
	}
	if errors.Is(err, value.ErrAmbiguous) {
		passes, err = w.machine.Test(w.Where, w.env, w.withDatesSettled(r))
	}
	if err != nil {
		err = fmt.Errorf("where: %w", err)
	}
	return r, passes, err
}

// widened returns a copy of r with room for the fields that are added.
func (w *worker) widened(r *value.Record) *value.Record {
	values := w.work.Values[:0]
	values = append(values, r.Values...)
	for len(values) < len(w.shape.work.Names) {
		values = append(values, value.Value{})
	}
	w.work = value.Record{Schema: w.shape.work, Values: values, Line: r.Line, Text: r.Text}
	return &w.work
}

// fill finds, types and computes the fields of r, in place.
func (w *worker) fill(r *value.Record) (err error) {
	s := w.shape
	for i := range s.searches {
		if r.Values[s.searches[i].column], err = w.find(&s.searches[i], r); err != nil {
			return err
		}
	}
	for _, t := range s.typed {
		if r.Values[t.column], err = w.read(t.Typed, t.from.In(r.Values), r.Text); err != nil {
			return err
		}
	}
	if w.DateOrder != value.Unsettled {
		if err := w.followFileOrder(r); err != nil {
			return err
		}
	}
	for i := range s.compared {
		if err := w.checkPoint(&s.compared[i].Typed, r.Values[s.compared[i].column], r.Text); err != nil {
			return err
		}
	}
	for i, c := range w.Set {
		v, err := w.machine.Eval(c.Expr, w.env, r)
		if errors.Is(err, value.ErrAmbiguous) {
			v, err = w.machine.Eval(c.Expr, w.env, w.withDatesSettled(r))
		}
		if err == nil && len(w.Types) > 0 {
			v, err = w.read(w.typeOf(c.Name), v, r.Text)
		}
		if err != nil {
			return fmt.Errorf("set %s: %w", c.Name, err)
		}
		r.Values[s.set[i]] = v
	}
	return nil
}

// project returns r with only the columns that are kept.
func (w *worker) project(r *value.Record) *value.Record {
	s := w.shape
	if s.keep == nil {
		return r
	}
	values := w.kept.Values[:0]
	for _, p := range s.keep {
		values = append(values, p.In(r.Values))
	}
	w.kept = value.Record{Schema: s.out, Values: values, Line: r.Line, Text: r.Text}
	return &w.kept
}
