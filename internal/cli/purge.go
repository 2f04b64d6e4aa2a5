package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"filemill/pipeline/apply"
	"filemill/pipeline/plan"
	"filemill/pipeline/preview"
)

func purgeCommand() *cli.Command {
	return &cli.Command{
		Name: "purge", Category: "Run and undo",
		Usage:       "Delete what past runs hold for undo",
		Description: "This deletes for good, also what `delete` still holds. The desktop's trash is not touched.\n\n" + example("filemill purge --older-than 30d"),
		Flags:       append(askFlags(), &cli.StringFlag{Category: running, Name: "older-than", Usage: "Only runs older than `AGE`, such as 30d, 2w or 12h"}),
		Action:      action(0, 0, func(s *session) error { return s.conductor().purge() }),
	}
}

func (c *conductor) purge() (err error) {
	var age time.Duration
	if c.flags.IsSet("older-than") {
		if age, err = plan.ParseAge(c.flags.String("older-than")); err != nil {
			return flagPos("--older-than").Errorf("%v", err)
		}
	}
	if err := c.settle(); err != nil {
		return err
	}
	c.notes(c.killedNotes(&plan.Plan{}))
	p, err := c.State.PlanPurge(time.Now().Add(-age))
	if err != nil {
		return err
	}
	agreed, err := c.presentPurge(p)
	if agreed = agreed && len(p.Runs) > 0; agreed && err == nil {
		err = c.Purge(c.ctx, p, c.waiting)
	}
	if err == nil {
		err = c.reportPurge(p, agreed)
	}
	if err == nil && c.check && len(p.Runs) > 0 {
		return wouldChange
	}
	return err
}

func (c *conductor) presentPurge(p *apply.Purge) (bool, error) {
	const mostOnScreen = 40
	if c.json || c.quiet && !c.asks() || len(p.Runs) == 0 {
		return c.yes, nil
	}
	show := func(w io.Writer, most int) error {
		var rows [][]string
		for _, held := range p.Files[:min(most, len(p.Files))] {
			rows = append(rows, []string{"delete", preview.Size(held.Size), held.Run, held.Path})
		}
		if rest := len(p.Files) - most; rest > 0 {
			rows = append(rows, []string{"", "", "", fmt.Sprintf("... and %d more", rest)})
		}
		_, err := fmt.Fprintf(w, "%sRuns that can then no longer be wholly undone: %d. Held files deleted for good: %d (%s).\n", columns(rows), len(p.Runs), len(p.Files), preview.Size(p.Bytes))
		return err
	}
	most := len(p.Files)
	if isTerminal(os.Stdout) && !c.flags.Bool("full") {
		most = mostOnScreen
	}
	if err := show(os.Stdout, most); err != nil || !c.asks() {
		return c.yes, err
	}
	if most >= len(p.Files) {
		return c.confirm(c.ctx, "Delete?")
	}
	return c.confirm(c.ctx, "Delete?", seeItAll(os.Stdout, func(w io.Writer) error { return show(w, len(p.Files)) }))
}

func (c *conductor) reportPurge(p *apply.Purge, purged bool) error {
	switch {
	case c.json:
		report := preview.NewReport(&plan.Plan{}, "", purged)
		for _, held := range p.Files {
			report.Changes = append(report.Changes, preview.Change{Op: "purge", From: held.Path, Bytes: held.Size})
		}
		report.Stats.Changes = len(report.Changes)
		return report.Write(os.Stdout)
	case purged:
		return c.lastLine(os.Stdout, "Purged.")
	case len(p.Runs) == 0:
		return c.lastLine(os.Stdout, "Nothing to purge.")
	case c.asks() || c.dryRun:
		return c.lastLine(os.Stdout, "Nothing was deleted.")
	default:
		return c.lastLine(os.Stdout, "Preview only: nothing was deleted, because there is no terminal to ask at. Add --yes to purge.")
	}
}
