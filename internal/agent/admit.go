package agent

import (
	"path/filepath"
	"slices"
	"strings"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
)

// admit refuses a plan that, as the disk is now, could touch anything out of
// bounds. It trusts nothing in p. isHeld tells the places that p may restore from.
func (b *bounds) admit(p *plan.Plan, isHeld func(path string) bool) error {
	if b == nil {
		return nil
	}
	c := planCheck{bounds: b, arrivals: map[string]bool{}, folders: map[string]bool{}}
	paths := slices.Concat(p.Folders, p.Prune)
	for i := range p.Ops {
		op := &p.Ops[i]
		paths = append(paths, op.To.String(), op.Keeper)
		if op.Kind != plan.Move || !isHeld(op.From.String()) {
			paths = append(paths, op.From.String())
		}
		if op.Kind == plan.Move || op.Kind == plan.Copy {
			c.arrivals[strings.ToLower(op.To.String())] = true
		}
	}
	for _, kept := range p.Kept {
		if kept.Was != nil { // Applying the plan looks at it.
			paths = append(paths, kept.Path)
		}
	}
	// A delete may hold its files anywhere in the inputs.
	if !b.allowsAll(p.Inputs) || slices.ContainsFunc(paths, func(path string) bool { return path != "" && !c.mayChange(path) }) {
		return b.refusal("these changes reach, or could be led by a link,")
	}
	return nil
}

func nothingHeld(string) bool { return false }

type planCheck struct {
	*bounds
	arrivals map[string]bool // where the plan moves things, in lower case
	folders  map[string]bool // whether each may be worked in
}

func (c *planCheck) mayChange(path string) bool {
	dir := filepath.Dir(path)
	if _, known := c.folders[dir]; !known {
		c.folders[dir] = c.mayWorkIn(dir)
	}
	lower := strings.ToLower(path)
	if !c.folders[dir] || slices.ContainsFunc(c.own, func(own string) bool { return naming.Within(lower, own) || naming.Within(own, lower) }) {
		return false
	}
	stamp, err := fsys.Lstat(path)
	return err != nil || stamp.Mode.IsRegular() || stamp.Mode.IsDir()
}

// mayWorkIn wants a path with no link in it, as the planner writes them, and
// one that the plan cannot redirect by moving a folder with a link in it.
func (c *planCheck) mayWorkIn(dir string) bool {
	if actual, ok := resolve(dir); !ok || actual != dir || !c.holds(dir) {
		return false
	}
	for dir = strings.ToLower(dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if c.arrivals[dir] {
			return false
		}
	}
	return true
}
