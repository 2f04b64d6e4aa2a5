package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"github.com/urfave/cli/v2"

	"filemill/jobs"
	"filemill/pipeline/apply"
	"filemill/pipeline/plan"
	"filemill/pipeline/preview"
)

func historyCommand() *cli.Command {
	return &cli.Command{
		Name: "history", Category: "Run and undo", ArgsUsage: "[RUN|JOB|FOLDER/]",
		Usage:       "List past runs, or one run's changes, warnings, errors and printed data",
		Description: example("filemill history"),
		Flags:       []cli.Flag{jsonFlag(), configFlag()},
		Action: action(0, 1, func(s *session) error {
			if len(s.args) > 0 && apply.IsRunID(s.args[0]) {
				return s.historyOf(s.args[0])
			}
			return s.history()
		}),
	}
}

// pastRun is a run in --json.
type pastRun struct {
	Run     string    `json:"run"`
	Job     string    `json:"job"`
	Time    time.Time `json:"time"`
	Inputs  []string  `json:"inputs"`
	Changes int       `json:"changes"`
	Held    int64     `json:"held_bytes"`
	Status  string    `json:"status"`
	Exit    *int      `json:"exit"` // null if it is not known
	Times   int       `json:"times,omitempty"`
	Undoes  string    `json:"undoes,omitempty"`
}

func pastRuns(runs []apply.Run) []pastRun {
	past := make([]pastRun, len(runs))
	for i, r := range runs {
		past[i] = pastRun{Run: r.ID, Job: r.Job, Time: r.Time, Inputs: r.Inputs, Changes: r.Changes, Held: r.Held, Status: string(r.Status), Undoes: r.Undoes, Times: r.Times}
		if r.Exit != apply.NoExit {
			past[i].Exit = &r.Exit
		}
	}
	return past
}

// idleRun is an apply.IdleRun in --json.
type idleRun struct {
	Job      string            `json:"job"`
	Time     time.Time         `json:"time"`
	Inputs   []string          `json:"inputs"`
	Warnings []preview.Problem `json:"warnings"`
}

func (s *session) history() error {
	runs, err := s.State.History()
	if err != nil {
		return err
	}
	idle := s.State.IdleRuns()
	expected, err := s.expectedJobs()
	if err != nil {
		return err
	}
	if len(s.args) > 0 {
		runs = slices.DeleteFunc(runs, func(r apply.Run) bool { return !slices.Contains(expected, r.Job) })
		idle = slices.DeleteFunc(idle, func(r apply.IdleRun) bool { return !slices.Contains(expected, r.Job) })
	}
	never := slices.DeleteFunc(expected, func(job string) bool {
		return slices.ContainsFunc(runs, func(r apply.Run) bool { return r.Job == job }) || slices.ContainsFunc(idle, func(r apply.IdleRun) bool { return r.Job == job })
	})
	if len(s.args) > 0 && !namesFolder(s.args[0]) && len(never) > 0 {
		if _, err := s.Library.Locate(s.args[0]); err != nil {
			return usagef("no run has the id or job name %q: see filemill history", s.args[0])
		}
		return usagef("%s has never been applied, or its runs were purged: %s", s.args[0], s.whyNever())
	}
	if s.flags.Bool("json") {
		asJSON := make([]idleRun, len(idle))
		for i, r := range idle {
			asJSON[i] = idleRun{r.Job, r.Time, r.Inputs, preview.NewReport(&plan.Plan{Notes: r.Notes}, "", false).Warnings}
		}
		return printJSON(struct {
			Version int       `json:"version"`
			Runs    []pastRun `json:"runs"`
			Idle    []idleRun `json:"idle"`
			Never   []string  `json:"never"`
		}{1, pastRuns(runs), asJSON, never})
	}
	var parts []string
	if len(runs) > 0 {
		parts = append(parts, s.runsText(runs))
	}
	if len(idle) > 0 {
		parts = append(parts, s.idleText(idle))
	}
	if len(parts) == 0 {
		parts = append(parts, "No runs yet.\n")
	}
	if len(never) > 0 {
		parts = append(parts, fmt.Sprintf("No run on record: %s\nIf one should have run: %s.\n", preview.Escape(strings.Join(never, ", ")), preview.Escape(s.whyNever())))
	}
	_, err = fmt.Print(strings.Join(parts, "\n"))
	return err
}

// expectedJobs returns the names of the jobs that history was asked about, or else of the user's own named ones.
func (s *session) expectedJobs() (names []string, err error) {
	var entries []jobs.Entry
	switch {
	case len(s.args) == 0:
		entries = s.Library.Own()
	case namesFolder(s.args[0]):
		entries, err = s.folderJobs(s.args[0])
	default:
		found, _ := s.Library.Locate(s.args[0]) // A job may be gone, and its runs remain.
		return []string{cmp.Or(found.Name, s.args[0])}, nil
	}
	names = []string{}
	for _, e := range entries {
		names = append(names, e.Name)
	}
	return names, err
}

