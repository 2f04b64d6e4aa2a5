package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"

	"filemill/internal/app"
	"filemill/pipeline/apply"
	"filemill/pipeline/plan"
	"filemill/pipeline/preview"
	"filemill/rules/cost"
)

// screen returns where the preview goes: standard output, unless data does.
func (c *conductor) screen(p *app.Proposal) *os.File {
	if p.Prints || c.patch {
		return os.Stderr
	}
	return os.Stdout
}

// previewOptions returns how p is shown on to.
func (c *conductor) previewOptions(p *plan.Plan, to *os.File) preview.Options {
	o := c.options(to)
	o.Home, o.Full, o.Base = c.Home, c.flags.Bool("full"), c.Work
	if len(p.Inputs) == 1 {
		o.Base = p.Inputs[0]
	}
	return o
}

// present shows the plan and what it has to say, and reports whether to apply it.
func (c *conductor) present(p *app.Proposal) (bool, error) {
	if c.json {
		return c.yes, nil
	}
	screen, notes, cut := c.screen(p), p.Notes, false
	var err error
	switch {
	case c.patch:
		err = preview.Patch(os.Stdout, p.Plan, c.previewOptions(p.Plan, os.Stdout))
	case c.quiet && !c.asks():
	case p.Prints && p.Empty() && p.Stats.Files > 0 && p.Stats.Model == cost.Model{}: // The printed data is the whole result.
	default:
		c.announce(screen)
		options := c.previewOptions(p.Plan, screen)
		options.Printed = p.Prints && p.Stats.Files > 0
		cut, err = preview.Text(screen, p.Plan, options)
		if screen == os.Stderr || isTerminal(screen) && isTerminal(os.Stderr) { // The reader has just seen them.
			notes = slices.DeleteFunc(slices.Clone(notes), func(n plan.Note) bool { return n.Level == plan.Skipped })
		}
	}
	if err != nil {
		return false, err
	}
	c.notes(notes)
	if p.Empty() || !c.asks() {
		return c.yes || c.asks(), nil
	}
	var choices []choice
	if c.editor != nil {
		choices = append(choices, choice{"edit", "[e]dit", func() error { return c.editor.edit(p.Plan) }})
	}
	if cut {
		all := c.previewOptions(p.Plan, screen)
		all.Full = true
		choices = append(choices, seeItAll(screen, func(w io.Writer) error {
			_, err := preview.Text(w, p.Plan, all)
			return err
		}))
	}
	return c.confirm(c.ctx, "Apply?", choices...)
}

func (c *conductor) notes(notes []plan.Note) {
	if len(notes) > 0 {
		c.announce(os.Stderr)
	}
	o := c.options(os.Stderr)
	o.Base, o.Home = c.Work, c.Home
	if c.previewed && c.quiet && !c.flags.Bool("full") {
		notes = fewest(notes, o)
	}
	_ = preview.Notes(os.Stderr, notes, o) // There is nowhere else to say it.
}

// fewest cuts notes to what an agent's harness shows whole, with the errors first. A run
// prints notes twice, before it applies and after, and together they stay under 12,000 bytes.
func fewest(notes []plan.Note, o preview.Options) []plan.Note {
	const mostBytes = 5000
	errorsFirst := slices.SortedStableFunc(slices.Values(notes), func(a, b plan.Note) int { return cmp.Compare(b.Level, a.Level) })
	var printed bytes.Buffer
	for i, note := range errorsFirst {
		if _ = preview.Notes(&printed, []plan.Note{note}, o); printed.Len() > mostBytes { // A buffer takes every write.
			return append(errorsFirst[:i], plan.Note{Level: note.Level, Code: "more",
				Message: fmt.Sprintf("%d more warnings and errors are not shown: add --full, or see `filemill history`", len(notes)-i)})
		}
	}
	return notes
}

// say prints a line that a quiet run can do without.
func (c *conductor) say(line string) {
	if !c.quiet {
		c.announce(os.Stderr)
		fmt.Fprintln(os.Stderr, line)
	}
}

