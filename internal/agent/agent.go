// Package agent is filemill for AI agents: it reads their calls, plans them, and
// keeps them to the folders that they were given. `filemill call` and the MCP
// server are its front ends.
package agent

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"filemill/internal/app"
	"filemill/pipeline/apply"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/option"
)

// Agent answers calls. Any number may be at work at once, and each sees the config as it is then.
type Agent struct {
	configFile string
	roots      []string
	links      *linkGuard
	progress   step.Progress
}

// New returns an agent that reads the config at configFile, or with "" the user's own.
// Given roots, it stays below them, and relative paths start at the first.
func New(configFile string, roots []string) (*Agent, error) {
	a, err := app.Open(configFile)
	if err != nil {
		return nil, err
	}
	agent := &Agent{configFile: configFile, links: newLinkGuard(), progress: app.NoProgress{}}
	for _, root := range roots {
		actual, err := filepath.EvalSymlinks(a.Abs(root))
		if info, statErr := os.Stat(actual); err != nil || statErr != nil || root == "" || !info.IsDir() {
			return nil, usagef("the root %q is not a folder", root)
		}
		agent.roots = append(agent.roots, actual)
	}
	return agent, nil
}

// Roots returns the folders that the agent stays below.
func (a *Agent) Roots() []string { return slices.Clone(a.roots) }

// WithProgress returns a copy of the agent that reports the progress of its calls.
func (a *Agent) WithProgress(progress step.Progress) *Agent {
	copied := *a
	copied.progress = progress
	return &copied
}

// turn is one call at work.
type turn struct {
	*app.App
	bounds   *bounds
	links    *linkGuard
	progress step.Progress
	ctx      context.Context
	killed   []apply.Run // that it has settled
}

func (a *Agent) answer(ctx context.Context, do func(*turn) (*Answer, error)) *Answer {
	t, err := a.begin(ctx)
	if err != nil {
		return Refusal(err)
	}
	answer, err := do(t)
	if err != nil {
		answer = refusal(err)
	}
	if answer.Omitted != nil { // The action more has already cut its answer to size.
		return answer
	}
	return answer.fitted(t.store())
}

func (a *Agent) begin(ctx context.Context) (*turn, error) {
	opened, err := app.Open(a.configFile)
	if err != nil && len(a.roots) > 0 { // The error may quote the config, which the agent must not read.
		return nil, tree.Failf("run_failed", "filemill's config cannot be used: `filemill jobs`, in a terminal, shows why")
	} else if err != nil {
		return nil, err
	}
	if len(a.roots) > 0 {
		opened.Work, opened.Library.WorkDir = a.roots[0], a.roots[0]
	}
	return &turn{App: opened, bounds: newBounds(a.roots, opened.Dirs), links: a.links, progress: a.progress, ctx: ctx}, nil
}

// Process plans a call, a JSON object with action, target and options, and
// saves the plan. It changes no file of the user's.
func (a *Agent) Process(ctx context.Context, call []byte) *Answer {
	return a.answer(ctx, func(t *turn) (*Answer, error) {
		return t.links.previewing(ctx, func() (*Answer, error) { return t.process(call) })
	})
}

// ProcessFrom is Process for the call that r holds.
func (a *Agent) ProcessFrom(ctx context.Context, r io.Reader) *Answer {
	const overLimit = 32 << 20 // More than option.ReadJSON takes, so that it is the one to refuse.
	call, err := io.ReadAll(io.LimitReader(r, overLimit))
	if err != nil {
		return Refusal(err)
	}
	return a.Process(ctx, call)
}

// ProcessFile is Process for the call in a file, which must lie in bounds.
func (a *Agent) ProcessFile(ctx context.Context, file string) *Answer {
	t, err := a.begin(ctx)
	if err == nil {
		err = t.bounds.allow(t.Abs(file))
	}
	if err != nil {
		return Refusal(err)
	}
	f, err := os.Open(t.Abs(file))
	if err != nil {
		return Refusal(usagef("the call cannot be read: %v", err))
	}
	defer f.Close()
	return a.ProcessFrom(ctx, f)
}

func (t *turn) process(data []byte) (*Answer, error) {
	c, err := readCall(data)
	if err != nil {
		return nil, err
	}
	if c.action != "more" && c.action != "undo" {
		return t.planJob(c)
	}
	switch name, err := c.onlyName(); {
	case err != nil:
		return nil, err
	case c.action == "more":
		return t.store().more(name)
	default:
		return t.previewUndo(name)
	}
}

func (t *turn) planJob(c *call) (*Answer, error) {
	req, err := t.request(c)
	if err != nil {
		return nil, err
	}
	output := &capped{}
	req.Stdout, req.Progress = output, t.progress
	p, err := t.Plan(t.ctx, req)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	if err := t.bounds.admit(p.Plan, nothingHeld); err != nil {
		return nil, err
	}
	if err := p.PrintData(); err != nil {
		return nil, err
	}
	advise(p.Plan)
	answer, err := t.previewed(p.Plan)
	if err != nil {
		return nil, err
	}
	answer.Output, answer.unkept = output.text()
	if !p.Empty() {
		answer.Plan, err = t.store().savePlan(p.Plan)
	}
	return answer, err
}

// advise adds what a model needs to correct a call that ran, but on nothing.
func advise(p *plan.Plan) {
	for i := range p.Notes {
		if note := &p.Notes[i]; note.Code == "not_found" {
			note.Message += ": target takes paths, so put a pattern such as *.log in options.include, or set options.text to true for raw text"
		}
	}
	if p.Stats.Files == 0 && len(p.Notes) == 0 {
		p.Notes = append(p.Notes, plan.Note{Code: "no_match", Message: "no file matched: check include and when, and set recursive to true to enter subfolders"})
	}
}

func usagef(format string, args ...any) error {
	return &option.Error{Message: fmt.Sprintf(format, args...)}
}