// whyNever gives the usual reasons why a job from cron leaves no trace.
func (s *session) whyNever() string {
	return "from cron it needs --yes, the full path of filemill, and the state folder " + s.StateDir
}

// idleText lists the runs that had nothing to change and, if one job was asked for, their warnings.
func (s *session) idleText(idle []apply.IdleRun) string {
	rows := [][]string{{"TIME", "JOB", "WARNINGS", "INPUT"}}
	var notes strings.Builder
	for _, r := range idle {
		rows = append(rows, []string{minute(r.Time), r.Job, strconv.Itoa(len(r.Notes)), firstInput(r.Inputs)})
		if len(s.args) > 0 {
			_ = preview.Notes(&notes, r.Notes, s.options(os.Stdout)) // A Builder takes all.
		}
	}
	return "Last run with nothing to change:\n" + columns(rows) + notes.String()
}

func (s *session) runsText(runs []apply.Run) string {
	rows, held := [][]string{{"RUN", "TIME", "JOB", "CHANGES", "HELD", "EXIT", "STATUS", "INPUT"}}, int64(0)
	for _, r := range runs {
		job := r.Job
		if r.Undoes != "" {
			job = "undo " + r.Undoes
		}
		rows = append(rows, []string{r.ID, minute(r.Time), job, strconv.Itoa(r.Changes), preview.Size(r.Held), exitText(r), statusText(r), firstInput(r.Inputs)})
		held += r.Held
	}
	return fmt.Sprintf("%s\n%s held for undo, in %s or on a deleted file's own disk. `filemill purge` frees it.\n", columns(rows), preview.Size(held), preview.Escape(s.StateDir))
}

func minute(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

func firstInput(inputs []string) string {
	if len(inputs) == 0 {
		return ""
	}
	return inputs[0]
}

func exitText(r apply.Run) string {
	if r.Exit == apply.NoExit {
		return "-"
	}
	return strconv.Itoa(r.Exit)
}

func statusText(r apply.Run) string {
	if r.Times > 1 {
		return fmt.Sprintf("%s %d times", r.Status, r.Times)
	} else if r.Warned && r.Status == apply.Done {
		return "done, with warnings"
	}
	return string(r.Status)
}

// historyOf shows what one run did and said.
func (s *session) historyOf(id string) error {
	run, made, err := s.State.Details(id)
	if errors.Is(err, apply.ErrNoRun) {
		return usagef("%v", err)
	} else if err != nil {
		return err
	}
	report := preview.NewReport(made, run.ID, run.Changes > 0)
	if s.flags.Bool("json") {
		return printJSON(struct {
			Version int `json:"version"`
			pastRun
			Changes  []preview.Change  `json:"changes"`
			Warnings []preview.Problem `json:"warnings"`
			Errors   []preview.Problem `json:"errors"`
			Output   string            `json:"output,omitempty"`
		}{1, pastRuns([]apply.Run{run})[0], report.Changes, report.Warnings, report.Errors, run.Printed})
	}
	out := bufio.NewWriter(os.Stdout)
	fmt.Fprintf(out, "Run %s of %s, %s: %s, exit code %s\n", run.ID, preview.Escape(run.Job), run.Time.Local().Format(time.DateTime), statusText(run), exitText(run))
	// The notes come first, since the changes may run to thousands of lines.
	if err := preview.Notes(out, run.Notes, s.options(os.Stdout)); err != nil {
		return err
	}
	if run.Printed != "" {
		fmt.Fprintln(out, "Printed:")
		var data io.Writer = out
		if isTerminal(os.Stdout) {
			data = &screen{w: out, before: func() {}}
		}
		fmt.Fprintf(data, "%s\n\n", strings.TrimSuffix(run.Printed, "\n"))
	}
	for _, change := range report.Changes {
		if change.Append {
			change.Op = "append"
		}
		if change.Op == "create" || change.From == "" || change.To == "" {
			fmt.Fprintln(out, change.Op, preview.Escape(cmp.Or(change.To, change.From)))
		} else {
			fmt.Fprintln(out, change.Op, preview.Escape(change.From), "->", preview.Escape(change.To))
		}
	}
	return out.Flush()
}

func printJSON[T any](v T) error { return preview.WriteJSON(os.Stdout, v, "  ") }

// columns aligns rows of text, which it escapes.
func columns(rows [][]string) string {
	var widths []int
	for _, row := range rows {
		for i := range row {
			if row[i] = preview.Escape(row[i]); i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], runewidth.StringWidth(row[i]))
		}
	}
	var b strings.Builder
	for _, row := range rows {
		var line string
		for i, cell := range row {
			line += runewidth.FillRight(cell, widths[i]+2)
		}
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return b.String()
}
