package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"github.com/urfave/cli/v2"

	"filemill/pipeline/apply"
	"filemill/pipeline/preview"
)

func historyCommand() *cli.Command {
	return &cli.Command{
		Name: "history", Category: "Run and undo", ArgsUsage: "[RUN|JOB]",
		Usage:       "List past runs, or one run's changes, warnings and errors",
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

func (s *session) history() error {
	runs, err := s.State.History()
	if len(s.args) > 0 {
		job := s.args[0]
		if found, err := s.Library.Locate(job); err == nil {
			job = found.Name
		}
		if runs = slices.DeleteFunc(runs, func(r apply.Run) bool { return r.Job != job }); len(runs) == 0 && err == nil {
			return usagef("no run has the id or job name %q: see filemill history", s.args[0])
		}
	}
	switch {
	case err != nil:
		return err
	case s.flags.Bool("json"):
		return printJSON(struct {
			Version int       `json:"version"`
			Runs    []pastRun `json:"runs"`
		}{1, pastRuns(runs)})
	case len(runs) == 0:
		_, err = fmt.Println("No runs yet.")
		return err
	}
	rows, held := [][]string{{"RUN", "TIME", "JOB", "CHANGES", "HELD", "EXIT", "STATUS", "INPUT"}}, int64(0)
	for _, r := range runs {
		job := r.Job
		if r.Undoes != "" {
			job = "undo " + r.Undoes
		}
		input := ""
		if len(r.Inputs) > 0 {
			input = r.Inputs[0]
		}
		rows = append(rows, []string{r.ID, r.Time.Local().Format("2006-01-02 15:04"), job, strconv.Itoa(r.Changes),
			preview.Size(r.Held), exitText(r), statusText(r), input})
		held += r.Held
	}
	_, err = fmt.Printf("%s\n%s held for undo, in %s or on a deleted file's own disk. `filemill purge` frees it.\n", columns(rows), preview.Size(held), preview.Escape(s.StateDir))
	return err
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
		}{1, pastRuns([]apply.Run{run})[0], report.Changes, report.Warnings, report.Errors})
	}
	out := bufio.NewWriter(os.Stdout)
	fmt.Fprintf(out, "Run %s of %s, %s: %s, exit code %s\n", run.ID, preview.Escape(run.Job), run.Time.Local().Format(time.DateTime), statusText(run), exitText(run))
	// The notes come first, since the changes may run to thousands of lines.
	if err := preview.Notes(out, run.Notes, s.options(os.Stdout)); err != nil {
		return err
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
