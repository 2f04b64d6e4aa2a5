package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"filemill/pipeline/preview"
)

func explainCommand() *cli.Command {
	return &cli.Command{
		Name: "explain", Category: "Write jobs", ArgsUsage: "JOB FILE",
		Usage:       "Show each condition with its values, and what each step does to one file",
		Description: "The job is planned for this file alone, or for all its files if a keep step compares them. Nothing is changed.\n\n" + example("filemill explain downloads ~/Downloads/report.pdf"),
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
	story := newStory()
	req.Trace, req.Stdout = story, io.Discard
	p, err := s.Plan(s.ctx, req)
	if err != nil {
		return err
	}
	defer p.Close()
	if story.compared != "" {
		fuller, all, err := s.explainAmong(req, story.compared)
		if err != nil {
			return err
		}
		defer all.Close()
		if fuller != nil {
			story, p = fuller, all
		}
	}
	if len(story.lines) == 0 && len(p.Notes) == 0 {
		story.Left("it is the job's own output")
	}
	for _, line := range story.lines {
		fmt.Println(preview.Escape(line))
	}
	fmt.Println()
	c := s.conductor()
	if _, err := preview.Text(os.Stdout, p.Plan, c.previewOptions(p.Plan, os.Stdout)); err != nil {
		return err
	}
	c.notes(p.Notes)
	return c.exitCode(p.Plan)
}
