package records

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"filemill/pipeline/facts"
	"filemill/pipeline/flow"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/option"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// Fail returns the action fail.
func Fail() step.Action {
	return step.Action{
		Name:    "fail",
		Summary: "Report each file, or each extracted record, fail the run and leave the file alone",
		Example: `filemill fail assets -r --when 'size > mb(5)' --message '{filename} is too large'`,
		New:     func() step.Options { return &failOptions{} },
	}
}

// maxReports is how many of one file's records are reported one by one.
const maxReports = 1000

type failOptions struct {
	message option.Text
	goOn    bool
}

func (o *failOptions) Declare(s *option.Set) {
	s.Text(&o.message, "message", "What to report, as a template; after extract it may use the record's columns").Short()
	s.Bool(&o.goOn, "continue", "Only raise the alarm, and let the file go on").Beside()
}

func (o *failOptions) Build(b *step.Builder) step.Step {
	if strings.TrimSpace(o.message.Value) == "" {
		b.Refuse(b.Node.Pos, "fail needs a message that says what is wrong")
	}
	b.Node.Checks = !b.Scope.Grouped
	if b.Node.Reviews = b.Scope.Review != nil; b.Node.Reviews {
		b.Scope.Review()
	}
	if !b.Scope.Records {
		return &failer{message: b.Template(o.message, scope.OfFiles), goOn: o.goOn}
	}
	b.Take(step.OwnWhen)
	s := &failer{message: b.Template(o.message, scope.OfRecords), when: b.Condition(b.When, scope.OfRecords), stops: b.Node.Stop, goOn: o.goOn}
	b.Node.Stop = false
	return s
}

type failer struct {
	message *lang.Template
	when    *lang.Expr // set only after extract; before it, the planner tests it
	stops   bool       // likewise
	goOn    bool
}

func (s *failer) Plan(c *step.Context, b step.Batch) error {
	parts := flow.Parts(c, b)
	if slices.ContainsFunc(parts, s.skipsGroup) {
		parts = tree.Frozen(b.Files)
		return c.Each(parts, func(m *lang.Machine, _ int, f *tree.File) error { return s.checkFile(c, m, f) })
	}
	read := tree.Without(parts, func(f *tree.File) bool { return f.Records() == nil })
	if err := s.checkNames(c, read); err != nil {
		c.DropAll(read, err)
		parts = tree.Remaining(parts)
	}
	columns := flow.ColumnsOf(c, read)
	return c.Each(parts, func(m *lang.Machine, _ int, f *tree.File) error {
		if f.Records() == nil || s.isAboutFile() && !f.IsGroup() {
			return s.checkFile(c, m, f)
		}
		if s.when != nil && len(s.when.Columns()) == 0 { // It is the same for all records, so they need not be read.
			if fails, err := s.fails(m, f, nil); err == nil && !fails {
				return nil
			}
		}
		return s.checkRecords(c, m, f, columns.Env(f))
	})
}

// checkNames returns the mistake of a condition that uses a column which none of parts has.
// Such a check would pass every record, or fail every one.
func (s *failer) checkNames(c *step.Context, parts []*tree.File) error {
	if s.when == nil {
		return nil
	}
	unknown := flow.Expect(s.when.Unknown(), c.Node.Names, len(parts)).For(parts, s.when)
	unknown.Search(c.Ctx, parts)
	unseen := unknown.Unseen()
	if len(unseen) == 0 || flow.Newness(parts) == facts.Fresh && unknown.Fault() == nil { // A few new records may lack a rare column.
		return nil
	}
	return nothingChecked(unknown.Describe(unseen[0]))
}

func nothingChecked(cause string) error {
	return step.Mistake(tree.Failf("field_not_found", "nothing is checked, since %s", cause))
}

// goesOn reports whether f goes on although it is reported. Of new records, it is
// the record that is taken out: the next run would take the others in any case.
func (s *failer) goesOn(f *tree.File) bool {
	return s.goOn || flow.Newness([]*tree.File{f}) != facts.Any
}

