package cli

import (
	"path/filepath"
	"slices"

	"filemill/internal/app"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
)

// explainAmong plans the job on all its files, since a step such as keep judges the one at path by the others.
// It returns the story of that file and its part of the plan, or no story if the job would not find it.
func (s *session) explainAmong(req app.Request, path string) (*story, *app.Proposal, error) {
	job, err := s.Compile(req)
	if err != nil {
		return nil, nil, err
	}
	among := &focus{path: path}
	req.Trace, req.Whole, req.Paths = among, false, nil
	if !slices.ContainsFunc(job.Inputs, func(input string) bool {
		input, err := filepath.EvalSymlinks(input)
		return err == nil && naming.Within(path, input)
	}) {
		req.Paths = []string{filepath.Dir(path)}
	}
	p, err := s.Plan(s.ctx, req)
	if err != nil {
		return nil, nil, err
	}
	p.Plan = &plan.Plan{Job: p.Job, Inputs: p.Inputs, Stats: plan.Stats{Files: 1},
		Ops:   slices.DeleteFunc(p.Ops, func(op plan.Op) bool { return op.From.String() != path && op.To.String() != path }),
		Kept:  slices.DeleteFunc(p.Kept, func(k plan.Kept) bool { return among.story == nil || k.Path != among.story.path }),
		Notes: slices.DeleteFunc(p.Notes, func(n plan.Note) bool { return n.Path != path && n.Path != "" })}
	return among.story, p, nil
}

// focus is the pipeline.Trace of one file among many. Its story is of the last pass that had the file.
type focus struct {
	path   string
	story  *story
	stale  bool // another pass has begun
	rescue *step.Rescue
}

func (t *focus) Left(string) {}

func (t *focus) Pass() { t.stale = true }

func (t *focus) Rescue(r *step.Rescue, _ *tree.File) { t.rescue = r }

// follows reports whether f is the file, and readies its story.
func (t *focus) follows(f *tree.File) bool {
	if f.Source.Path() != t.path {
		return false
	}
	if t.story == nil || t.stale && !f.Rescued() {
		t.story = newStory()
	} else if t.stale {
		t.story.Pass()
	}
	if t.stale = false; f.Rescued() {
		t.story.Rescue(t.rescue, f)
	}
	return true
}

func (t *focus) Tested(n *step.Node, f *tree.File, met bool) {
	if t.follows(f) {
		t.story.Tested(n, f, met)
	}
}

func (t *focus) Stepped(n *step.Node, f *tree.File) {
	if t.follows(f) {
		t.story.Stepped(n, f)
	}
}
