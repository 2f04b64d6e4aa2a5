package records

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"filemill/pipeline/facts"
	"filemill/pipeline/flow"
	"filemill/pipeline/output"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/content/doc"
	"filemill/rules/content/prose"
	"filemill/rules/lang"
	"filemill/rules/records/codec"
	"filemill/rules/records/encode"
	"filemill/rules/records/encode/display"
	"filemill/rules/records/table"
)

// proseLimit is the most text that is made into Markdown at once.
const proseLimit = 64 << 20

// writesProse reports whether t is a page of converted documents, not a list of records.
func (s *formatStep) writesProse(c *step.Context, t *output.Target) bool {
	return s.whole && (s.encoding.Format == encode.Markdown || s.encoding.Format == encode.Text) &&
		slices.ContainsFunc(t.Files, func(f *tree.File) bool { return s.isProse(c, f) })
}

func (s *formatStep) isProse(c *step.Context, f *tree.File) bool {
	if f.Records() != nil || f.IsDir() || !s.shape.summaryOf(f).IsMissing() {
		return false
	}
	if doc.Is(f.Ext()) {
		return true
	}
	if named, ok := encode.ByExt(f.Ext()); ok && named != encode.Text && named != encode.Markdown {
		return false
	}
	file, err := flow.Open(c, f, false)
	return err == nil && (file.Format == codec.Text || (file.Format == codec.Log || file.Format == codec.XML) && s.encoding.Format == encode.Text)
}

// writeProse writes each file by itself, under its path if there are several.
func (s *formatStep) writeProse(c *step.Context, t *output.Target) error {
	page := &page{w: t.W}
	var ahead []*converted
	for i, f := range t.Files {
		if len(t.Files) > 1 {
			page.heading = s.heading(f)
		}
		if len(ahead) == 0 {
			ahead = s.convertAhead(c, t.Files[i:])
		}
		var err error
		switch done := ahead[0]; {
		case done != nil:
			_, _ = io.WriteString(page, done.text.String()) // The page keeps its error.
			err = done.err
		case len(t.Files) == 1 || s.isProse(c, f):
			err = s.convert(c, f, page)
		default:
			err = s.writeRecords(c, &output.Target{Files: []*tree.File{f}, W: page})
		}
		ahead = ahead[1:]
		page.endLine()
		if page.err != nil {
			return page.err
		}
		if err != nil {
			c.Drop(f, err)
		}
	}
	return nil
}

// converted is a document that waits for its place on a page.
type converted struct {
	text strings.Builder
	err  error
}

// convertAhead converts the documents among the first few files side by side. It gives nil for any other file, and for a large one.
func (s *formatStep) convertAhead(c *step.Context, files []*tree.File) []*converted {
	const lot, large = 32, 1 << 20
	ahead := make([]*converted, min(lot, len(files)))
	_ = c.Quietly(len(ahead), func(_ *lang.Machine, i int) { // Converting the rest meets an interruption too.
		f := files[i]
		if !doc.Is(f.Ext()) || !s.isProse(c, f) {
			return
		}
		if stamp, err := f.Body().Stat(); err == nil && stamp.Size < large {
			done := &converted{}
			done.err, ahead[i] = step.Guarded(func() error { return s.convert(c, f, &done.text) }), done
		}
	})
	return ahead
}

func (s *formatStep) heading(f *tree.File) string {
	path := table.Printable(f.Rel()).String()
	if s.encoding.Format == encode.Text {
		return "==> " + table.OneLine(path) + " <==\n"
	}
	return string(display.AppendMarkdown([]byte("# "), path)) + "\n\n"
}

func (s *formatStep) convert(c *step.Context, f *tree.File, w io.Writer) error {
	if doc.Is(f.Ext()) || c.Docs.HasOCR() && doc.HasPages(f.Ext()) {
		read := c.Docs.Markdown
		if s.encoding.Format == encode.Text {
			read = c.Docs.Text
		}
		text, err := facts.Read(f.Body(), func(body *io.SectionReader) (string, error) { return read(c.Ctx, f.Ext(), body) })
		if err != nil {
			return err
		}
		if strings.TrimSpace(text) == "" {
			return tree.Skipf("no_text", "it has no text to convert; a scan needs `ocr: true`, or --ocr")
		}
		_, err = io.WriteString(w, text)
		return err
	}
	text, err := c.OpenText(f.Body(), f.Name)
	if err != nil {
		return err
	}
	defer text.Close()
	if s.encoding.Format == encode.Text {
		_, err = io.Copy(w, text)
		return err
	}
	return writeMarkdown(w, text)
}

func writeMarkdown(w io.Writer, text io.Reader) error {
	all, err := io.ReadAll(io.LimitReader(text, proseLimit+1))
	if len(all) > proseLimit {
		err = errors.Join(err, fmt.Errorf("its text is over %d MB, the most that is made into Markdown", proseLimit>>20))
	}
	if err == nil {
		_, err = io.WriteString(w, prose.Markdown(string(all)))
	}
	return err
}

// page puts a heading above each part that has any text, and ends each in a line break.
type page struct {
	w       io.Writer
	heading string
	last    byte
	err     error
}

func (p *page) Write(b []byte) (int, error) {
	if len(b) == 0 || p.err != nil {
		return 0, p.err
	}
	if heading := p.heading; heading != "" {
		p.heading = ""
		if p.last != 0 {
			heading = "\n" + heading
		}
		if _, p.err = io.WriteString(p.w, heading); p.err != nil {
			return 0, p.err
		}
	}
	p.last = b[len(b)-1]
	_, p.err = p.w.Write(b)
	return len(b), p.err
}

func (p *page) endLine() {
	p.heading = ""
	if p.last != 0 && p.last != '\n' {
		_, _ = p.Write([]byte{'\n'}) // The page keeps its error.
	}
}