// takeOut lets only those of part's records flow on that pass the check. all says that every one has failed.
func (s *failer) takeOut(c *step.Context, part *tree.File, env lang.Env, all bool) {
	var records *facts.Records
	if all {
		records = part.Records().With(stream.List{})
		records.New = facts.Spent
	} else {
		records = part.Records().With(table.Reject(flow.For(c, part.Records(), s.when), s.when, env))
	}
	flow.With(part, records, c.Key(part))
	flow.HandOn(part)
}

// skipsGroup reports whether part is a group, and the condition is about files, not about its rows.
func (s *failer) skipsGroup(part *tree.File) bool {
	return part.IsGroup() && s.when != nil && len(s.when.Unknown()) == 0 && !slices.ContainsFunc(s.when.Columns(), part.Records().Has)
}

// isAboutFile reports whether the condition only counts the records, as
// `count == 0` does: that must be reported with no record, and once for many.
func (s *failer) isAboutFile() bool {
	if s.when == nil || len(s.when.Unknown()) > 0 {
		return false
	}
	counts := false
	for _, v := range s.when.Vars() {
		if v.Traits&scope.FromStep != 0 && v.Name != "count" {
			return false
		}
		counts = counts || v.Name == "count"
	}
	return counts
}

func (s *failer) checkRecords(c *step.Context, m *lang.Machine, f *tree.File, env lang.Env) error {
	records, failed := 0, 0
	var unseen []string // the columns that the check uses, and no record has had so far
	var src stream.Source = f.Records()
	if s.when != nil {
		src, unseen = flow.For(c, src, s.when), slices.Clone(s.when.Unknown())
	}
	err := stream.Each(c.Ctx, src, func(r *value.Record) error {
		records++
		unseen = slices.DeleteFunc(unseen, r.Schema.Has)
		if fails, err := s.fails(m, env, r); err != nil || !fails {
			return stream.AtLine(r.Line, err)
		}
		if failed++; failed > maxReports {
			return nil
		}
		return stream.AtLine(r.Line, s.report(c, m, f, env, r))
	})
	if failed > maxReports {
		c.Report(f, 0, "failed_check", fmt.Sprintf("%d more records fail this check", failed-maxReports), s.goesOn(f))
	}
	if untested := f.Records().Untested; err == nil && untested != nil && untested() != nil {
		return nothingChecked(untested().Error() + ": mend the name")
	}
	newness := flow.Newness([]*tree.File{f})
	if failed > 0 && newness != facts.Any && !s.goOn {
		s.takeOut(c, f, env, failed == records)
	}
	if err == nil && records > 0 && failed == 0 && len(unseen) > 0 && newness != facts.Fresh {
		c.Report(f, 0, "field_not_found", fmt.Sprintf("the check uses %s, which no record of this file has", strings.Join(unseen, ", ")), s.goesOn(f))
	}
	return err
}

func (s *failer) checkFile(c *step.Context, m *lang.Machine, f *tree.File) error {
	if fails, err := s.fails(m, f, nil); err != nil || !fails {
		return err
	}
	return s.report(c, m, f, f, nil)
}

func (s *failer) fails(m *lang.Machine, env lang.Env, r *value.Record) (bool, error) {
	if s.when == nil {
		return true, nil
	}
	return m.Test(s.when, env, r)
}

// report leaves a placeholder with no value empty: a lacking value is often the very fault.
func (s *failer) report(c *step.Context, m *lang.Machine, f *tree.File, env lang.Env, r *value.Record) error {
	var message strings.Builder
	for i := range s.message.Parts {
		text, err := m.Part(&s.message.Parts[i], env, r)
		if _, missing := errors.AsType[*lang.MissingError](err); err != nil && !missing {
			return err
		}
		message.WriteString(text)
	}
	line := 0
	if r != nil {
		line = r.Line
	}
	c.Report(f, line, "failed_check", strings.TrimSpace(message.String()), s.goesOn(f))
	if s.stops {
		for _, member := range f.Members() {
			member.Stop()
		}
	}
	return nil
}
