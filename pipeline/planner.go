// Package pipeline finds a job's files and plans the job: it runs the steps over
// them, again if a file fails late, until it has a plan that stands.
package pipeline

import (
	"slices"

	"filemill/jobs"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/rules/lang"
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
	// Trace, if set, is told what happens to each file.
	Trace Trace
}

// Text is an input that is not a file.
type Text struct {
	Name    string
	Content *plan.Content
}

// Trace follows the files through a job, for `filemill explain`.
type Trace interface {
	// Left is told why a file that was named is not taken.
	Left(why string)
	// Pass starts a pass. What was told of an earlier one is void.
	Pass()
	// Tested is told of a condition: the job's if s is nil.
	Tested(s *jobs.Step, when *lang.Expr, f *step.File, met bool)
	// Stepped is told that a step has seen f.
	Stepped(s *jobs.Step, f *step.File)
}

type planner struct {
	Request
	job     *jobs.Job
	session *step.Session
	scanner *scanner
}

// Plan plans job. print sends on the data that the job prints, where that had
// to be held back. A mistake in the job that only the files bring out is an *option.Error.
func Plan(session *step.Session, job *jobs.Job, req Request) (p *plan.Plan, printData func() error, err error) {
	session.Open(job.Builder)
	pl := &planner{Request: req, job: job, session: session, scanner: newScanner(job, session, req.Never)}
	sources, roots, err := pl.sources()
	if err != nil {
		return nil, nil, err
	}
	for {
		run, files := session.NewRun(sources)
		run.IsInput = pl.scanner.inputTest()
		if p, err = pl.pass(run, files); err != nil {
			return nil, nil, err
		}
		if !run.Again() {
			p.Inputs = roots
			return p, run.Printer(), nil
		}
	}
}

// pass plans the job once. The plan is void if run.Again says so.
func (pl *planner) pass(run *step.Run, files []*step.File) (*plan.Plan, error) {
	if pl.Trace != nil {
		pl.Trace.Pass()
	}
	if err := run.DisownOutputs(files, pl.job.When); err != nil {
		return nil, err
	}
	files, err := pl.meeting(run, nil, pl.job.When, active(files))
	if err != nil {
		return nil, err
	}
	files = outermost(files)
	taken := len(files)
	if err := pl.steps(run, files, false); err != nil {
		return nil, err
	}
	if err := run.Finish(); err != nil || run.Again() {
		return nil, err
	}
	var emptied []string
	if pl.job.Prune {
		emptied = run.Emptied()
	}
	if !pl.job.OneStep && pl.job.Effects.Renames > 0 {
		if err := pl.rehearse(run); err != nil || run.Again() {
			return nil, err
		}
	}
	p := run.Plan()
	p.Stats.Files, p.Prune = taken, emptied
	return p, nil
}

func (pl *planner) steps(run *step.Run, files []*step.File, rehearsal bool) error {
	for i := range pl.job.Steps {
		s := &pl.job.Steps[i]
		do := s.Plan
		if rehearser, ok := s.Step.(step.Rehearser); rehearsal && ok {
			do = rehearser.Rehearse
		} else if rehearsal {
			do = func(*step.Run, []*step.File) error { return nil }
		}
		files = active(files)
		matched, err := pl.meeting(run, s, s.When, files)
		if run.Step = s.Name; err == nil && len(matched) > 0 {
			err = do(run, matched)
		}
		if err != nil {
			return err
		}
		for _, f := range matched {
			if pl.Trace != nil {
				pl.Trace.Stepped(s, f)
			}
			if s.Stop {
				f.Stop()
			}
		}
	}
	return run.Ctx.Err()
}

func active(files []*step.File) []*step.File {
	return slices.DeleteFunc(files, func(f *step.File) bool { return !f.Active() })
}

// meeting returns the files that meet when, the condition of s or of the job.
func (pl *planner) meeting(run *step.Run, s *jobs.Step, when *lang.Expr, files []*step.File) ([]*step.File, error) {
	if when == nil {
		return files, nil
	}
	met := make([]bool, len(files))
	run.Step = "when"
	err := run.Each(files, func(m *lang.Machine, i int, f *step.File) (err error) {
		met[i], err = m.Test(when, f, nil)
		return err
	})
	var matched []*step.File
	for i, f := range files {
		if pl.Trace != nil {
			pl.Trace.Tested(s, when, f, met[i])
		}
		if met[i] {
			matched = append(matched, f)
		}
	}
	return matched, err
}

// outermost leaves out the folders that lie in another that is taken whole.
func outermost(files []*step.File) []*step.File {
	if len(files) == 0 || !files[0].IsDir() {
		return files
	}
	taken := map[string]bool{}
	for _, f := range files {
		taken[f.Path()] = true
	}
	return slices.DeleteFunc(files, func(f *step.File) bool {
		for d := f.Dir; d != nil; d = d.Parent() {
			if taken[d.Path] {
				return true
			}
		}
		return false
	})
}
