package app

import (
	"slices"

	"filemill/jobs"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
)

// Passage is what a Gate says of a file.
type Passage uint8

// The passages.
const (
	Take   Passage = iota
	Await          // as if it were in Request.Without: the outputs that it feeds wait too
	Ignore         // as if it had not arrived
)

// Gate judges each file before a job's first step. Request.Without cannot name
// a file that appears while the run is planned; a Gate sees all that the run takes.
type Gate func(path string, stamp plan.Stamp) Passage

// Plan implements step.Step. The stamp that was judged is the one that apply will insist on.
func (g Gate) Plan(run *step.Run, files []*step.File) error {
	for _, f := range files {
		stamp, err := f.Source.Stat()
		if err != nil {
			continue // The job's own steps will report it.
		}
		switch g(f.Source.Path(), *stamp) {
		case Await:
			run.Leave(f.Source)
		case Ignore:
			run.Disown(f)
		case Take:
		}
	}
	return nil
}

func (g Gate) guard(job *jobs.Job) {
	if g != nil {
		job.Steps = slices.Insert(job.Steps, 0, jobs.Step{Step: g, Name: "scan"})
	}
}
