package step

import "filemill/pipeline/plan"

// Sections returns the text of each section that the pass has written in the file at path, by name. A step adds its own.
func (c *Context) Sections(path string) map[string]string {
	if c.sections == nil {
		c.sections = map[string]map[string]string{}
	}
	if c.sections[path] == nil {
		c.sections[path] = map[string]string{}
	}
	return c.sections[path]
}

// markSections says of each file that gets a section that it stays the user's own, and is no output.
func (c *Context) markSections(p *plan.Plan) {
	if len(c.sections) == 0 {
		return
	}
	for i := range p.Ops {
		if op := &p.Ops[i]; op.Kind == plan.Replace && len(c.sections[op.To.String()]) > 0 {
			op.InPlace = true
		}
	}
}
