package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"filemill/jobs"
	"filemill/pipeline/preview"
	"filemill/pipeline/step"
	"filemill/rules/lang"
	"filemill/rules/value"
)

func explainCommand() *cli.Command {
	return &cli.Command{
		Name: "explain", Category: "Write jobs", ArgsUsage: "JOB FILE",
		Usage:       "Show each condition with its values, and what each step does to one file",
		Description: "The job is planned for this file alone, and nothing is changed.\n\n" + example("filemill explain downloads ~/Downloads/report.pdf"),
		Flags:       append(jobFlags(), configFlag(), switchFlag(applying, "full", "Cut nothing from the preview")),
		Action:      action(2, 2, (*session).explain),
	}
}

func (s *session) explain() error {
	req, err := s.jobRequest(s.args[0], s.args[1:])
	if err != nil {
		return err
	}
	if info, err := os.Stat(s.Abs(s.args[1])); err == nil && info.IsDir() {
		if targets := req.Job.Tree.Get("targets"); targets == nil || targets.Text != "folders" {
			return usagef("%s is a folder: name one file in it, or preview them all with `filemill run -n`", s.args[1])
		}
		req.Whole = true
	}
	story := &story{fields: map[string]value.Value{}}
	req.Trace, req.Stdout = story, io.Discard
	p, err := s.Plan(s.ctx, req)
	if err != nil {
		return err
	}
	defer p.Close()
	if len(story.lines) == 0 && len(p.Notes) == 0 {
		story.Left("it is the job's own output")
	}
	for _, line := range story.lines {
		fmt.Println(preview.Escape(line))
	}
	fmt.Println()
	c := s.conductor()
	if _, err := preview.Text(os.Stdout, p.Plan, c.look(p.Plan, os.Stdout)); err != nil {
		return err
	}
	c.notes(p.Notes)
	return c.code(p.Plan)
}

// story is the pipeline.Trace of one file.
type story struct {
	lines  []string
	told   *jobs.Step // whose heading was printed last
	path   string
	body   *step.Source
	made   int
	fields map[string]value.Value
	frozen bool
}

func (t *story) addf(format string, args ...any) {
	if !t.frozen {
		t.lines = append(t.lines, fmt.Sprintf(format, args...))
	}
}

func (t *story) Left(why string) { t.addf("The job does not take this file: %s.", why) }

// Pass keeps the first pass: there is another only if the file dropped out, and it has nothing to tell.
func (t *story) Pass() { t.frozen = len(t.lines) > 0 }

func (t *story) heading(s *jobs.Step, f *step.File) {
	if t.path == "" {
		t.path, t.body = f.Source.Path(), f.Source
	}
	if s != nil && s != t.told {
		t.told = s
		t.addf("%s (line %d)", s.Name, s.Pos.Line)
	}
}

func (t *story) Tested(s *jobs.Step, when *lang.Expr, f *step.File, met bool) {
	t.heading(s, f)
	indent := ""
	if s != nil {
		indent = "  "
	}
	t.addf("%swhen %s: %t", indent, strings.Join(strings.Fields(when.String()), " "), met)
	for _, r := range new(lang.Machine).Readings(when, f) {
		if r.Err != nil {
			t.addf("%s  %s cannot be read: %v", indent, r.Name, r.Err)
		} else {
			t.addf("%s  %s = %s", indent, r.Name, shown(r.Value))
		}
	}
}

func shown(v value.Value) string {
	switch {
	case v.IsMissing():
		return "(no value)"
	case v.Kind() == value.Text:
		return value.Quote(v.String())
	default:
		return v.String()
	}
}

func (t *story) Stepped(s *jobs.Step, f *step.File) {
	t.heading(s, f)
	before := len(t.lines)
	switch {
	case f.Dropped():
		t.addf("  leaves it out: see below")
		return
	case f.Trashed():
		t.addf("  moves it to the trash")
	case f.Path() != t.path:
		t.addf("  moves it to %s", f.Rel())
	case f.Body() != t.body:
		t.addf("  rewrites it")
	}
	for name, v := range f.Fields() {
		if !v.IsMissing() && t.fields[name] != v {
			t.fields[name] = v
			t.addf("  sets %s = %s", name, shown(v))
		}
	}
	if records := f.Records(); records != nil && s.Name == "extract" {
		n, _ := f.Count() // The step that reads them reports an error.
		t.addf("  finds %s records", shown(n))
	}
	if made := f.Feeds(); made > t.made {
		t.made = made
		t.addf("  writes from it: see below")
	}
	if len(t.lines) == before {
		t.addf("  leaves it as it is")
	}
	if t.path, t.body = f.Path(), f.Body(); s.Stop {
		t.addf("  stops here")
	}
}
