package cli

import (
	"encoding/json"
	"fmt"
	"os"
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
		Name: "history", Category: "Run and undo",
		Usage:       "List past runs and the space that they hold",
		Description: example("filemill history"),
		Flags:       []cli.Flag{jsonFlag(), configFlag()},
		Action:      action(0, 0, (*session).history),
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
	Undoes  string    `json:"undoes,omitempty"`
}

func pastRuns(runs []apply.Run) []pastRun {
	past := make([]pastRun, len(runs))
	for i, r := range runs {
		past[i] = pastRun{Run: r.ID, Job: r.Job, Time: r.Time, Inputs: r.Inputs, Changes: r.Changes, Held: r.Held, Status: string(r.Status), Undoes: r.Undoes}
	}
	return past
}

func (s *session) history() error {
	runs, err := s.State.History()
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
	rows, held := [][]string{{"RUN", "TIME", "JOB", "CHANGES", "HELD", "STATUS", "INPUT"}}, int64(0)
	for _, r := range runs {
		job := r.Job
		if r.Undoes != "" {
			job = "undo " + r.Undoes
		}
		rows = append(rows, []string{r.ID, r.Time.Local().Format("2006-01-02 15:04"), job, strconv.Itoa(r.Changes), preview.Size(r.Held), string(r.Status), strings.Join(r.Inputs[:min(len(r.Inputs), 1)], "")})
		held += r.Held
	}
	_, err = fmt.Printf("%s\n%s held for undo in %s. `filemill purge` frees it.\n", columns(rows), preview.Size(held), preview.Escape(s.StateDir))
	return err
}

func printJSON[T any](v T) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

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
