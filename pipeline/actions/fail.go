package actions

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"filemill/pipeline/step"
	"filemill/rules/lang"
	"filemill/rules/option"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

func failAction() step.Action {
	return step.Action{
		Name:    "fail",
		Summary: "Report each file, or each extracted record, and fail the run",
		Example: `filemill fail assets -r --when 'size > mb(5)' --message '{filename} is too large'`,
		New:     func() step.Options { return &failOptions{} },
	}
}

// maxReports is how many of one file's records are reported one by one.
const maxReports = 1000

type failOptions struct{ message option.Text }

func (o *failOptions) Declare(s *option.Set) {
	s.Text(&o.message, "message", "What to report, as a template; after extract it may use the record's columns").Short()
}

func (o *failOptions) Build(b *step.Builder) step.Step {
	if strings.TrimSpace(o.message.Value) == "" {
		b.Refuse(b.Pos, "fail needs a message that says what is wrong")
	}
	if !b.HasRecords() {
		return &failer{message: b.Template(o.message)}
	}
	f := &failer{message: b.RecordTemplate(o.message), when: b.RecordCondition(b.When), stops: b.Stop}
	b.When, b.Stop = option.Text{}, false
	return f
}

type failer struct {
	message *lang.Template
	when    *lang.Expr // set only after extract; before it, the planner tests it
	stops   bool       // likewise
}

func (s *failer) Plan(run *step.Run, files []*step.File) error {
	columns := columnsOf(run, slices.DeleteFunc(slices.Clone(files), func(f *step.File) bool { return f.Records() == nil }))
	return run.Each(files, func(m *lang.Machine, _ int, f *step.File) error {
		if f.Records() == nil || s.isAboutFile() {
			return s.checkFile(run, m, f)
		}
		return s.checkRecords(run, m, f, columns.env(f))
	})
}

// isAboutFile reports whether the condition only counts the records, as
// `count == 0` does: that must be reported with no record, and once for many.
func (s *failer) isAboutFile() bool {
	if s.when == nil || len(s.when.Unknown()) > 0 {
		return false
	}
	counts := false
	for _, v := range s.when.Vars() {
		if v.Traits&step.FromStep != 0 && v.Name != "count" {
			return false
		}
		counts = counts || v.Name == "count"
	}
	return counts
}

func (s *failer) checkRecords(run *step.Run, m *lang.Machine, f *step.File, env lang.Env) error {
	untested := func(err error) error {
		run.Report(f, 0, "field_not_found", fmt.Sprintf("nothing is checked, since %v: mend the name", err))
		return nil
	}
	unseen, records, failed := s.columns(), 0, 0
	err := stream.Each(run.Ctx, tested(f, untested), func(r *value.Record) error {
		records++
		unseen = slices.DeleteFunc(unseen, func(name string) bool { column, _ := r.Schema.Locate(name); return column >= 0 })
		if fails, err := s.fails(m, env, r); err != nil || !fails {
			return atRecord(r, err)
		}
		if failed++; failed > maxReports {
			return nil
		}
		return atRecord(r, s.report(run, m, f, env, r))
	})
	if failed > maxReports {
		run.Report(f, 0, "failed_check", fmt.Sprintf("%d more records fail this check", failed-maxReports))
	}
	if err == nil && records > 0 && failed == 0 && len(unseen) > 0 { // a gate must not pass for a slip of the pen
		run.Report(f, 0, "field_not_found", fmt.Sprintf("the check uses %s, which no record has: mend the name, or add it to extract's fields", strings.Join(unseen, ", ")))
	}
	return err
}

func (s *failer) columns() []string {
	if s.when == nil {
		return nil
	}
	return slices.Clone(s.when.Unknown())
}

func atRecord(r *value.Record, err error) error {
	if err == nil {
		return nil
	}
	return &stream.LineError{Line: r.Line, Err: err}
}

func (s *failer) checkFile(run *step.Run, m *lang.Machine, f *step.File) error {
	if fails, err := s.fails(m, f, nil); err != nil || !fails {
		return err
	}
	return s.report(run, m, f, f, nil)
}

func (s *failer) fails(m *lang.Machine, env lang.Env, r *value.Record) (bool, error) {
	if s.when == nil {
		return true, nil
	}
	return m.Test(s.when, env, r)
}

// report leaves a placeholder with no value empty: a lacking value is often the very fault.
func (s *failer) report(run *step.Run, m *lang.Machine, f *step.File, env lang.Env, r *value.Record) error {
	var message strings.Builder
	for i := range s.message.Parts {
		text, err := m.Part(&s.message.Parts[i], env, r)
		if missing := (*lang.MissingError)(nil); err != nil && !errors.As(err, &missing) {
			return err
		}
		message.WriteString(text)
	}
	line := 0
	if r != nil {
		line = r.Line
	}
	run.Report(f, line, "failed_check", strings.TrimSpace(message.String()))
	if s.stops {
		f.Stop()
	}
	return nil
}
