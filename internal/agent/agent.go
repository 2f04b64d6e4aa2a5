// Package agent is filemill for AI agents: it reads their calls, plans them, and
// keeps them to the folders that they were given. `filemill call` and the MCP
// server are its front ends.
package agent

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"filemill/internal/app"
	"filemill/pipeline/apply"
	"filemill/pipeline/plan"
	"filemill/pipeline/tree"
	"filemill/rules/option"
	"filemill/skills"
)

// Agent answers calls. It keeps nothing between them, so it sees each edit to the config.
type Agent struct {
	configFile string
	roots      []string
}

// New returns an agent that reads the config at configFile, or with "" the user's own.
// Given roots, it stays below them, and relative paths start at the first.
func New(configFile string, roots []string) (*Agent, error) {
	a, err := app.Open(configFile)
	if err != nil {
		return nil, err
	}
	agent := &Agent{configFile: configFile}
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

// turn is one call at work.
type turn struct {
	*app.App
	bounds *bounds
	ctx    context.Context
	killed []apply.Run // that it has settled
}

func (a *Agent) answer(ctx context.Context, do func(*turn) (*Answer, error)) *Answer {
	t, err := a.begin(ctx)
	if err != nil {
		return Refusal(err)
	}
	answer, err := do(t)
	if err != nil {
		return Refusal(err)
	}
	return answer
}

func (a *Agent) begin(ctx context.Context) (*turn, error) {
	opened, err := app.Open(a.configFile)
	if err != nil && len(a.roots) > 0 { // The config is out of bounds, and its mistakes quote it.
		return nil, tree.Failf("run_failed", "filemill's config cannot be used: `filemill jobs`, in a terminal, shows why")
	} else if err != nil {
		return nil, err
	}
	if len(a.roots) > 0 {
		opened.Work, opened.Library.WorkDir = a.roots[0], a.roots[0]
	}
	return &turn{App: opened, bounds: newBounds(a.roots, opened.Dirs), ctx: ctx}, nil
}

// Process plans a call, a JSON object with action, target and options, and
// saves the plan. It changes no file of the user's.
func (a *Agent) Process(ctx context.Context, call []byte) *Answer {
	return a.answer(ctx, func(t *turn) (*Answer, error) { return t.process(call) })
}

func (t *turn) process(data []byte) (*Answer, error) {
	c, err := readCall(data)
	if err != nil {
		return nil, err
	}
	req, err := t.request(c)
	if err != nil {
		return nil, err
	}
	output := &capped{most: mostOutput}
	req.Stdout = output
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
	answer.Output, answer.Truncated = output.text()
	if !p.Empty() {
		answer.Plan, err = t.plans().save(p.Plan)
	}
	return answer, err
}

// Skills returns the methods of summarizing that the agent's jobs can use.
func (a *Agent) Skills(ctx context.Context) (skills.Library, error) {
	t, err := a.begin(ctx)
	if err != nil {
		return skills.Library{}, err
	}
	var library skills.Library
	if t.ConfigDir != "" {
		library = skills.In(filepath.Join(t.ConfigDir, "skills"))
	}
	return library.Behind(t.Abs("skills"), t.bounds.allow), nil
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
