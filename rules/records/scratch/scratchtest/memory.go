// Package scratchtest has scratch spaces for tests and benchmarks.
package scratchtest

import (
	"bytes"
	"io"

	"filemill/rules/records/scratch"
)

// Memory is a scratch.Space for data that is known to be small.
type Memory struct{}

// Draft starts an empty draft.
func (Memory) Draft() scratch.Draft { return &buffer{} }

type buffer struct{ bytes.Buffer }

func (b *buffer) Done() (scratch.Content, error) {
	return content{io.NewSectionReader(bytes.NewReader(b.Bytes()), 0, int64(b.Len()))}, nil
}

type content struct{ *io.SectionReader }

func (c content) Open() io.Reader { return io.NewSectionReader(c, 0, c.Size()) }
