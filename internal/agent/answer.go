package agent

import (
	"io"
	"strings"

	"filemill/internal/app"
	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/pipeline/preview"
)

// Answer is the --json object, and what an agent needs beside it.
type Answer struct {
	*preview.Report
	Cuts
	// Output is the data that the job printed, or if Truncated, its start.
	Output    string `json:"output"`
	Truncated bool   `json:"truncated"`
	// Preview is for the agent to show the person.
	Preview string `json:"preview,omitempty"`
	// Undoes is the run whose undoing is previewed.
	Undoes string `json:"undoes,omitempty"`
	// Plan is the file that apply takes; "" if there is nothing to apply.
	Plan string `json:"plan"`
	// Refused says that the call itself failed, not just some of its files.
	Refused bool `json:"-"`

	unkept int // bytes that were printed after Output
}

// fitted cuts the answer to size, and keeps the rest in s.
func (a *Answer) fitted(s store) *Answer {
	output := textPart("output", &a.Output, a.unkept)
	cutOutput := output.cut
	output.cut = func(share int) int {
		omitted := cutOutput(share)
		a.Truncated = omitted > 0
		return omitted
	}
	a.fit(a, s, listPart("changes", &a.Changes), listPart("kept", &a.Kept),
		problemsPart("warnings", &a.Warnings), problemsPart("errors", &a.Errors), output, previewPart(&a.Preview))
	return a
}

// Refusal is the answer to a call that ended in err.
func Refusal(err error) *Answer { return refusal(err).fitted("") }

func refusal(err error) *Answer {
	for _, mistake := range app.Mistakes(err) {
		if source := mistake.Pos.Source; source != nil && source.Name == callName {
			mistake.Pos.Source, mistake.Pos.Line = nil, 0 // A model cannot count columns.
		}
	}
	return &Answer{Report: preview.NewReport(&plan.Plan{Notes: app.Notes(err)}, "", false), Refused: true}
}

// previewed describes a plan that has not been applied.
func (t *turn) previewed(p *plan.Plan) (*Answer, error) {
	answer := &Answer{Report: app.Report(p, nil), Undoes: p.Undoes}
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
	answer.Preview = text.String()
	return answer, err
}

// capped keeps the first mostKept bytes that are written to it, and counts the others.
type capped struct {
	kept []byte
	over int
}

func (c *capped) Write(p []byte) (int, error) {
	room := min(mostKept-len(c.kept), len(p))
	c.kept, c.over = append(c.kept, p[:room]...), c.over+len(p)-room
	return len(p), nil
}

// text returns what was kept, less a character that may have been cut in two, and counts the other bytes.
func (c *capped) text() (text string, unkept int) {
	if text = string(c.kept); c.over > 0 {
		text = text[:charStart(text, len(text)-1)]
	}
	return text, len(c.kept) - len(text) + c.over
}
