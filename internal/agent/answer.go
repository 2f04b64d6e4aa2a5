package agent

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"filemill/internal/app"
	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/pipeline/preview"
)

// An answer goes into a model's context, so each part of it has a limit.
const (
	mostOutput  = 16_000 // bytes
	mostPreview = 6_000  // bytes
	mostMessage = 1_000  // bytes
	mostChanges = 100
	mostNotes   = 20 // of warnings, and of errors
)

// Answer is the --json object, with its lists cut short, and what an agent needs beside it.
type Answer struct {
	*preview.Report
	Omitted *Omitted `json:"omitted,omitempty"`
	// Output is the data that the job printed, or if Truncated, its start.
	Output    string `json:"output"`
	Truncated bool   `json:"truncated"`
	// Preview is for the agent to show the person.
	Preview string `json:"preview,omitempty"`
	// Plan is the file that apply takes; "" if there is nothing to apply.
	Plan string `json:"plan"`
	// Refused says that the call itself failed, not just some of its files.
	Refused bool `json:"-"`
}

// Omitted counts what was cut from each list.
type Omitted struct {
	Changes  int `json:"changes"`
	Warnings int `json:"warnings"`
	Errors   int `json:"errors"`
}

func newAnswer(r *preview.Report) *Answer {
	answer := &Answer{Report: r}
	if cut := (Omitted{keep(&r.Changes, mostChanges), keep(&r.Warnings, mostNotes), keep(&r.Errors, mostNotes)}); cut != (Omitted{}) {
		answer.Omitted = &cut
	}
	for _, problems := range [][]preview.Problem{r.Warnings, r.Errors} {
		for i := range problems {
			if message := problems[i].Message; len(message) > mostMessage {
				problems[i].Message = strings.ToValidUTF8(message[:mostMessage], "") + "..."
			}
		}
	}
	return answer
}

// keep cuts a list to its first items, and returns how many it dropped.
func keep[T any](list *[]T, most int) int {
	dropped := max(len(*list)-most, 0)
	*list = slices.Clone((*list)[:len(*list)-dropped])
	return dropped
}

// Refusal is the answer to a call that ended in err.
func Refusal(err error) *Answer {
	for _, mistake := range app.Mistakes(err) {
		if source := mistake.Pos.Source; source != nil && source.Name == callName {
			mistake.Pos.Source, mistake.Pos.Line = nil, 0 // A model cannot count columns.
		}
	}
	answer := newAnswer(preview.NewReport(&plan.Plan{Notes: app.Notes(err)}, "", false))
	answer.Refused = true
	return answer
}

// previewed describes a plan that has not been applied.
func (t *turn) previewed(p *plan.Plan) (*Answer, error) {
	answer := newAnswer(app.Report(p, nil))
	if p.Empty() {
		return answer, nil
	}
	o := preview.Options{Terminal: true, Width: 120, Home: t.Home, Open: func(path string) (io.ReadCloser, error) { return fsys.OpenRegular(path) }}
	var text strings.Builder
	if len(p.Inputs) == 1 {
		o.Base = p.Inputs[0]
		text.WriteString("In " + preview.Escape(o.Base) + ":\n\n")
	}
	_, err := preview.Text(&text, p, o)
	answer.Preview = shorten(text.String())
	return answer, err
}

// shorten keeps a long preview's start, and its totals, which follow the last empty line.
func shorten(text string) string {
	totals := strings.LastIndex(text, "\n\n")
	if totals <= mostPreview {
		return text
	}
	return text[:strings.LastIndexByte(text[:mostPreview], '\n')+1] + "..." + text[totals:]
}

// capped keeps the start of what is written to it.
type capped struct {
	most int
	kept []byte
	over bool
}

func (c *capped) Write(p []byte) (int, error) {
	room := c.most - len(c.kept)
	c.kept, c.over = append(c.kept, p[:min(room, len(p))]...), c.over || len(p) > room
	return len(p), nil
}

// text ends what was cut on a whole line, if there is one.
func (c *capped) text() (text string, truncated bool) {
	kept := c.kept
	if end := bytes.LastIndexByte(kept, '\n'); c.over && end > c.most/2 {
		kept = kept[:end+1]
	}
	return strings.ToValidUTF8(string(kept), "\uFFFD"), c.over
}
