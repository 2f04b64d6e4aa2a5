package step

import (
	"slices"
	"sync"

	"filemill/pipeline/plan"
	"filemill/pipeline/tree"
)

// gaps is what the readers have left out of files, such as a workbook's other sheets.
// It lasts for the session, since a later pass may not read a file again.
type gaps struct {
	mu        sync.Mutex
	byContent map[uint64][]plan.Note // one for each code
}

// Unread returns the function that a reader of f tells of what it leaves out: see codec.Options.
func (c *Context) Unread(f *tree.File) func(code, message string) {
	g, source := &c.gaps, f.Source
	return func(code, message string) {
		id := source.Content().ID
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.byContent == nil {
			g.byContent = map[uint64][]plan.Note{}
		}
		if !slices.ContainsFunc(g.byContent[id], func(n plan.Note) bool { return n.Code == code }) {
			g.byContent[id] = append(g.byContent[id], plan.Note{Code: code, Message: message})
		}
	}
}

func (g *gaps) of(f *tree.File) []plan.Note {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.byContent) == 0 {
		return nil
	}
	return g.byContent[f.Source.Content().ID]
}

// FailHalfRead fails the files of parts that the job takes away as done, although some of their data
// is in no record. A file that stays can still be read in full, so for that the warning is enough.
func (c *Context) FailHalfRead(parts []*tree.File) {
	for _, part := range parts {
		for _, f := range part.Members() {
			left := c.gaps.of(f)
			if len(left) == 0 || f.Rescued() {
				continue
			}
			// An archive's entry is delivered, and a duplicate has its twin.
			if fate := c.Fate(f); fate.Leaves && fate.KeptAs == nil && (fate.Trashed || !f.IsEntry()) {
				c.Drop(f, tree.Failf(left[0].Code, "%s", left[0].Message))
			}
		}
	}
}
