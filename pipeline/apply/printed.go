package apply

import (
	"bytes"
	"strings"

	"filemill/pipeline/plan/wire"
)

const (
	printedDir  = "printed" // the start of what each run printed
	mostPrinted = 64 << 10
)

// Printed takes all that a run prints, and holds as much as the history keeps.
type Printed struct {
	start []byte
	cut   bool
}

// Write implements io.Writer.
func (p *Printed) Write(data []byte) (int, error) {
	n := min(len(data), mostPrinted-len(p.start))
	p.start, p.cut = append(p.start, data[:n]...), p.cut || n < len(data)
	return len(data), nil
}

// text is "" for what is no text, such as a workbook.
func (p *Printed) text() string {
	if p == nil || bytes.IndexByte(p.start, 0) >= 0 {
		return ""
	}
	text := strings.ToValidUTF8(string(p.start), "\ufffd")
	if p.cut {
		text += "\n[the rest was not kept]\n"
	}
	return text
}

// keepPrinted keeps what a run that changed something has printed. Once its bookmarks have moved, no later run prints that again.
func (s *State) keepPrinted(o Outcome) error {
	text := o.Printed.text()
	if o.Run == "" || text == "" {
		return nil
	}
	defer s.expire(printedDir)
	return s.unwritable(s.store(s.path(printedDir, o.Run), "printed", func(c *wire.Coder) { c.Text(&text) }))
}

func (s *State) readPrinted(id string) (text string) {
	_, _ = s.readStored(s.path(printedDir, id), "printed", func(c *wire.Coder) { c.Text(&text) }) // The history does without it.
	return text
}
