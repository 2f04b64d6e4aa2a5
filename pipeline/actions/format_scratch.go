package actions

import (
	"bytes"
	"io"

	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/rules/records/scratch"
)

// stageSpace is scratch space on a plan's stage.
type stageSpace struct{ stage *plan.Stage }

func (s stageSpace) Draft() scratch.Draft { return &stageDraft{stage: s.stage} }

// smallDraft is the size up to which a draft stays in memory, so that thousands
// of small outputs cost no system calls.
const smallDraft = 32 << 10

type stageDraft struct {
	stage  *plan.Stage
	small  []byte
	staged *plan.Draft
}

func (d *stageDraft) Write(p []byte) (int, error) {
	if d.staged == nil {
		if len(d.small)+len(p) <= smallDraft {
			d.small = append(d.small, p...)
			return len(p), nil
		}
		d.staged = d.stage.Draft()
		if _, err := d.staged.Write(d.small); err != nil {
			return 0, err
		}
		d.small = nil
	}
	return d.staged.Write(p)
}

func (d *stageDraft) Done() (scratch.Content, error) {
	if d.staged == nil {
		return smallContent(d.small), nil
	}
	return d.staged.Done()
}

type smallContent []byte

func (c smallContent) Open() io.Reader { return bytes.NewReader(c) }

// targetWriter writes to a target, which takes a table that is staged already as it is.
type targetWriter struct {
	target  *step.Target
	written bool
}

func (w *targetWriter) Write(p []byte) (int, error) {
	w.written = w.written || len(p) > 0
	return w.target.W.Write(p)
}

// Keep implements scratch.Keeper.
func (w *targetWriter) Keep(c scratch.Content) bool {
	staged, ok := c.(*plan.Content)
	if !ok || w.written || w.target.Path == "" {
		return false
	}
	w.target.Content = staged
	return true
}
