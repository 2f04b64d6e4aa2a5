package cli

import (
	"errors"
	"fmt"
	"os"

	"filemill/internal/app"
	"filemill/internal/cli/sheet"
	"filemill/pipeline"
	"filemill/pipeline/plan"
	"filemill/pipeline/preview"
)

// errCorrected ends the question about a plan that a corrected one has taken the place of.
var errCorrected = errors.New("the plan has been corrected")

// editor lets a person correct the plans of one run.
type editor struct {
	*conductor
	req     app.Request
	sheet   sheet.Sheet   // the corrections so far
	feeders []string      // of the latest plan
	next    *app.Proposal // a corrected plan that is yet to be shown
}

// propose returns the plan to ask about.
func (e *editor) propose() (*app.Proposal, error) {
	if next := e.next; next != nil {
		e.next = nil
		return next, nil
	}
	return e.planWith(nil)
}

func (e *editor) planWith(corrections pipeline.Corrections) (*app.Proposal, error) {
	var feeders []string
	req := e.req
	req.Corrections, req.Feeder = corrections, func(path string) { feeders = append(feeders, path) }
	p, err := e.plan(req, nil)
	if err == nil {
		e.feeders = feeders
	}
	return p, err
}

// edit opens p in the editor until what is saved can be planned, and then returns
// errCorrected. It returns nil if p stands, because the person has given up.
func (e *editor) edit(p *plan.Plan) error {
	open := e.sheet.Of(p, e.feeders, e.previewOptions(p, os.Stderr).Base, e.Home)
	for text := open.Text(); ; {
		saved, err := editText(text)
		if err != nil {
			fmt.Fprintf(os.Stderr, "filemill: %s\n", preview.Escape(err.Error()))
			saved = text
		}
		if saved == text {
			fmt.Fprintln(os.Stderr, "The plan is as it was.")
			return nil
		}
		if err := e.ctx.Err(); err != nil {
			return err
		}
		corrected, faults := open.Read(saved)
		if len(faults) == 0 {
			if e.next, err = e.planWith(corrected.Corrections()); err == nil {
				e.sheet = corrected
				fmt.Fprintln(os.Stderr)
				return errCorrected
			} else if e.ctx.Err() != nil {
				return err
			}
			faults = []sheet.Fault{corrected.FaultOf(err)}
		}
		fmt.Fprintf(os.Stderr, "filemill: back to the editor: %s\n", preview.Escape(faults[0].Reason))
		text = sheet.Marked(saved, faults)
	}
}