// leave ends a run that has no need to plan.
func (c *conductor) leave(why plan.Note) error {
	if c.json {
		return c.writeNotes(why)
	}
	c.say("filemill: " + why.Message)
	return nil
}

// report prints the last words of a run. late are the notes that the preview did not have.
func (c *conductor) report(p *app.Proposal, result *apply.Result, late []plan.Note) error {
	if c.json {
		return c.writeJSON(p.Plan, result)
	}
	c.notes(late)
	screen := c.screen(p)
	switch {
	case c.save != "" && result == nil:
		return c.lastLine(screen, "Nothing was changed. To carry out this plan: filemill apply %s", preview.Escape(c.save))
	case p.Undoes != "" && result != nil:
		return c.lastLine(screen, "%s", c.undoOutcome(p.Plan))
	case result != nil && result.Run != "" && p.DeletesForGood():
		return c.lastLine(screen, "%s What was deleted for good cannot come back. To undo any other change: filemill undo %s", outcome(result), result.Run)
	case result != nil && result.Run != "":
		return c.lastLine(screen, "%s To undo: filemill undo %s", outcome(result), result.Run)
	case p.Empty(), c.patch, result != nil:
		return nil
	case c.dryRun:
		return c.lastLine(screen, "Preview only: nothing was changed.")
	case c.asks():
		return c.lastLine(screen, "Nothing was changed.")
	case c.quiet:
		c.notes([]plan.Note{{Code: "not_applied", Message: "nothing was changed, because there is no terminal to ask at: add --yes to apply"}})
		return nil
	default:
		return c.lastLine(screen, "Preview only: nothing was changed, because there is no terminal to ask at. Add --yes to apply.")
	}
}

// undoOutcome returns the last line of an undo that has been applied.
func (c *conductor) undoOutcome(p *plan.Plan) string {
	format := "Run %s is undone."
	switch {
	case c.ctx.Err() == nil && failsOnlyForGood(p.Notes):
		format = "What run %s deleted for good cannot come back. The rest is undone."
	case c.exitCode(p) != done:
		format = "Run %s is not wholly undone. Clear the conflicts and undo again, or name an earlier run from `filemill history`."
	case c.flags.IsSet("only"):
		format = "That part of run %s is undone. For any that is left: filemill undo %[1]s"
	case slices.ContainsFunc(c.killed, func(run apply.Run) bool { return run.ID == p.Undoes }):
		format = "Run %s, which was killed part way, is undone."
	}
	return fmt.Sprintf(format, p.Undoes)
}

// failsOnlyForGood reports whether an undo has errors, all about files that are gone for good.
func failsOnlyForGood(notes []plan.Note) bool {
	return slices.ContainsFunc(notes, apply.IsForGood) &&
		!slices.ContainsFunc(notes, func(n plan.Note) bool { return n.Level == plan.Failed && !apply.IsForGood(n) })
}

func (c *conductor) lastLine(w io.Writer, format string, args ...any) (err error) {
	if !c.quiet {
		_, err = fmt.Fprintf(w, format+"\n", args...)
	}
	return err
}

func outcome(result *apply.Result) string {
	made := 0
	for _, ok := range result.Done {
		if ok {
			made++
		}
	}
	if made < len(result.Done) {
		return fmt.Sprintf("Applied %d of %d changes.", made, len(result.Done))
	}
	return "Applied."
}

func (c *conductor) writeJSON(p *plan.Plan, result *apply.Result) error {
	report := app.Report(p, result)
	if c.data != nil {
		report.Output = c.data.String()
	}
	report.Job = c.job
	return report.Write(os.Stdout)
}

// annotate speaks to GitHub Actions, which reads both streams. Standard output may hold data.
func (c *conductor) annotate(p *plan.Plan, pending bool) {
	_ = preview.Annotations(os.Stderr, p, pending, preview.Options{Base: cmp.Or(os.Getenv("GITHUB_WORKSPACE"), c.Work)})
}
