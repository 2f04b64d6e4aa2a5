package app

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"filemill/pipeline/plan"
	"filemill/rules/option"
)

// SavePlan writes p, content included, to a file that only the user can read.
// It replaces an earlier plan there, and nothing else.
func SavePlan(p *plan.Plan, path string) error {
	if info, err := os.Lstat(path); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		earlier, err := LoadPlan(path)
		if err != nil {
			return fmt.Errorf("%s exists and is not a saved plan: choose another name", path)
		}
		earlier.Close()
	}
	if err := Freeze(p); err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), ".filemill-plan-")
	if err != nil {
		return fmt.Errorf("the plan cannot be saved: %w", err)
	}
	defer os.Remove(f.Name())
	if err := errors.Join(p.Save(f), f.Close()); err != nil {
		return fmt.Errorf("the plan cannot be saved: %w", err)
	}
	return os.Rename(f.Name(), path)
}

// LoadAgentPlan opens a plan that SavePlan wrote, if it is one that an agent may apply.
func LoadAgentPlan(path string) (*Proposal, error) {
	p, err := LoadPlan(path)
	if err == nil && slices.ContainsFunc(p.Ops, func(op plan.Op) bool { return op.Delete && op.Grace != plan.DefaultGrace }) {
		p.Close()
		return nil, option.Pos{}.Errorf("an agent may delete only with the default, which holds files for seven days, and this plan does otherwise: leave it to the person")
	}
	return p, err
}

// LoadPlan opens any plan that SavePlan wrote. Only a person may be given it.
func LoadPlan(path string) (*Proposal, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a saved plan", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	p, err := plan.Load(f, info.Size())
	if err != nil {
		f.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return newProposal(p, f), nil
}
