package flow

import (
	"bytes"
	"io"

	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/rules/records/scratch"
)

// smallDraft is the size up to which a draft of Scratch stays in memory, so that
// thousands of small outputs cost no system calls.
const smallDraft = 32 << 10

// Scratch returns space for what is needed only while one output is made.
func Scratch(c *step.Context) scratch.Space { return space{c.Stage, smallDraft} }

// Store returns space for what is kept for the whole run, and so takes no memory.
func Store(c *step.Context) scratch.Space { return space{c.Stage, 0} }

type space struct {
	stage    *plan.Stage
	inMemory int
}

func (s space) Draft() scratch.Draft { return &draft{space: s} }

type draft struct {
	space
	small  []byte
	staged *plan.Draft
}

func (d *draft) Write(p []byte) (int, error) {
	if d.staged == nil {
		if len(d.small)+len(p) <= d.inMemory {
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

func (d *draft) Done() (scratch.Content, error) {
	if d.staged == nil {
		return smallContent{bytes.NewReader(d.small)}, nil
	}
	return d.staged.Done()
}

type smallContent struct{ *bytes.Reader }

func (c smallContent) Open() io.Reader { return io.NewSectionReader(c, 0, c.Size()) }
