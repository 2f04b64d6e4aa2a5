// Package pipeline plans a job: it finds the files, puts them through the steps
// in passes until one stands, and rehearses the next run to see that it would
// change nothing.
package pipeline

import (
	"slices"

	"filemill/jobs"
	"filemill/pipeline/facts"
	"filemill/pipeline/gitignore"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
)

// Request says what to plan a job on.
type Request struct {
	// Paths, which are absolute, replace the job's inputs.
	Paths []string
	// Whole says that the folders among them are taken, not looked into.
	Whole bool
	// Text is standard input or literal text, or nil.
	Text *Text
	// Never lists the paths that no job takes: filemill's own folders.
	Never []string
	// Without lists the files that changed under an earlier plan of this run.
	Without []string
	// Corrections hold for this run alone. One that cannot be planned is a *CorrectionError.
	Corrections Corrections
	// Feeder, if set, is told of each file that the plan writes something from.
	Feeder func(path string)
	// Found, if set, is told how many files the scan has found.
	Found func(files int)
	// Gate, if set, judges each file before the first step.
	Gate Gate
	// Trace, if set, is told what happens to each file.
	Trace Trace
}

// Text is an input that is not a file.
type Text struct {
	Name    string
	Content *plan.Content
}

// Passage is what a Gate says of a file.
type Passage uint8

// The passages.
const (
	Take   Passage = iota
	Await          // as if it were in Request.Without: the outputs that it feeds wait too
	Ignore         // as if it had not arrived
)

// Gate judges a file. Request.Without cannot name one that appears while the
// run is planned; a Gate sees all that the run takes. The stamp that it judges
// is the one that apply will insist on.
type Gate func(path string, stamp plan.Stamp) Passage

// Trace follows the files through a job, for `filemill explain`.
type Trace interface {
	// Left is told why a file that was named is not taken.
	Left(why string)
	// Pass starts a pass. What was told of an earlier one is void.
	Pass()
	// Rescue is told that the steps of an on_error get f.
	Rescue(r *step.Rescue, f *tree.File)
	// Tested is told whether f has met the conditions of n.
	Tested(n *step.Node, f *tree.File, met bool)
	// Stepped is told that a step has seen f.
	Stepped(n *step.Node, f *tree.File)
}

type planner struct {
	Request
	job     *jobs.Job
	session *step.Session
	text    *facts.Content  // of Request.Text
	never   map[string]bool // paths that the job does not take
	git     *gitignore.Rules
}

// Plan plans job on the disk, which it reads through setup. printData sends on
// what the job prints, where that had to be held back. A mistake in the job that
// only the files bring out is an *option.Error.
func Plan(job *jobs.Job, session *step.Session, setup *tree.Setup, req Request) (p *plan.Plan, printData func() error, err error) {
	session.Settings, setup.Permit, setup.Getters, setup.Zone = job.Settings, job.Permit, job.Getters, job.Settings.Zone
	pl := &planner{Request: req, job: job, session: session, never: neverTaken(job, req.Never), git: gitignore.New(setup.Ctx)}
	defer pl.git.Close()
	defer setup.Stamper.Close()
	r, err := pl.firstRun(tree.New(setup))
	if err != nil {
		return nil, nil, err
	}
	// A one-step command does once what it is asked.
	if job.OneStep || job.ShowPrompt {
		err = r.plan()
	} else if err = r.planToRest(); err == nil {
		err = r.confirmRest()
	}
	if err == nil {
		err = r.planCorrected()
	}
	if err != nil {
		return nil, nil, err
	}
	r.tellFeeders()
	leftOut := r.countLeftOut()
	p, printData = r.last.Result()
	p.Stats.LeftOut = leftOut
	p.Notes = append(slices.DeleteFunc(p.Notes, isLeftOut), r.whyNoFile()...)
	p.Inputs, p.Prune, p.Stats.Files = r.roots, r.emptied, r.taken
	if len(r.inputs) == 0 && len(r.lacking) > 0 { // The root is then only the working folder.
		p.Inputs = nil
		for _, note := range r.lacking {
			p.Inputs = append(p.Inputs, note.Path)
		}
	}
	return p, printData, nil
}
